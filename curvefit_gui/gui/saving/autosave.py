"""Keeping a copy of unsaved work as it changes, and offering the copy that a crash left."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.saving.questions import ask
from curvefit_gui.gui.saving.recovery import Note, Recovery, left_behind
from curvefit_gui.project.workspace import Workspace

DELAY_MILLISECONDS = 1500
JOB = "autosave"


class Autosave(QObject):
    def __init__(self, document: Document, describe: Callable[[], Note], parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._describe = document, describe
        self._own = Recovery()
        self._offered: Recovery | None = None
        """A crashed window's copy that is being restored. It stays until this window has a copy of its own."""
        self._restored: Workspace | None = None
        self._adopted = self._warned = self._used = False
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self.timer.timeout.connect(self._write)
        for signal in (document.edited, document.view_changed, document.batch_changed):
            signal.connect(self._schedule)
        document.modified_changed.connect(self._modified_changed)
        document.opened.connect(self._opened)

    def _schedule(self) -> None:
        # Not restarted, or steady editing would put the copy off for ever.
        if self._document.modified and not self.timer.isActive():
            self.timer.start()

    def _modified_changed(self) -> None:
        self._schedule()
        if self._used and not self._document.modified:
            # Not at once: opening a batch's next file passes through an unmodified moment.
            self.timer.start(0)

    def _write(self) -> None:
        document = self._document
        self.timer.setInterval(DELAY_MILLISECONDS)
        if not document.modified:
            document.jobs.start(JOB, self._own.forget, self._written)
        elif document.dragging or document.jobs.is_running(JOB):
            self.timer.start()
        elif self._own.claim():
            self._used = True
            keep = partial(self._own.keep, document.workspace, self._describe())
            document.jobs.start(JOB, keep, self._written, self._failed)
        else:
            self._failed(Error(f'Cannot write in "{self._own.folder.parent}".'))

    def _written(self, _: None) -> None:
        self._warned = False
        if self._adopted and self._offered is not None:
            self._offered.remove()
            self._offered = None

    def _failed(self, error: Error) -> None:
        if not self._warned:
            self._warned = True
            self._document.announced.emit(f"Unsaved work is not safe from a crash: save it. {error}")

    def offer(self, parent: QWidget | None) -> Note | None:
        """Ask about what crashes left. If some work is to be restored, start opening it and return its note."""
        for recovery in left_behind():
            if recovery.folder == self._own.folder or not recovery.claim():
                continue
            note, answer = recovery.read_note(), "Discard"
            if note is not None:
                when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(recovery.written_at()))
                detail = f"CurveFit stopped before it was saved. The last change was on {when}."
                answer = ask(parent, f'Restore your work on "{note.name}"?', detail, "Restore", "Discard", "Later")
            if answer == "Discard":
                recovery.remove()
            elif note is not None and answer == "Restore":
                self._offered, project = recovery, Path(note.project) if note.project else None
                self._document.open_workspace(self._restore, recovery.folder, project, unsaved=True)
                return note
            else:
                recovery.release()
        return None

    def _restore(self) -> Workspace:
        assert self._offered is not None
        self._restored = self._offered.restore()
        return self._restored

    def _opened(self) -> None:
        if self._restored is not None:
            self._adopted, self._restored = self._restored.table is self._document.workspace.table, None

    def close(self) -> None:
        self.timer.stop()
        self._document.jobs.cancel(JOB)
        self._own.remove()
        if self._offered is not None:
            self._offered.remove() if self._adopted else self._offered.release()
