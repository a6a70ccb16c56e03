"""Labels and tooltips in which a user's text stays text."""

from html import escape
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from curvefit_gui.gui.theme import theme

W = TypeVar("W", bound=QWidget)
Tone = Literal["text", "muted", "warning", "error", "good"]


def tooltip_text(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so always make it so, escaped. That also wraps it."""
    return f"<qt>{escape(text)}</qt>".replace("\n", "<br>")


def described(widget: W, name: str, tooltip: str) -> W:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip_text(tooltip))
    return widget


def embolden(widget: W, scale: float = 1.0) -> W:
    """By its font: a style sheet would freeze the widget's colours in the present theme."""
    font = widget.font()
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * scale)
    widget.setFont(font)
    return widget


class TextLabel(QLabel):
    """Never reads its text as markup, and keeps its tone in both themes."""

    def __init__(self, text: str = "", tone: Tone = "text", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.set_tone(tone)
        theme.changed.connect(self._recolour)

    def set_tone(self, tone: Tone) -> None:
        self.tone = tone
        self._recolour()

    def _recolour(self) -> None:
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(getattr(theme.colours, self.tone)))
        self.setPalette(palette)


class Message(TextLabel):
    """An error or notice beside its cause. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(tone="error", wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: object, tone: Tone = "error") -> None:
        """Show a text or an `Error`; None hides the label."""
        self.setText(str(text or ""))
        self.set_tone(tone)
        self.setVisible(bool(text))
