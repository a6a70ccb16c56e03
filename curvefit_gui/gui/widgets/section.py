"""A titled group of controls that folds away."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from curvefit_gui.gui.widgets.labels import described, embolden


class Section(QWidget):
    unfolded = Signal(QWidget)
    """The user has opened this section."""

    def __init__(self, title: str, body: QWidget, tooltip: str, expanded: bool = False) -> None:
        super().__init__()
        self.title, self.body = title, body
        self.header = described(QToolButton(), title, tooltip)
        self.header.setText(title)
        self.header.setAutoRaise(True)
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        embolden(self.header)
        self.header.clicked.connect(self._toggle)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.header)
        layout.addWidget(body)
        self.set_expanded(expanded)

    def set_expanded(self, expanded: bool) -> None:
        self.expanded = expanded
        self.body.setVisible(expanded)
        self.header.setArrowType(Qt.ArrowType.DownArrow if expanded else Qt.ArrowType.RightArrow)

    def show_summary(self, summary: str) -> None:
        """Say in the header what is set inside. A long summary is cut off, and never widens the panel."""
        self.header.setText(f"{self.title}: {summary}".replace("&", "&&") if summary else self.title)

    def _toggle(self) -> None:
        self.set_expanded(not self.expanded)
        if self.expanded:
            self.unfolded.emit(self)
