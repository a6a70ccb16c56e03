"""The parts that work on open data, and their places in the window."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QSplitter, QVBoxLayout, QWidget

from curvefit_gui.gui.batch import BatchPanel
from curvefit_gui.gui.canvas import Canvas
from curvefit_gui.gui.convert_panel import ConvertPanel
from curvefit_gui.gui.data_panel import DataPanel
from curvefit_gui.gui.designer import Designer, FormulaLine
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting import ExportActions
from curvefit_gui.gui.results import ResultTabs
from curvefit_gui.gui.saving import Saving
from curvefit_gui.gui.widgets.labels import tooltip_text

DOCK_WIDTHS = [230, 290]
TABLE_HEIGHT = 215
PLOT_SHARE = 0.5
"""Of the height, for a result tab that holds plots or a batch's table."""


class Workbench(QSplitter):
    def __init__(self, document: Document, window: QMainWindow) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._document, self._window = document, window
        self.canvas = Canvas(document)
        self.formula = FormulaLine(document)
        self.results = ResultTabs(document)
        self.convert = ConvertPanel(document)
        self.batch = BatchPanel(document)
        self.data = DataPanel(document)
        self.designer = Designer(document)
        self.exports = ExportActions(document, window)
        self.saving = Saving(document, window)
        for page, title, purpose in (
            (self.convert, "Convert", "Turn readings into calibrated values and back, with intervals."),
            (self.batch, "Batch", "Fit this model to many files, groups or columns."),
        ):
            self.results.setTabToolTip(self.results.addTab(page, title), tooltip_text(purpose))
        self.results.set_export_action(self.exports.coefficients_action)
        self.results.wants_room.connect(self._make_room)
        self.batch.raise_requested.connect(self._show_batch)
        below = QWidget()
        layout = QVBoxLayout(below)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.formula)
        layout.addWidget(self.results, 1)
        self.addWidget(self.canvas)
        self.addWidget(below)
        self.setStretchFactor(0, 1)
        self.setCollapsible(0, False)
        self.docks = [self._dock("Data", self.data), self._dock("Model", self.designer)]
        self._sizes_before_room: list[int] | None = None

    def _dock(self, title: str, widget: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title)
        dock.setWidget(widget)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        dock.toggleViewAction().setText(f"&{title} panel")
        dock.toggleViewAction().setToolTip(f"Show or hide the {title.lower()} panel.")
        dock.setAllowedAreas(Qt.DockWidgetArea.LeftDockWidgetArea | Qt.DockWidgetArea.RightDockWidgetArea)
        return dock

    def reset_layout(self) -> None:
        areas = (Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea)
        for dock, area in zip(self.docks, areas, strict=True):
            self._window.addDockWidget(area, dock)
            dock.show()
        self._window.resizeDocks(self.docks, DOCK_WIDTHS, Qt.Orientation.Horizontal)
        self._sizes_before_room = None
        self.setSizes([max(self.height() - TABLE_HEIGHT, TABLE_HEIGHT), TABLE_HEIGHT])

    def restore_usual_state(self, state: QByteArray) -> None:
        self.restoreState(state)
        # A project may have opened on its batch's table.
        self._make_room(False)

    def usual_state(self) -> QByteArray:
        """The split to remember: the next window starts on a tab that needs no extra room."""
        if self._sizes_before_room:
            self.setSizes(self._sizes_before_room)
        return self.saveState()

    def _make_room(self, wanted: bool) -> None:
        wanted = wanted or (self.results.currentWidget() is self.batch and self._document.batch is not None)
        tall = round(PLOT_SHARE * self.height())
        if wanted and self.sizes()[1] < tall:
            self._sizes_before_room = self.sizes()
            self.setSizes([self.height() - tall, tall])
        elif not wanted and self._sizes_before_room:
            self.setSizes(self._sizes_before_room)
            self._sizes_before_room = None

    def _show_batch(self) -> None:
        self.results.setCurrentWidget(self.batch)
        self._make_room(False)

    def focus_panel(self, step: int) -> None:
        """Move the keyboard to the next or the previous part that is shown."""
        parts = [
            part for part in (self.data, self.canvas, self.formula, self.results, self.designer) if part.isVisible()
        ]
        focused = QApplication.focusWidget()
        here = next((at for at, part in enumerate(parts) if focused and part.isAncestorOf(focused)), 0)
        part = parts[(here + step) % len(parts)]
        first = part.focusProxy() or next(filter(_takes_tab, part.findChildren(QWidget)), part)
        first.setFocus(Qt.FocusReason.ShortcutFocusReason)


def _takes_tab(widget: QWidget) -> bool:
    return widget.isVisible() and widget.isEnabled() and bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
