"""One expression tree for formulas, derived columns, row filters, equations and exported code."""

from curvefit_gui.expression.calculus import derivative, invert
from curvefit_gui.expression.evaluation import evaluate
from curvefit_gui.expression.functions import FUNCTIONS
from curvefit_gui.expression.parsing import parse
from curvefit_gui.expression.spelling import Speller, spell, spell_name, spell_number
from curvefit_gui.expression.tree import PI, Binary, Call, Expression, Name, Number, Unary, names, substitute

__all__ = [
    "FUNCTIONS",
    "PI",
    "Binary",
    "Call",
    "Expression",
    "Name",
    "Number",
    "Speller",
    "Unary",
    "derivative",
    "evaluate",
    "invert",
    "names",
    "parse",
    "spell",
    "spell_name",
    "spell_number",
    "substitute",
]
