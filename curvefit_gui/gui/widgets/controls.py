"""Small controls that behave alike: `show_value` is silent, and `chosen` carries only what the user did."""

import time
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QSlider, QSpinBox, QToolButton

from curvefit_gui.data.numerals import with_point
from curvefit_gui.expression.tokens import tokenise
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.expression_edit import is_undo_key
from curvefit_gui.gui.widgets.labels import described
from curvefit_gui.model.call import constant

RUN_PAUSE_SECONDS = 1.5


def read_number(text: str, what: str, infinite: bool = False) -> float:
    """A typed number, with a decimal point or comma, or arithmetic on numbers such as 2*pi."""
    return constant(tokenise(with_point(text)), what, infinite)


def number_text(value: float | None, digits: int = 10) -> str:
    return "" if value is None else f"{value + 0.0:.{digits}g}"


def tool_button(text: str, tooltip: str, icon_name: str | None = None, flat: bool = False) -> QToolButton:
    """A flat button shows only its icon."""
    button = described(QToolButton(autoRaise=flat), text, tooltip)
    button.setText(text)
    # A click takes the focus, so that text left in a field counts before the button acts.
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    if icon_name:
        button.setIcon(icon(icon_name))
    if icon_name and not flat:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class Run:
    """Steps that follow one another closely share a merge key, and so one undo step."""

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        self._key, self._last = object(), time.monotonic()

    def key(self, held: bool = False) -> object:
        if not held and time.monotonic() - self._last > RUN_PAUSE_SECONDS:
            self.end()
        self._last = time.monotonic()
        return self._key


class Check(QCheckBox):
    chosen = Signal(object)

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.clicked.connect(self._clicked)

    def _clicked(self) -> None:
        self.chosen.emit(self.isChecked())

    def show_value(self, value: bool) -> None:
        self.setChecked(value)


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, labels: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._items: list[tuple[Any, str]] = []
        self.set_choices(labels or {})
        self.activated.connect(self._activated)

    def set_choices(self, labels: Mapping[Any, str]) -> None:
        if list(labels.items()) != self._items:
            self._items = list(labels.items())
            self.clear()
            self.addItems(list(labels.values()))
            self.setCurrentIndex(0)

    @property
    def value(self) -> Any:
        return self._items[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(next((at for at, (each, _) in enumerate(self._items) if each == value), -1))

    def _activated(self) -> None:
        self.chosen.emit(self.value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Count(QSpinBox):
    chosen = Signal(object)

    def __init__(self, least: int, most: int, suffix: str = "", step: int = 1) -> None:
        super().__init__(minimum=least, maximum=most, suffix=suffix, singleStep=step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(52)
        self._run = Run()
        self.valueChanged.connect(self._changed)

    def _changed(self, value: int) -> None:
        self.chosen.emit(value)

    def merge_key(self) -> object:
        return self._run.key()

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(min(value, self.maximum()))

    def event(self, event: QEvent) -> bool:
        if is_undo_key(event):
            event.ignore()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._run.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Slider(QSlider):
    chosen = Signal(object)

    def __init__(self, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, most)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._run = Run()
        self.sliderReleased.connect(self._run.end)
        self.valueChanged.connect(self._changed)

    def _changed(self, value: int) -> None:
        self.chosen.emit(value)

    def merge_key(self) -> object:
        return self._run.key(held=self.isSliderDown())

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()
