"""The window, which only assembles the parts."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedLayout, QVBoxLayout, QWidget

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.home import settings
from curvefit_gui.gui.menus import Menus
from curvefit_gui.gui.opening import Opening
from curvefit_gui.gui.status_bar import StatusBar
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.welcome import Welcome
from curvefit_gui.lazy import lazy

if TYPE_CHECKING:
    from curvefit_gui.gui.workbench import Workbench

FIRST_SIZE = QSize(1440, 900)
FRAME_ALLOWANCE = QSize(0, 32)


class MainWindow(QMainWindow):
    """It paints the welcome page first, and builds the workbench, which needs the slow imports, straight afterwards."""

    assembled = Signal()

    def __init__(self) -> None:
        super().__init__()
        theme.choose(str(settings().value("theme", "system")))
        self.document = Document(self)
        self.opening = Opening(self.document, self)
        self.welcome = Welcome(self.opening)
        self.menus = Menus(self)
        self.status = StatusBar(self.document)
        self.setStatusBar(self.status)
        self.setCentralWidget(centre := QWidget())
        self._column, self._pages = QVBoxLayout(centre), QStackedLayout()
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addLayout(self._pages, 1)
        self._pages.addWidget(self.welcome)
        self.setAcceptDrops(True)
        self._painted = False
        self.document.opened.connect(self._show_workbench)
        self.document.modified_changed.connect(self._show_title)
        self._show_title()
        if not self.restoreGeometry(_stored("layout/geometry")):
            room = self.screen().availableSize()
            self.resize(FIRST_SIZE.boundedTo(room - FRAME_ALLOWANCE))
            if self.size() != FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @lazy
    def bench(self) -> "Workbench":
        from curvefit_gui.gui.workbench import Workbench

        bench = Workbench(self.document, self)
        self._column.insertWidget(0, bench.data.problem)
        self._pages.addWidget(bench)
        for dock in bench.docks:
            dock.hide()
        bench.saving.saved.connect(self.opening.remember)
        self.menus.fill(bench)
        return bench

    def start_with(self, path: Path | None, formula: str | None) -> None:
        """Offer any work left by a crash; else open what the command line named."""
        self.bench.saving.offer_recovery()
        if self.document.jobs.is_running("open"):
            return
        if path is not None:
            self.opening.open_path(path, formula)
        else:
            self.document.jobs.start("imports", _import_what_a_first_fit_needs, lambda _: None)

    def _assemble(self) -> None:
        _ = self.bench
        self.assembled.emit()

    def _show_workbench(self) -> None:
        if self._pages.currentWidget() is self.bench:
            return
        self._pages.setCurrentWidget(self.bench)
        # A hidden page would still set the window's least width.
        self.welcome.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._column.activate()
        self.bench.reset_layout()
        self.restoreState(_stored("layout/docks"))
        self.bench.restore_usual_state(_stored("layout/split"))
        self.bench.canvas.setFocus()

    def _show_title(self) -> None:
        document = self.document
        source = document.workspace.table.source if document.is_open else None
        name = document.project_path.name if document.project_path else source.name if source else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – CurveFit" if name else "CurveFit[*]")
        self.setWindowModified(document.modified)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._assemble)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and self.opening.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.opening.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        # Asked even with nothing modified, since it waits for a save that is under way.
        if not self.bench.saving.confirm_discard():
            event.ignore()
            return
        stored = settings()
        stored.setValue("layout/geometry", self.saveGeometry())
        if self.document.is_open:
            stored.setValue("layout/docks", self.saveState())
            stored.setValue("layout/split", self.bench.usual_state())
        self.document.jobs.shut_down()
        self.bench.saving.close()
        event.accept()


def _stored(key: str) -> QByteArray:
    value = settings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def _import_what_a_first_fit_needs() -> None:
    for module in ("curvefit_gui.data.text.finder", "scipy.special", "scipy.optimize"):
        import_module(module)
