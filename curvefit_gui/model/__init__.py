"""What to fit: terms, and formula text ⇄ Model."""

from curvefit_gui.model.equation import Equation
from curvefit_gui.model.formula import Model, parse_formula, parse_term
from curvefit_gui.model.fourier import Fourier
from curvefit_gui.model.polynomial import Plain, Polynomial
from curvefit_gui.model.rbf import Rbf
from curvefit_gui.model.spline import Spline
from curvefit_gui.model.term import OneInputTerm, Parameter, Term

__all__ = [
    "Equation",
    "Fourier",
    "Model",
    "OneInputTerm",
    "Parameter",
    "Plain",
    "Polynomial",
    "Rbf",
    "Spline",
    "Term",
    "parse_formula",
    "parse_term",
]
