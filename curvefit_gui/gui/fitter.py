"""Keeping the prepared table and its fit up with the work, on workers."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from curvefit_gui.data.preparation import Preparation, prepare
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.jobs import Jobs
from curvefit_gui.model import Model
from curvefit_gui.project.workspace import Work


class Fitter(QObject):
    """After a failure, `error` is set and `fit` is the last good one, marked `stale`."""

    prepared = Signal()
    """`table` changed. Its fit waits for the next `follow`."""
    changed = Signal()
    """`fit`, `stale` or `error` changed."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.table: Table | None = None
        self.fit: Fit | None = None
        self.stale = False
        self.error: Error | None = None
        jobs.cancelled.connect(self._job_cancelled)

    def take(self, table: Table, keep_fit: bool) -> None:
        """Other data, already prepared. Nothing is announced."""
        self._jobs.cancel("prepare")
        self.table, self.fit = table, self.fit if keep_fit else None
        self.stale, self.error = True, None

    def follow(self, work: Work) -> None:
        table, fit, model, options = self.table, self.fit, work.named.model, work.named.options
        assert table is not None
        self._jobs.cancel("fit")
        self._jobs.cancel("prepare")
        if work.preparation != (table.preparation or Preparation()):
            self._set_state(stale=True)
            task = partial(prepare, table, work.preparation)
            self._jobs.start("prepare", task, self._table_ready, self._fail, "Preparing the data")
        elif fit is not None and fit.table is table and (fit.asked, fit.options) == (model, options):
            self._set_state(stale=False)
        else:
            self._set_state(stale=True)
            self._jobs.start("fit", partial(_complete, table, model, options), self._fit_ready, self._fail, "Fitting")

    def pause(self) -> None:
        """The work has moved on, but is not to be fitted yet."""
        self._jobs.cancel("fit")
        self._set_state(stale=True)

    def _table_ready(self, table: Table) -> None:
        self.table = table
        self.prepared.emit()

    def _fit_ready(self, fit: Fit) -> None:
        self.fit, self.stale, self.error = fit, False, None
        self.changed.emit()

    def _fail(self, error: Error) -> None:
        self._set_state(stale=True, error=error)

    def _job_cancelled(self, kind: str) -> None:
        if kind in ("fit", "prepare"):
            self._fail(Error("The fit was cancelled. Undo the last edit, change the model, or fit again."))

    def _set_state(self, stale: bool, error: Error | None = None) -> None:
        if (stale, error) != (self.stale, self.error):
            self.stale, self.error = stale, error
            self.changed.emit()


def _complete(table: Table, model: Model, options: FitOptions) -> Fit:
    """A fit whose lazy results are all computed, so that reading them on the GUI thread costs nothing."""
    fit = fit_model(table, model, options)
    _ = fit.coefficients, fit.quantities, fit.statistics, fit.notices, fit.interval_method, fit.is_sound, fit.curve
    return fit
