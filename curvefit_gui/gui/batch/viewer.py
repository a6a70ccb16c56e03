"""Showing a batch's rows on the canvas: one is opened, several are overlaid."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from curvefit_gui import progress
from curvefit_gui.batches import browsing
from curvefit_gui.errors import Error
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.project.batch_record import BatchRow, sha256_of
from curvefit_gui.project.workspace import Workspace

OPEN_JOB, OVERLAY_JOB = "batch row", "batch overlays"
MOST_OVERLAYS = 100
MOST_OVERLAID_ROWS = 20_000_000
"""Each overlaid fit keeps its data in memory."""


class RowViewer(QObject):
    remarked = Signal(str)
    """What the user should know about the chosen rows; empty if nothing."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._fits: dict[int, Fit] = {}

    def forget(self) -> None:
        self._document.jobs.cancel(OPEN_JOB)
        self._overlay([])

    def show(self, chosen: list[int]) -> None:
        batch = self._document.batch
        if batch is None:
            return
        self.remarked.emit("")
        if len(chosen) == 1:
            self._overlay([])
            self._open(batch.rows[chosen[0]])
        else:
            self._overlay([at for at in chosen if batch.rows[at].output])

    def _open(self, row: BatchRow) -> None:
        document = self._document
        workspace = document.workspace
        document.jobs.cancel(OPEN_JOB)
        if row.error:
            self.remarked.emit(f"{row.label}: {row.error}")
        if row.path is None:
            try:
                document.set_work(browsing.work_for(workspace, row), f"Show {row.label}", merge="batch row")
            except Error as error:
                self._fail(row, error)
            document.set_view(y_range=None)
        elif not browsing.holds(workspace.table, row):
            work = partial(_read, workspace, row)
            done = partial(self._adopt, workspace, row)
            document.jobs.start(OPEN_JOB, work, done, partial(self._fail, row), f"Opening {row.label}")

    def _adopt(self, before: Workspace, row: BatchRow, read: tuple[Workspace, bool, bool]) -> None:
        document, (workspace, replaceable, edited) = self._document, read
        if document.batch is not before.batch or row.path is None:
            return
        if document.work != before.work:
            self._open(row)
            return
        if row.sha256 and row.sha256 != sha256_of(workspace.table):
            self.remarked.emit(f"{row.label} has changed since the table was made. Run the batch again.")
        # Saving later must not replace the only copy of data, or of exclusions, that the project holds.
        project = document.project_path if replaceable and not edited else None
        ask = edited or not replaceable
        document.open_workspace(lambda: workspace, row.path, project, unsaved=document.modified, ask=ask)

    def _fail(self, row: BatchRow, error: Error) -> None:
        self.remarked.emit(f"{row.label}: {row.error}" if row.error else str(error))

    def _overlay(self, chosen: list[int]) -> None:
        document = self._document
        document.jobs.cancel(OVERLAY_JOB)
        if not chosen or document.batch is None:
            self._fits = {}
            document.set_overlays("batch", ())
            return
        batch, own, known, size = document.batch, document.workspace.table, self._fits, 0.0
        for count, at in enumerate(chosen):
            size += batch.rows[at].statistics["n"]
            if count == MOST_OVERLAYS or (count > 1 and size > MOST_OVERLAID_ROWS):
                self.remarked.emit(f"Only the first {count} of these are overlaid.")
                chosen = chosen[:count]
                break

        def work() -> dict[int, Fit | Error]:
            found: dict[int, Fit | Error] = {}
            for done, at in enumerate(chosen):
                progress.report("Overlaying the rows", done / len(chosen))
                try:
                    found[at] = known.get(at) or browsing.fit_again(batch.recipe, batch.rows[at], own)
                except Error as error:
                    found[at] = error.with_traceback(None)
            return found

        def done(found: dict[int, Fit | Error]) -> None:
            self._fits = {at: fit for at, fit in found.items() if isinstance(fit, Fit)}
            document.set_overlays("batch", tuple((batch.rows[at].label, fit) for at, fit in self._fits.items()))
            if errors := [error for error in found.values() if isinstance(error, Error)]:
                self.remarked.emit(f"{len(errors)} could not be overlaid. {errors[0]}")

        document.jobs.start(OVERLAY_JOB, work, done, label="Overlaying the rows")


def _read(workspace: Workspace, row: BatchRow) -> tuple[Workspace, bool, bool]:
    """The row's workspace; whether the present data can be read again; and whether it has edits that would be lost."""
    opened = browsing.workspace_for(workspace, row)
    # Waits for the hash here, not in the window.
    sha256_of(opened.table)
    return opened, browsing.is_on_disk(workspace.table), browsing.has_unrecorded_edits(workspace)
