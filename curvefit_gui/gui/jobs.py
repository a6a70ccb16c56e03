"""Running work off the GUI thread, so that a stale result never arrives."""

import gc
import os
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from curvefit_gui import progress
from curvefit_gui.errors import Error

T = TypeVar("T")

QUIET_SECONDS = 0.25
"""A job that ends sooner shows no progress."""


class _Job(QThread):
    def __init__(
        self,
        kind: str,
        label: str,
        work: Callable[[], Any],
        done: Callable[[Any], None],
        failed: Callable[[Error], None],
        apart: bool,
    ) -> None:
        super().__init__()
        self.kind, self.work, self.done, self.failed, self.apart = kind, work, done, failed, apart
        self.label, self.activity, self.began = label, label, time.monotonic()
        self.fraction: float | None = None
        self.cancelled = False
        self.value: Any = None
        self.exception: BaseException | None = None

    def run(self) -> None:
        if sys.platform == "linux":
            # Qt's priorities do nothing there. This one is the thread's own, and passes to those that it starts.
            os.nice(8)
        try:
            with progress.listening(self._hear):
                self.value = self.work()
        except progress.Cancelled:
            pass
        except MemoryError:
            self.exception = Error("There is not enough memory for this. Use fewer rows or a smaller model.")
        except BaseException as exception:
            self.exception = exception

    def _hear(self, activity: str, fraction: float | None) -> None:
        if self.cancelled:
            raise progress.Cancelled
        self.activity, self.fraction = activity, fraction


class Jobs(QObject):
    """One job of each kind runs at a time. Starting another cancels it, and only the newest one reports back."""

    progressed = Signal(str, float)
    """What the longest-running labelled job is doing, and its fraction or −1. An empty text means that none is."""
    failed = Signal(object)
    """The `Error` of a job that has no handler of its own."""
    cancelled = Signal(str)
    """The kind of a job that the user cancelled."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, _Job] = {}
        self._waiting: dict[str, _Job] = {}
        self._closed = self._showing = False
        # The collector crashes Qt when it frees a widget on a worker, so it runs from this thread's timer only.
        gc.disable()
        # A worker gives up the interpreter after this long; the default would cost a frame at every few calls into Qt.
        sys.setswitchinterval(0.0005)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def is_running(self, kind: str) -> bool:
        return kind in self._waiting or (kind in self._running and not self._running[kind].cancelled)

    def start(
        self,
        kind: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[Error], None] | None = None,
        label: str = "",
        apart: bool = False,
    ) -> None:
        """`work` runs on a worker and must not touch Qt; `done` or `failed` then runs on this thread.

        Only a job with a `label` shows progress and can be cancelled by the user. One that stands `apart`, such as a
        save, is not cancelled along with another.
        """
        if self._closed:
            return
        self.cancel(kind)
        self._waiting[kind] = _Job(kind, label, work, done, failed or self.failed.emit, apart)
        self._launch(kind)

    def cancel(self, kind: str) -> None:
        self._waiting.pop(kind, None)
        if kind in self._running:
            self._running[kind].cancelled = True

    def cancel_labelled(self) -> None:
        """What the Cancel button does. The first job is the one whose progress shows."""
        jobs = [job for job in (*self._running.values(), *self._waiting.values()) if job.label and not job.cancelled]
        for job in jobs:
            if job is jobs[0] or not (job.apart or jobs[0].apart):
                self.cancel(job.kind)
                self.cancelled.emit(job.kind)

    def shut_down(self) -> None:
        self._closed = True
        self._timer.stop()
        for kind in list(self._running):
            self.cancel(kind)
        for job in self._running.values():
            job.wait()
        self._running.clear()

    def _launch(self, kind: str) -> None:
        if kind in self._waiting and kind not in self._running:
            job = self._running[kind] = self._waiting.pop(kind)
            job.finished.connect(self._collect)
            job.start(QThread.Priority.LowPriority)

    def _collect(self) -> None:
        job = self.sender()
        if not isinstance(job, _Job) or self._running.get(job.kind) is not job:
            return
        job.wait()
        del self._running[job.kind]
        self._launch(job.kind)
        value, exception, job.value, job.exception = job.value, job.exception, None, None
        if job.cancelled:
            return
        if exception is None:
            job.done(value)
        elif isinstance(exception, Error):
            job.failed(exception.with_traceback(None))
        else:
            job.failed(Error(f"An unexpected error stopped this ({type(exception).__name__}). Your work is unchanged."))
            sys.excepthook(type(exception), exception, exception.__traceback__)

    def _tick(self) -> None:
        now = time.monotonic()
        slow = [
            job for job in self._running.values() if job.label and not job.cancelled and now - job.began > QUIET_SECONDS
        ]
        if slow:
            self.progressed.emit(slow[0].activity, -1.0 if slow[0].fraction is None else slow[0].fraction)
        elif self._showing:
            self.progressed.emit("", -1.0)
        self._showing = bool(slow)
        due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            # A full collection takes a few frames, so it waits until no work is under way.
            gc.collect(2 if due[2] and not self.busy else 1 if due[1] else 0)
