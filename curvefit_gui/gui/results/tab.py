"""What the result tabs share: they work only while they can be seen."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QPushButton, QVBoxLayout, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import Message, described

MARGIN = 4
STALE_OPACITY = 0.4
FADE_DELAY_MS = 200


class ResultTab(QWidget):
    """Calls `refresh` when the fit changes, or, while hidden, when it is next shown."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._outdated = True
        document.fit_changed.connect(self.invalidate)
        document.opened.connect(self.invalidate)
        theme.changed.connect(self._theme_changed)

    @abstractmethod
    def refresh(self) -> None: ...

    def recolour(self) -> None:
        """Redraw what has the old theme's colours. `refresh` follows."""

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


class _Veil(QWidget):
    """Fades its parent. Qt's opacity effect would paint garbage over a plot."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        parent.installEventFilter(self)

    def cover(self) -> None:
        self.raise_()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme.colours.window)
        colour.setAlphaF(1 - STALE_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour)


class WorkingTab(ResultTab):
    """A tab that shows what a worker computes from the current fit. Its job stops when another tab is chosen.

    Subclasses put `content` and `message` in their layout.
    """

    job: str
    activity: str

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.content, self.message = QWidget(), Message()
        self.result: Any = None
        self._asked: Hashable | None = None
        self.veil = _Veil(self.content)
        # Most refits end sooner than this, and fading for them would only flicker.
        self._fade_timer = QTimer(self, interval=FADE_DELAY_MS, singleShot=True)
        self._fade_timer.timeout.connect(self.veil.cover)
        document.jobs.cancelled.connect(self._cancelled)

    def set_content(self, widget: QWidget) -> None:
        box = QVBoxLayout(self.content)
        box.setContentsMargins(0, 0, 0, 0)
        box.addWidget(widget)

    def stack(self, layout: QVBoxLayout, summary: QWidget) -> None:
        """The usual arrangement: any message, the content, and a line about it."""
        layout.addWidget(self.message)
        layout.addWidget(self.content, 1)
        layout.addWidget(summary)

    def question(self) -> Hashable | None:
        """All that the result depends on; None while there is nothing to ask."""
        return self.document.current_fit

    @abstractmethod
    def work(self, question: Any) -> Callable[[], Any]:
        """What the worker runs."""

    @abstractmethod
    def draw(self) -> None:
        """Show `result`, which may be None."""

    @property
    def is_current(self) -> bool:
        return self.result is not None and self._asked is not None and not self.document.jobs.is_running(self.job)

    def refresh(self) -> None:
        question = self.question()
        if question == self._asked and question is not None:
            return
        self._stop()
        if self.result is not None:
            self._fade_timer.start()
        if question is not None:
            self._asked = question
            self.message.say(None)
            self.document.jobs.start(self.job, self.work(question), self._show, self._fail, self.activity)

    def recolour(self) -> None:
        self.draw()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.document.jobs.is_running(self.job):
            self._stop()
            self._show(None)
            self._outdated = True

    def invalidate(self) -> None:
        # An old result may linger, faded, while it is watched. Unseen it would only hold memory, and mislead later.
        unwatched = not self.isVisible() or self.document.fit is None
        if unwatched and self.result is not None and (self._asked is None or self.question() != self._asked):
            self._stop()
            self._show(None)
        super().invalidate()

    def _stop(self) -> None:
        self.document.jobs.cancel(self.job)
        self._asked = None

    def _show(self, result: Any) -> None:
        self.result = result
        self._fade_timer.stop()
        self.veil.hide()
        self.draw()

    def _fail(self, error: Error) -> None:
        self._show(None)
        self.message.say(error, "warning")

    def _cancelled(self, kind: str) -> None:
        if kind == self.job:
            self._asked, self._outdated = None, True
            self._fail(Error("Cancelled. This starts again when the fit changes, or when you come back to this tab."))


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


def pad(layout: QLayout) -> None:
    layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
    layout.setSpacing(MARGIN)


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
