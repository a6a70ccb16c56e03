"""Every way of getting data or a project into the window: dialog, drop, paste, recent files and examples."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu

from curvefit_gui.data.reading import FILE_PATTERNS
from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.recent import forget_files, recent_files, remember_file
from curvefit_gui.project.examples import FOLDER, Example, examples
from curvefit_gui.project.file_name import SUFFIX, is_project

if TYPE_CHECKING:
    from curvefit_gui.gui.main_window import MainWindow


class Opening(QObject):
    recent_changed = Signal()

    def __init__(self, document: Document, window: "MainWindow") -> None:
        super().__init__(window)
        self._document, self._window = document, window
        document.opened.connect(self._remember_opened)

    def ask(self) -> None:
        recent = recent_files()
        # Instruments use any suffix, so no file is hidden at first.
        kinds = {"All files": ("*",), "Projects": (f"*{SUFFIX}",), **FILE_PATTERNS}
        filters = ";;".join(f"{kind} ({' '.join(patterns)})" for kind, patterns in kinds.items())
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(recent[0].parent if recent else ""), filters)
        if name:
            self.open_path(Path(name))

    def open_path(self, path: Path, formula: str | None = None) -> None:
        if is_project(path):
            self._window.bench.saving.open_project(path)
        elif path.is_dir():
            self._window.bench.batch.run_files([path])
        else:
            self._document.open_file(path, formula=formula)

    def ask_for_batch(self) -> None:
        self._window.bench.batch.open_action.trigger()

    def open_example(self, example: Example) -> None:
        self._document.open_workspace(example.workspace, example.path)

    @staticmethod
    def accepts(offer: QMimeData) -> bool:
        return any(url.isLocalFile() for url in offer.urls()) or (offer.hasText() and not offer.hasUrls())

    def take(self, offer: QMimeData) -> None:
        """Open a dropped or pasted file or table. A folder, or several files, is a batch."""
        paths = [Path(url.toLocalFile()) for url in offer.urls() if url.isLocalFile()]
        if len(paths) > 1:
            self._window.bench.batch.run_files(paths)
        elif paths:
            self.open_path(paths[0])
        elif offer.text().strip():
            self._document.open_text(offer.text())
        else:
            self._document.announced.emit("There is nothing to paste. Copy a table or a file first.")

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def reload(self) -> None:
        try:
            self._document.reread()
        except Error as error:
            self._document.announced.emit(str(error))

    def fill_examples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        menu.addAction("Simulated data").setEnabled(False)
        for example in examples():
            action = menu.addAction(example.title)
            action.setToolTip(example.description)
            action.triggered.connect(partial(self._open_example_from_menu, example))

    def _open_example_from_menu(self, example: Example, _checked: bool = False) -> None:
        self.open_example(example)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(f"{path.name}   ({path.parent})".replace("&", "&&"), partial(self.open_path, path))
        menu.addSeparator()
        menu.addAction("Clear this list", self._forget).setEnabled(bool(recent_files()))

    def remember(self, path: Path) -> None:
        remember_file(path)
        self.recent_changed.emit()

    def _forget(self) -> None:
        forget_files()
        self.recent_changed.emit()

    def _remember_opened(self) -> None:
        source = self._document.workspace.table.source
        path = self._document.project_path or (source.path if source else None)
        if path is not None and path.parent != FOLDER:
            self.remember(path)
