"""Running a batch with the document's current model, and handing the result to the document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from curvefit_gui import progress
from curvefit_gui.batches.browsing import recipe_of
from curvefit_gui.batches.files import expand, short_names
from curvefit_gui.batches.running import run_batch
from curvefit_gui.data.reading import read_file
from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.project import editing
from curvefit_gui.project.batch_record import BatchRecord
from curvefit_gui.project.workspace import Workspace

JOB = "batch"


@dataclass(frozen=True)
class Order:
    """Files or folders; or, without any, the groups or Y columns of the open data."""

    paths: tuple[Path, ...] = ()
    by: str | None = None
    columns: tuple[str, ...] = ()


class Runner(QObject):
    changed = Signal()
    """`running` or `problem` changed."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.running: Order | None = None
        self.problem: Error | None = None
        self._waiting: Order | None = None
        self._batch_at_start: BatchRecord | None = None
        document.jobs.cancelled.connect(self._cancelled)
        document.opened.connect(self._opened)
        document.open_failed.connect(self._open_failed)

    def run(self, order: Order) -> None:
        """With nothing open, the first of the files is opened, and its first model is the batch's."""
        document = self._document
        if not document.is_open:
            self._waiting = order
            document.open_workspace(partial(_first_readable, order.paths), order.paths[0])
            return
        self._batch_at_start = document.batch
        document.jobs.start(JOB, partial(_work, document.workspace, order), self._done, self._stop, "Batch", apart=True)
        self.running, self.problem = order, None
        self.changed.emit()

    def run_again(self) -> None:
        if self.running is not None:
            self.run(self.running)
        elif (batch := self._document.batch) is not None:
            self.run(Order(batch.paths, batch.recipe.by, batch.recipe.columns))

    def cancel(self) -> None:
        self._document.jobs.cancel(JOB)
        self._stop(None)

    def _done(self, batch: BatchRecord) -> None:
        self.running = None
        self._document.set_batch(batch)
        self.changed.emit()

    def _stop(self, problem: Error | None) -> None:
        self.running, self.problem = None, problem
        self.changed.emit()

    def _cancelled(self, kind: str) -> None:
        if kind == JOB:
            self._stop(None)
        elif kind == "open":
            self._waiting = None

    def _opened(self) -> None:
        order, self._waiting = self._waiting, None
        # Looking through the last batch's files does not stop the next one. Opening anything else does.
        browsing = self._batch_at_start is not None and self._document.batch is self._batch_at_start
        if not (browsing and self.running and self.running.paths):
            self.cancel()
        if order is not None:
            self.run(order)

    def _open_failed(self) -> None:
        self._waiting = None


def _work(workspace: Workspace, order: Order) -> BatchRecord:
    recipe, source = replace(recipe_of(workspace), by=order.by, columns=order.columns), workspace.table.source
    if not order.paths:
        sources = [(source.name if source else "data", workspace.table)]
        return run_batch(recipe, sources)
    paths = expand(order.paths)
    return run_batch(recipe, list(zip(short_names(paths), paths, strict=True)))


def _first_readable(given: Sequence[Path]) -> Workspace:
    failures = []
    for path in expand(given):
        progress.report(f"Opening {path.name}")
        try:
            return editing.begin(read_file(path))
        except Error as error:
            failures.append(error)
    raise Error(f"None of the files can be read. {failures[0]}")
