"""Pointing a model at other columns."""

from collections.abc import Mapping
from dataclasses import replace

from curvefit_gui.expression import Name, substitute
from curvefit_gui.model.equation import Equation
from curvefit_gui.model.formula import Model
from curvefit_gui.model.fourier import Fourier
from curvefit_gui.model.rbf import Rbf
from curvefit_gui.model.spline import Spline
from curvefit_gui.model.term import OneInputTerm, Term


def renamed(model: Model, new_names: Mapping[str, str]) -> Model:
    replacements = {old: Name(new) for old, new in new_names.items()}

    def rename(term: Term) -> Term:
        if isinstance(term, Equation):
            return replace(term, expression=substitute(term.expression, replacements))
        assert isinstance(term, OneInputTerm)
        return replace(term, argument=substitute(term.argument, replacements))

    return replace(model, response=substitute(model.response, replacements), terms=tuple(map(rename, model.terms)))


def unplaced(term: Term) -> Term:
    """The term without the positions that only made sense on the column that it was built for."""
    if isinstance(term, Spline):
        return replace(term, knots=(), count=term.knot_count, locked=())
    if isinstance(term, Rbf):
        return replace(term, centers=(), widths=(), count=term.size, locked=(), locked_widths=())
    return replace(term, period=None, free=True, locked=False) if isinstance(term, Fourier) else term
