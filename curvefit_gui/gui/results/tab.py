"""What the result tabs share: they work only while they can be seen."""

from collections.abc import Callable

from PySide6.QtGui import QColor, QHideEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import described

MARGIN = 4
STALE_OPACITY = 0.4


class ResultTab(QWidget):
    """Calls `refresh` when the fit changes, or, while hidden, when it is next shown."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._outdated = True
        document.fit_changed.connect(self.invalidate)
        document.opened.connect(self.invalidate)
        theme.changed.connect(self._theme_changed)

    def refresh(self) -> None:
        raise NotImplementedError

    def recolour(self) -> None:
        """Forget what was drawn in the old theme's colours. `refresh` follows."""

    def invalidate(self) -> None:
        self._outdated = not self.isVisible()
        if not self._outdated:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self.invalidate()

    def _theme_changed(self) -> None:
        self.recolour()
        self.invalidate()


class WorkingTab(ResultTab):
    """A tab whose job stops when another tab is chosen."""

    job: str

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.document.jobs.is_running(self.job):
            self.document.jobs.cancel(self.job)
            self._outdated = True


class Deferred(QWidget):
    """Builds its content when first shown, which keeps plots out of the start-up time."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self.content: QWidget | None = None
        self._box = QVBoxLayout(self)
        self._box.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.content is None:
            self.content = self._build()
            self._box.addWidget(self.content)
            self.content.show()


def grey_out(widget: QWidget, stale: bool) -> None:
    """Fade the text without disabling the widget, which would lose the keyboard's focus at every refit."""
    colour = QColor(theme.colours.text)
    colour.setAlphaF(STALE_OPACITY if stale else 1.0)
    if widget.palette().color(QPalette.ColorRole.Text) != colour:
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, colour)
        widget.setPalette(palette)


def button(text: str, tooltip: str, action: Callable[[], object]) -> QPushButton:
    made = described(QPushButton(text), text.rstrip("…"), tooltip)
    made.clicked.connect(action)
    return made
