"""Save, Save As, opening a project, and the question about unsaved work."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.recent import recent_files
from curvefit_gui.gui.saving.autosave import Autosave
from curvefit_gui.gui.saving.questions import ask, ask_where
from curvefit_gui.gui.saving.recovery import Note
from curvefit_gui.gui.theme import icon
from curvefit_gui.project.examples import FOLDER as EXAMPLES
from curvefit_gui.project.file_name import SUFFIX
from curvefit_gui.project.workspace import Workspace

JOB = "save"


class Saving(QObject):
    saved = Signal(object)
    """The project's `Path`."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._window = document, parent
        self._modified_at: dict[Path, int | None] = {}
        """When each project had last been written, as this window opened or saved it."""
        self.save_action = self._action("&Save", "Ctrl+S", "Save the data, models and view as a project")
        self.save_action.setIcon(icon("save"))
        self.save_action.triggered.connect(self.save)
        self.save_as_action = self._action("Save &As…", "Ctrl+Shift+S", "Save the project under another name")
        self.save_as_action.triggered.connect(self.save_as)
        self.autosave = Autosave(document, self._note, self)
        document.may_discard = self.confirm_discard
        document.opened.connect(self._enable)
        self._enable()

    def _action(self, text: str, shortcut: str, tooltip: str) -> QAction:
        action = QAction(text, self, toolTip=f"{tooltip} ({shortcut}).")
        action.setShortcut(shortcut)
        self._window.addAction(action)
        return action

    def _enable(self) -> None:
        self.save_action.setEnabled(self._document.is_open)
        self.save_as_action.setEnabled(self._document.is_open)

    def open_project(self, path: Path) -> None:
        path = path.absolute()

        def load() -> Workspace:
            from curvefit_gui.project.file import load

            modified_at, workspace = _modified_at(path), load(path)
            self._modified_at[path] = modified_at
            return workspace

        self._document.open_workspace(load, path, path)

    def save(self) -> None:
        self._finish_saving()
        path = self._document.project_path
        if path is None:
            self.save_as()
        elif _modified_at(path) in (None, self._modified_at.get(path)):
            self.save_to(path)
        else:
            question = f'"{path.name}" has changed since this window opened it.'
            answer = ask(self._window, question, "Saving would replace those changes.", "Save As…", "Replace")
            if answer == "Replace":
                self.save_to(path)
            elif answer != "Cancel":
                self.save_as()

    def save_as(self) -> None:
        if path := ask_where(self._window, "Save the project", "CurveFit project", self._suggestion()):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        """Write on a worker, without any question. The window stays usable meanwhile."""
        self._finish_saving()
        workspace, path = self._document.workspace, path.absolute()

        def write() -> int | None:
            from curvefit_gui.project.file import save

            save(workspace, path)
            return _modified_at(path)

        done = partial(self._written, path, workspace)
        self._document.jobs.start(JOB, write, done, self._failed, "Saving", apart=True)

    def _written(self, path: Path, workspace: Workspace, modified_at: int | None) -> None:
        self._modified_at[path] = modified_at
        self._document.mark_saved(path, workspace)
        self._document.announced.emit(f"Saved {path.name}.")
        self.saved.emit(path)

    def _failed(self, error: Error) -> None:
        # A remark in the status bar could be missed, and the work with it.
        if ask(self._window, "The project was not saved.", str(error), "Save Elsewhere…") != "Cancel":
            self.save_as()

    def _finish_saving(self) -> None:
        """Wait, painting but taking no input."""
        loop = QEventLoop()
        while self._document.jobs.is_running(JOB):
            QTimer.singleShot(20, loop, loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def confirm_discard(self) -> bool:
        """Whether the work may go: it is saved, or the user lets it go."""
        self._finish_saving()
        if not self._document.modified:
            return True
        question = f'Save your work on "{self._name()}"?'
        answer = ask(self._window, question, "Changes that are not saved will be lost.", "Save", "Discard")
        if answer == "Save":
            self.save()
            self._finish_saving()
            return not self._document.modified
        return answer == "Discard"

    def offer_recovery(self) -> None:
        note = self.autosave.offer(self._window)
        if note is not None and note.project:
            self._modified_at[Path(note.project)] = note.project_modified

    def close(self) -> None:
        """The window is closing by the user's choice, so nothing is left to recover."""
        self._finish_saving()
        self.autosave.close()

    def _name(self) -> str:
        project, source = self._document.project_path, self._document.workspace.table.source
        return project.name if project else source.name if source else "untitled"

    def _note(self) -> Note:
        path = self._document.project_path
        return Note(self._name(), str(path), self._modified_at.get(path)) if path else Note(self._name())

    def _suggestion(self) -> Path:
        if self._document.project_path is not None:
            return self._document.project_path
        source, batch = self._document.workspace.table.source, self._document.batch
        if source and source.path and source.path.parent != EXAMPLES:
            stem = source.path.parent.name if batch and batch.paths else source.path.stem
            return source.path.parent / f"{stem}{SUFFIX}"
        folder = next((path.parent for path in recent_files()), Path.home())
        return folder / f"{Path(self._name()).stem}{SUFFIX}"


def _modified_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None
