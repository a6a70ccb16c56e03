"""Refine: free every knot, centre, width and period, and spell out where the search left them."""

from dataclasses import replace
from itertools import compress
from math import floor, inf, log10

import numpy as np

from curvefit_gui.gui.document import Document
from curvefit_gui.model import Fourier, Model, Rbf, Spline, Term
from curvefit_gui.model.points import Points

KEPT_DIGITS = 4
"""Below the leading digit of a peak's width, or of the narrowest gap between knots."""
PERIOD_DIGITS = 7


def freed(term: Term) -> Term | None:
    """The term with its unlocked positions free to move; None if it has none."""
    if not (term.enabled and isinstance(term, Spline | Rbf | Fourier)):
        return None
    free = replace(term, free=True)
    if isinstance(free, Spline):
        return free if free.knot_count > len(free.locked) else None
    return free if free.needs_search else None


def can_refine(model: Model) -> bool:
    return any(freed(term) for term in model.terms)


def refine(document: Document) -> None:
    """The model keeps the positions that the search starts from, so that fitting it again gives the same numbers."""
    pairs = zip(document.model.terms, document.placed_model.terms, strict=True)
    document.set_model(replace(document.model, terms=tuple(freed(placed) or term for term, placed in pairs)), "Refine")
    if document.error:
        document.refit()


def with_found_positions(document: Document) -> Model:
    """The model as its editors show it: each listed position that is free stands where the fit put it."""
    model, fit = document.model, document.fit
    if fit is None:
        return model
    pairs = zip(model.terms, document.placed_model.terms, strict=True)
    terms = (_shortened(placed, fit.rows.points) if _has_moved(term, placed) else term for term, placed in pairs)
    return replace(model, terms=tuple(terms))


def _has_moved(term: Term, placed: Term) -> bool:
    if term == placed or not term.needs_search:
        return False
    return bool(term.period) if isinstance(term, Fourier) else isinstance(term, Spline | Rbf) and term.count is None


def _shortened(term: Term, points: Points) -> Term:
    """Typed back, found positions are only the next search's starts, so they need not carry all their digits."""
    if isinstance(term, Spline):
        gap = float(np.diff(np.unique([*term.knots, *points.extent(term.argument)])).min(initial=inf))
        return term.with_free_values([_short(term.knots[index], gap) for index in term.free_indices])
    if isinstance(term, Rbf):
        every = map(_short, (*term.centers, *term.widths), term.widths * 2)
        return term.with_free_values(list(compress(every, term.free_mask)))
    assert isinstance(term, Fourier)
    return replace(term, period=float(f"{term.period:.{PERIOD_DIGITS}g}"))


def _short(value: float, scale: float) -> float:
    return round(value, KEPT_DIGITS - floor(log10(scale))) if 0 < scale < inf else value
