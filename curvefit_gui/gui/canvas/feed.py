"""Keeps what the canvas draws up to date with the document, doing all that reads the rows on workers."""

from collections.abc import Callable, Hashable
from functools import partial
from time import thread_time
from typing import Any, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from curvefit_gui.errors import Error
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.preview import Preview
from curvefit_gui.fitting.trace import Trace, TraceRequest, along, trace
from curvefit_gui.gui.canvas.cloud import Cloud, Scene, Subject, build_scene
from curvefit_gui.gui.canvas.curves import CurveOrder, Curves, compute_curves
from curvefit_gui.gui.canvas.dots import Rise
from curvefit_gui.gui.canvas.marks import Marks, is_sparse, marks_in
from curvefit_gui.gui.canvas.scale import Frame, Scale
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.jobs import Jobs

T = TypeVar("T")

ENSEMBLE_CURVES = 40
ZOOM_PAUSE_MS = 200
SLOW_STEP_SECONDS = 0.025
SLOW_STEPS_BORNE = 2
"""After this many slow previews in a row, as with hundreds of knots, the rest of the drag's run on a worker."""


class Latest(Generic[T]):
    """The newest result of one kind of job.

    A new `topic` cancels the running job. A new `detail`, such as a zoom, waits for it instead, so that results keep
    arriving while the user keeps zooming; `arrived` is expected to ask again.
    """

    def __init__(self, jobs: Jobs, kind: str, arrived: Callable[[], None]) -> None:
        self._jobs, self._kind, self._arrived = jobs, f"canvas {kind}", arrived
        self._asked: tuple[Hashable, Hashable] | None = None
        self.value: T | None = None
        self.error: Error | None = None

    def want(self, topic: Hashable, detail: Hashable, work: Callable[[], T]) -> None:
        if self._asked and self._asked[0] == topic and (self._asked[1] == detail or self._jobs.is_running(self._kind)):
            return
        self._asked = topic, detail
        self._jobs.start(self._kind, work, self._done, self._failed)

    def set(self, value: T | None) -> None:
        self._jobs.cancel(self._kind)
        self._asked, self.value, self.error = None, value, None

    def _done(self, value: T) -> None:
        self.value, self.error = value, None
        self._arrived()

    def _failed(self, error: Error) -> None:
        self.value, self.error = None, error
        self._arrived()


class Feed(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        jobs, tell = document.jobs, self.changed.emit
        self.scene: Latest[Scene] = Latest(jobs, "scene", tell)
        self.curves: Latest[Curves] = Latest(jobs, "curves", tell)
        self.data: Latest[tuple[Marks, Fit | None]] = Latest(jobs, "data", tell)
        self.residuals: Latest[tuple[Marks, Fit | None]] = Latest(jobs, "residuals", tell)
        self._preview: Latest[Preview] = Latest(jobs, "preview", tell)
        self._refit: Latest[Trace] = Latest(jobs, "drag", tell)
        self._live: Trace | None = None
        self._followed: Trace | None = None
        self._slow_steps = 0
        self._live_key: tuple[Any, ...] = ()
        self._rise: tuple[Fit, Trace, Rise] | None = None
        self._zoom_pause = QTimer(self, singleShot=True, interval=ZOOM_PAUSE_MS)
        self._zoom_pause.timeout.connect(self.changed)
        self._stretch: Scale | None = None

    def clear(self) -> None:
        for each in (self.scene, self.curves, self.data, self.residuals, self._preview, self._refit):
            each.set(None)
        self._live, self._live_key, self._rise = None, (), None

    @property
    def fit(self) -> Fit | None:
        """The document's fit, unless it is an old one of other columns."""
        document, fit = self.document, self.document.fit
        if fit is None or not document.stale:
            return fit
        along_x = document.view.x in fit.model.inputs or not fit.model.inputs
        return fit if along_x and fit.model.target == document.model.target else None

    def update_scene(self) -> Scene | None:
        """The scene to show now. It is always of the document's columns, but may be of an earlier fit."""
        document, view, table = self.document, self.document.view, self.document.table
        if table is None or view.x is None or view.x not in table or document.model.target not in table:
            self.clear()
            return None
        fit, shown = self.fit, self.scene.value
        log_x = {"curve": view.log_x, "predicted": view.log_y}.get(view.layout, False)
        own = fit if fit is not None and fit.table is table else None
        subject = Subject(table, own, view.x, document.model.target, view.layout, log_x, view.log_y)
        if shown is not None and shown.subject.axes != subject.axes:
            self.clear()
            shown = None
        # While a fit is on its way, the points of the last one stay.
        if shown is None or not document.stale or document.error is not None:
            self.scene.want(subject, None, partial(build_scene, subject, shown))
        return shown

    def update_marks(
        self, marks: Latest[tuple[Marks, Fit | None]], cloud: Cloud, fit: Fit | None, frame: Frame, ratio: float
    ) -> tuple[Marks, Fit | None]:
        """What to draw of `cloud` now, and the fit that it belongs to."""
        if is_sparse(cloud):
            marks.set((cloud, fit))
        else:
            marks.want(cloud, (frame, ratio), lambda: (marks_in(cloud, frame, ratio), fit))
        return marks.value or ((), None)

    def update_curves(self, stretch: Scale) -> Trace | None:
        """The trace to show now: the exact fit's, or one that follows a drag until the next exact fit is drawn."""
        document, view, fit = self.document, self.document.view, self.fit
        parts = view.contributions or view.bases
        request = TraceRequest(str(view.x), view.band, ENSEMBLE_CURVES * view.ensemble, parts, view.truncated_powers)
        overlays = tuple(
            (supplier, name, other)
            for supplier, fits in document.overlays.items()
            for name, other in fits
            if view.x in (other.model.inputs or (view.x,))
            and (supplier == "batch" or (view.overlay_models and other.model.target == document.model.target))
        )
        order = CurveOrder(fit, request, stretch, overlays, view.reference)
        self.curves.want((fit, request, overlays, view.reference), stretch, partial(compute_curves, order))
        curves = self.curves.value
        if curves is None:
            return None
        self._update_preview(curves)
        if document.dragging:
            self._follow_drag(curves, request)
        elif document.error is not None or (not document.stale and curves.order.fit is fit):
            self._live, self._live_key, self._slow_steps = None, (), 0
            self._refit.set(None)
        return self._live or curves.trace

    @property
    def is_live(self) -> bool:
        return self._live is not None

    def _update_preview(self, curves: Curves) -> None:
        """Its bins follow the view, but it is not worth reading every row again until a zoom has paused."""
        order = curves.order
        if self._stretch not in (None, order.stretch) and self._preview.value is not None:
            self._zoom_pause.start()
        self._stretch = order.stretch
        if order.fit is not None and not self._zoom_pause.isActive():
            detail = (order.stretch, order.request.band)
            self._preview.want((order.fit, order.request.input), detail, partial(_warm_preview, order.fit, curves))

    def _follow_drag(self, curves: Curves, request: TraceRequest) -> None:
        document, preview = self.document, self._preview.value
        table, model, options = document.table, document.model, document.options
        if preview is not None and (preview.fit.table is not table or preview.fit.options != options):
            preview = None
        if table is None or (key := (model, curves, request, preview, self._refit.value)) == self._live_key:
            return
        self._live_key = key
        if preview is not None and self._slow_steps < SLOW_STEPS_BORNE:
            began = thread_time()
            found = preview.trace(model, curves.x, request)
            self._slow_steps = self._slow_steps + 1 if thread_time() - began > SLOW_STEP_SECONDS else 0
            if found is not None:
                self._live = found
                return

        def follow() -> Trace:
            quick = None if preview is None else preview.trace(model, curves.x, request)
            return quick or trace(fit_model(table, model, options), curves.x, request)

        # The handle keeps up with the mouse, and the curve follows as fast as it can.
        self._refit.want((curves, preview), model, follow)
        if self._refit.value is not self._followed:
            self._followed = self._refit.value
            self._live = self._followed or self._live

    def residual_rise(self, of: Fit | None, shown: Trace | None) -> Rise | None:
        """What turns the residuals of one fit into those of the curve on show."""
        curves = self.curves.value
        if of is None or shown is None or curves is None or (shown is curves.trace and curves.order.fit is of):
            return None
        if self._rise is None or self._rise[0] is not of or self._rise[1] is not shown:
            known = curves.trace if curves.order.fit is of and curves.x is shown.x else None
            before = known.curve if known else of.predict(along(of, curves.order.request.input, shown.x))
            with np.errstate(all="ignore"):
                self._rise = of, shown, (shown.x, before - shown.curve)
        return self._rise[2]


def _warm_preview(fit: Fit, curves: Curves) -> Preview:
    """Its first trace on a grid is many times slower than the rest."""
    preview = Preview(fit, curves.order.request.input, curves.order.stretch.span)
    preview.trace(fit.model, curves.x, curves.order.request)
    return preview
