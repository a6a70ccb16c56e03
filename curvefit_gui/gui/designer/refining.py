"""Refine: free every knot, centre, width and period, and keep where the search leaves them."""

from dataclasses import replace
from itertools import compress
from math import floor, log10

import numpy as np
from PySide6.QtCore import QObject, QTimer

from curvefit_gui.gui.designer.inputs import extent
from curvefit_gui.gui.document import Document
from curvefit_gui.model import Fourier, Model, Rbf, Spline, Term

LABEL = "Refine"
KEPT_DIGITS = 4
"""Below the leading digit of a peak's width, or of the narrowest gap between knots."""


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


class Refiner(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._asked: Model | None = None
        self._merge = object()
        # Editing from within fit_changed would leave its other listeners with a fit that is already stale.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._land)
        document.edited.connect(self._forget)
        document.fit_changed.connect(self._fit_changed)

    def refine(self) -> None:
        document, self._merge = self.document, object()
        model = self._with_placed_terms()
        document.set_model(model, LABEL, self._merge)
        self._asked = model
        if document.error:
            document.refit()
        self._fit_changed()

    def _with_placed_terms(self) -> Model:
        model = self.document.model
        pairs = zip(model.terms, self.document.placed_model.terms, strict=True)
        return replace(model, terms=tuple(freed(placed) or term for term, placed in pairs))

    def _forget(self) -> None:
        """Any other edit, or an undo, ends the step that the result would join."""
        self._asked = None

    def _fit_changed(self) -> None:
        if self._asked is not None and self.document.current_fit is not None:
            self._soon.start()

    def _land(self) -> None:
        if self._asked is not None and self.document.current_fit is not None:
            self._asked = None
            model = self._with_placed_terms()
            self.document.set_model(replace(model, terms=tuple(map(self._shortened, model.terms))), LABEL, self._merge)

    def _shortened(self, term: Term) -> Term:
        """Found positions are only the next search's starts, so the formula need not carry all their digits."""
        if not (term.enabled and isinstance(term, Spline | Rbf) and term.free):
            return term
        if isinstance(term, Spline):
            gap = float(np.diff(np.unique([*term.knots, *extent(self.document, term.argument)])).min(initial=np.inf))
            return term.with_free_values([_short(term.knots[index], gap) for index in term.free_indices])
        every = map(_short, (*term.centers, *term.widths), term.widths * 2)
        return term.with_free_values(list(compress(every, term.free_mask)))


def _short(value: float, scale: float) -> float:
    return round(value, KEPT_DIGITS - floor(log10(scale))) if 0 < scale < np.inf else value
