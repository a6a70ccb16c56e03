"""The one object that holds what is open. Panels and the canvas talk to it, never to each other."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from curvefit_gui.data.preparation import Preparation, prepare
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_file, read_text
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.fitter import Fitter
from curvefit_gui.gui.jobs import Jobs
from curvefit_gui.model import Model, parse_formula
from curvefit_gui.project import editing
from curvefit_gui.project.batch_record import BatchRecord
from curvefit_gui.project.view import View
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

UNDO_STEPS = 500


class _Edit(QUndoCommand):
    def __init__(self, document: "Document", before: Work, after: Work, label: str, merge: Hashable | None) -> None:
        super().__init__(label)
        self.document, self.before, self.after, self.merge = document, before, after, merge
        self.x_before = self.x_after = document.view.x

    def id(self) -> int:
        return -1 if self.merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other.merge != self.merge:
            return False
        self.after = other.after
        self.setObsolete(self.after == self.before)
        # PySide never frees a merged command, so it must not keep its models and exclusions alive.
        vars(other).clear()
        return True

    def redo(self) -> None:
        self.document._show(self.after, self.x_after)

    def undo(self) -> None:
        self.x_after = self.document.view.x
        self.document._show(self.before, self.x_before)


class Document(QObject):
    """An edit that is plainly wrong raises `Error` and changes nothing. One that fails later, on the worker, stays in
    place so that it can be corrected or undone: `error` is set, and `fit` is the last good one, marked `stale`.
    """

    opened = Signal()
    """Other data is open, or the same data was read again. Follows `table_changed` and `edited`."""
    open_failed = Signal(object, object)
    """The `Error`, and the path or pasted text that caused it. What was open is untouched."""
    edited = Signal()
    """`work` changed: a model, its options, the preparation or the current model. Also at each step of a drag."""
    table_changed = Signal()
    fit_changed = Signal()
    """`fit`, `stale` or `error` changed."""
    view_changed = Signal()
    modified_changed = Signal()
    announced = Signal(str)
    """A passing remark for the status bar."""
    overlays_changed = Signal()
    batch_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.undo_stack = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.undo_stack.cleanChanged.connect(self.modified_changed)
        self._fitter = Fitter(self.jobs)
        self._fitter.prepared.connect(self._table_prepared)
        self._fitter.changed.connect(self.fit_changed)
        self.may_discard: Callable[[], bool] = lambda: True
        """Asked before modified work is replaced."""
        self.work: Work | None = None
        self.view = View()
        self.project_path: Path | None = None
        self.overlays: dict[str, tuple[tuple[str, Fit], ...]] = {}
        """Named fits to draw beside the current one, by who supplied them: "models" or "batch"."""
        self.batch: BatchRecord | None = None
        self._pasted: str | None = None
        self._before_drag: Work | None = None

    # What is open. `workspace` and the properties after it need something to be.

    @property
    def is_open(self) -> bool:
        return self.work is not None

    @property
    def modified(self) -> bool:
        return self.is_open and not self.undo_stack.isClean()

    @property
    def dragging(self) -> bool:
        return self._before_drag is not None

    @property
    def table(self) -> Table | None:
        """Prepared: with derived columns, corrections and `included`."""
        return self._fitter.table

    @property
    def fit(self) -> Fit | None:
        return self._fitter.fit

    @property
    def stale(self) -> bool:
        return self._fitter.stale

    @property
    def error(self) -> Error | None:
        return self._fitter.error

    @property
    def workspace(self) -> Workspace:
        assert self.table is not None and self.work is not None
        return Workspace(self.table.as_read, self.work, self.view, self.batch)

    @property
    def model(self) -> Model:
        return self.workspace.work.named.model

    @property
    def options(self) -> FitOptions:
        return self.workspace.work.named.options

    @property
    def preparation(self) -> Preparation:
        return self.workspace.work.preparation

    @property
    def placed_model(self) -> Model:
        """`model`, with the knots, centres and values that the fit gave to each term that has not changed since."""
        return self.fit.placed(self.model) if self.fit else self.model

    @property
    def current_fit(self) -> Fit | None:
        """The fit, only if it belongs to the work as it now stands. Nothing else may be exported."""
        return None if self.stale else self.fit

    # Opening

    def open_file(self, path: Path, options: ReadOptions | None = None, formula: str | None = None) -> None:
        """Read a data file. A file with the columns that the models use keeps them."""
        self._open_table(partial(read_file, path, options or ReadOptions()), path, formula)

    def open_text(self, text: str, options: ReadOptions | None = None) -> None:
        self._open_table(partial(read_text, text, options or ReadOptions()), text, None)

    def _open_table(self, read: Callable[[], Table], source: Path | str, formula: str | None) -> None:
        earlier = self.workspace if self.is_open else None

        def load() -> Workspace:
            workspace = editing.begin(read(), earlier)
            return editing.with_model(workspace, parse_formula(formula)) if formula else workspace

        self.open_workspace(load, source, unsaved=isinstance(source, str))

    def open_workspace(
        self,
        load: Callable[[], Workspace],
        source: Path | str,
        project_path: Path | None = None,
        unsaved: bool = False,
        ask: bool = True,
    ) -> None:
        """Replace everything by what `load` returns on a worker: a project, an example or recovered work.

        `ask` is false if what is loaded carries the unsaved work with it.
        """
        if ask and self.modified and not self.may_discard():
            return
        agreed = self.work, self.batch

        def adopt(loaded: tuple[Workspace, Table]) -> None:
            if (self.work, self.batch) != agreed and self.modified and not self.may_discard():
                return
            self.project_path, self.overlays = project_path, {}
            self._pasted = source if isinstance(source, str) and unsaved else None
            self.batch = loaded[0].batch
            self.undo_stack.clear()
            self._adopt(*loaded, unsaved, keep_fit=False)

        self.jobs.start(
            "open", partial(_prepared, load), adopt, lambda error: self.open_failed.emit(error, source), "Opening"
        )

    def reread(self, options: ReadOptions | None = None) -> None:
        """Reload the data, perhaps with other import settings, and keep the work."""
        earlier, pasted = self.workspace, self._pasted
        source = earlier.table.source
        path = source.path if source else None
        if source is None or (path is None and pasted is None):
            raise Error("This data did not come from a file, so it cannot be read again.")
        chosen = options or source.asked

        def load() -> tuple[editing.Carried, Table]:
            table = read_file(path, chosen) if path else read_text(str(pasted), chosen)
            carried = editing.carry_over(table, earlier)
            return carried, prepare(carried.workspace.table, carried.workspace.work.preparation)

        def adopt(loaded: tuple[editing.Carried, Table]) -> None:
            if self.work != earlier.work:
                self.reread(options)
                return
            (workspace, remark, whole, same_rows), table = loaded
            if not whole and self.modified and not self.may_discard():
                self.open_failed.emit(Error("Not read again, since that would give up unsaved work."), path or pasted)
                return
            # Work that starts afresh must not be saved over the project that it came from.
            self.project_path = self.project_path if whole else None
            unsaved = self.modified or self.project_path is not None
            # The history's exclusions and corrections are by row number.
            if workspace.work != earlier.work or not same_rows:
                self.undo_stack.clear()
            self._adopt(workspace, table, unsaved, keep_fit=True)
            self.announced.emit(remark)

        self.jobs.start("open", load, adopt, lambda error: self.open_failed.emit(error, path or pasted), "Reading")

    def _adopt(self, workspace: Workspace, table: Table, unsaved: bool, keep_fit: bool) -> None:
        self._fitter.take(table, keep_fit)
        self.work, self.view, self._before_drag = workspace.work, workspace.view, None
        if unsaved:
            self.undo_stack.resetClean()
        else:
            # Clearing a stack that is already empty leaves it marked as unsaved.
            self.undo_stack.setClean()
        for signal in (
            self.table_changed,
            self.edited,
            self.view_changed,
            self.overlays_changed,
            self.batch_changed,
            self.modified_changed,
            self.opened,
        ):
            signal.emit()
        self.refit()

    def mark_saved(self, path: Path, saved: Workspace) -> None:
        """`saved` was written to `path`. The document is unmodified unless it has changed since."""
        if saved.table is self.workspace.table:
            self.project_path = path
            if saved.work == self.work and saved.batch is self.batch:
                self.undo_stack.setClean()
            self.modified_changed.emit()

    # Editing. Consecutive edits with the same `merge` key, such as a slider's, make one undo step.

    def set_model(self, model: Model, label: str, merge: Hashable | None = None) -> None:
        self.set_work(editing.with_model(self.workspace, model).work, label, merge)

    def set_options(self, label: str, merge: Hashable | None = None, **changes: Any) -> None:
        self.set_named(replace(self.workspace.work.named, options=replace(self.options, **changes)), label, merge)

    def set_named(self, named: NamedModel, label: str, merge: Hashable | None = None) -> None:
        self.set_work(self.workspace.work.with_named(named), label, merge)

    def set_preparation(self, preparation: Preparation, label: str, merge: Hashable | None = None) -> None:
        editing.check_preparation(self.workspace, preparation)
        self.set_work(replace(self.workspace.work, preparation=preparation), label, merge)

    def set_axes(self, x: str, y: str) -> None:
        """Point the model at other columns; or, if `x` is one of its inputs, just look along that one."""
        changed = editing.with_axes(self.workspace, x, y)
        self.set_work(changed.work, "Choose columns", x=changed.view.x)

    def set_work(self, work: Work, label: str, merge: Hashable | None = None, x: str | None = None) -> None:
        self.end_drag()
        if work == self.work:
            self._look_along(x)
            return
        edit = _Edit(self, self.workspace.work, work, label, merge)
        edit.x_after = x or editing.axis_for(work, self.workspace)
        self.undo_stack.push(edit)

    def set_view(self, **changes: Any) -> None:
        """Not an undo step."""
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.view_changed.emit()

    def set_overlays(self, supplier: str, fits: tuple[tuple[str, Fit], ...]) -> None:
        if self.overlays.get(supplier, ()) != fits:
            self.overlays = self.overlays | {supplier: fits}
            self.overlays_changed.emit()

    def set_batch(self, batch: BatchRecord | None) -> None:
        """Not an undo step, but saved with the project."""
        self.batch = batch
        self.undo_stack.resetClean()
        self.batch_changed.emit()

    def drag_to(self, model: Model) -> None:
        """One step of a drag: the model changes, but is neither refitted nor recorded until `end_drag`."""
        work = self.workspace.work
        if model.size == work.named.model.size and len(model.terms) == len(work.named.model.terms):
            after = work.with_named(replace(work.named, model=model))
        else:
            # A knot or centre was added, so held coefficients may no longer mean the same.
            after = editing.with_model(self.workspace, model).work
        self.work, self._before_drag = after, self._before_drag or work
        self.edited.emit()
        self._fitter.pause()

    def end_drag(self, label: str = "Drag", keep: bool = True) -> None:
        before, after, self._before_drag = self._before_drag, self.work, None
        if before is None or after is None:
            return
        if keep and after != before:
            self.undo_stack.push(_Edit(self, before, after, label, None))
        else:
            self._show(before, None)

    def _look_along(self, x: str | None) -> None:
        if x and x != self.view.x:
            self.set_view(x=x, x_range=None, y_range=None, reference=None, log_x=False)

    def _show(self, work: Work, x: str | None) -> None:
        self.work, self._before_drag = work, None
        self._look_along(x)
        self.edited.emit()
        self.refit()

    def refit(self) -> None:
        self._fitter.follow(self.workspace.work)

    def _table_prepared(self) -> None:
        self.table_changed.emit()
        if not self.dragging:
            self.refit()


def _prepared(load: Callable[[], Workspace]) -> tuple[Workspace, Table]:
    workspace = load()
    return workspace, prepare(workspace.table, workspace.work.preparation)
