"""Keeping every model of the work fitted, so that the canvas can overlay them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.document import Document
from curvefit_gui.model import Model

Request = tuple[Model, FitOptions]
JOB = "other models"


class ModelFits(QObject):
    """Fits the models other than the current one, each once. The current one's fit is the document's."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._table: Table | None = None
        self._known: dict[Request, Fit | Error] = {}
        self._fitting: Request | None = None
        for signal in (document.edited, document.fit_changed, document.table_changed):
            signal.connect(self._update)
        document.jobs.cancelled.connect(self._cancelled)
        self._update()

    def outcomes(self) -> tuple[Fit | Error, ...] | None:
        """For each of `Work.models`; None until all are known."""
        document = self.document
        if document.work is None or document.dragging:
            return None
        found = [self._known.get((named.model, named.options)) for named in document.work.models]
        found[document.work.current] = document.error or found[document.work.current]
        known = tuple(outcome for outcome in found if outcome is not None)
        return known if len(known) == len(found) else None

    def _update(self) -> None:
        document, work = self.document, self.document.work
        if work is None or document.table is None or document.dragging:
            return
        if document.table is not self._table:
            self._table, self._known, self._fitting = document.table, {}, None
        wanted = [(named.model, named.options) for named in work.models]
        own = document.fit
        if own and own.table is self._table and not isinstance(self._known.get((own.asked, own.options)), Fit):
            self._known[own.asked, own.options] = own
        self._known = {request: self._known[request] for request in wanted if request in self._known}
        missing = [each for each in wanted if each not in self._known and each != wanted[work.current]]
        if self._fitting not in missing:
            document.jobs.cancel(JOB)
            self._fitting = missing[0] if missing else None
            if self._fitting is not None:
                refit = partial(fit_model, self._table, *self._fitting)
                document.jobs.start(JOB, refit, self._record, self._record, "Fitting the other models")
        others = [
            (named.name, fit)
            for position, named in enumerate(work.models)
            if position != work.current
            and isinstance(fit := self._known.get(wanted[position]), Fit)
            and fit.model.target == work.named.model.target
        ]
        document.set_overlays("models", tuple(others))
        self.changed.emit()

    def _record(self, outcome: Fit | Error) -> None:
        if self._fitting is not None:
            self._known[self._fitting] = outcome
        self._update()

    def _cancelled(self, kind: str) -> None:
        """Give up on all the models that wait, or Cancel would only start the next."""
        if kind == JOB and (work := self.document.work) is not None:
            for named in work.models:
                if named != work.named:
                    self._known.setdefault(
                        (named.model, named.options), Error("Its fit was cancelled. Choose it to fit it.")
                    )
            self._fitting = None
            self.changed.emit()
