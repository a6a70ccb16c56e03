"""What the window shows while nothing is open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from curvefit_gui.gui.opening import Opening
from curvefit_gui.gui.recent import recent_files
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.labels import TextLabel, described, embolden
from curvefit_gui.project.examples import examples

CENTRED = Qt.AlignmentFlag.AlignHCenter
LINK_COLOUR = "#2f7fd0"
"""Legible in both themes."""


class Welcome(QWidget):
    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self._opening = opening
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        logo = QLabel()
        logo.setPixmap(icon("app").pixmap(QSize(64, 64), self.devicePixelRatioF()))
        self.open_button = described(
            QPushButton(icon("open"), " Open a file…"), "Open a file", "Choose a data file or a saved project."
        )
        self.open_button.clicked.connect(opening.ask)
        paste = described(QPushButton("Paste a table"), "Paste a table", "Use cells copied from a spreadsheet.")
        paste.clicked.connect(opening.paste)
        folder = described(QPushButton("Fit a folder…"), "Fit a folder", "Fit one model to every file in a folder.")
        folder.clicked.connect(opening.ask_for_batch)
        buttons, lists = QHBoxLayout(), QHBoxLayout()
        for button in (self.open_button, paste, folder):
            button.setMinimumSize(150, 34)
        self._recent = QWidget()
        QVBoxLayout(self._recent).setContentsMargins(40, 0, 0, 0)
        for row, widgets in ((buttons, (self.open_button, paste, folder)), (lists, (self._examples(), self._recent))):
            row.addStretch()
            for widget in widgets:
                row.addWidget(widget, alignment=Qt.AlignmentFlag.AlignTop)
            row.addStretch()
        formats = "Text as any instrument writes it, Excel, ODS, TDMS, MATLAB, NumPy, HDF5 or Parquet"
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for widget in (logo, _heading("Drop a data file here", 1.9), TextLabel(formats, "muted")):
            layout.addWidget(widget, alignment=CENTRED)
        layout.addSpacing(10)
        layout.addLayout(buttons)
        layout.addSpacing(26)
        layout.addLayout(lists)
        layout.addStretch(3)
        opening.recent_changed.connect(self._list_recent)
        self._list_recent()

    def _examples(self) -> QWidget:
        box = QWidget()
        grid = QGridLayout(box)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(_heading("Or try an example, on simulated data", 1.1), 0, 0, 1, 2)
        self.example_buttons = {}
        for row, example in enumerate(examples(), 1):
            button = self.example_buttons[example.title] = _link(
                example.title, example.description, partial(self._opening.open_example, example)
            )
            grid.addWidget(button, row, 0)
            grid.addWidget(TextLabel(example.description, "muted"), row, 1)
        return box

    def _list_recent(self) -> None:
        layout = self._recent.layout()
        assert layout is not None
        layout.setSpacing(2)
        for child in self._recent.findChildren(QWidget):
            child.hide()
            child.deleteLater()
        layout.addWidget(_heading("Recent files", 1.1))
        for path in recent_files():
            button = _link(
                self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 240),
                str(path),
                partial(self._opening.open_path, path),
            )
            layout.addWidget(button)
        self._recent.setVisible(bool(recent_files()))


def _heading(text: str, scale: float) -> TextLabel:
    return embolden(TextLabel(text), scale)


def _link(text: str, tooltip: str, follow: Callable[[], None]) -> QToolButton:
    button = described(QToolButton(autoRaise=True), text, tooltip)
    button.setText(text.replace("&", "&&"))
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.ButtonText, QColor(LINK_COLOUR))
    button.setPalette(palette)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.clicked.connect(lambda: follow())
    return button
