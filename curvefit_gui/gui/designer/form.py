"""Labelled rows of controls. Each edit is tried, and one that is refused is explained under its row."""

from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtWidgets import QAbstractButton, QGridLayout, QHBoxLayout, QToolButton, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import tool_button
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.gui.widgets.labels import Message, TextLabel, W, described
from curvefit_gui.project.workspace import Work

LABEL_WIDTH = 66


class Form(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.merge: Hashable | None = None
        """The merge key of the control whose edit is being made."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._grid.setColumnMinimumWidth(0, LABEL_WIDTH)
        self._grid.setColumnStretch(1, 1)
        self.controls: list[QWidget] = []
        """In reading order."""
        self.retired = False
        """Set once what the form edited is gone: losing the focus must then not edit whatever took its place."""
        self._handlers: dict[object, Callable[..., None]] = {}
        self._messages: dict[QWidget, Message] = {}
        self._rows: dict[QWidget, list[QWidget]] = {}
        self.option_controls: dict[str, QWidget] = {}
        self._refused: dict[QWidget, tuple[Error, Work | None]] = {}

    def control(self, widget: W, handler: Callable[..., None], name: str, tooltip: str, option: str | None = None) -> W:
        """`handler` gets the control's value, and may raise `Error`. A fit's error about `option` is shown here."""
        self._handlers[widget] = handler
        if option:
            self.option_controls[option] = widget
        if isinstance(widget, ExpressionEdit):
            widget.committed.connect(self._edited)
            widget.reverted.connect(self._reverted)
        elif (chosen := getattr(widget, "chosen", None)) is not None:
            chosen.connect(self._edited)
        elif isinstance(widget, QAbstractButton):
            widget.clicked.connect(self._pressed)
        return described(widget, name, tooltip)

    def button(self, text: str, handler: Callable[[], None], tooltip: str, flat_icon: str | None = None) -> QToolButton:
        return self.control(tool_button(text, tooltip, flat_icon, flat=bool(flat_icon)), handler, text, tooltip)

    def add_row(self, label: str | None, *widgets: QWidget, stretch: QWidget | None = None) -> None:
        """Without a label, the row takes the whole width."""
        row, line, message = self._grid.rowCount(), QHBoxLayout(), Message()
        line.setSpacing(4)
        members = list(widgets)
        self.controls += [widget for widget in widgets if widget in self._handlers]
        for widget in widgets:
            line.addWidget(widget, int(widget is stretch))
            self._messages[widget], self._rows[widget] = message, members
        if label is None:
            self._grid.addLayout(line, row, 0, 1, 2)
        else:
            members.append(TextLabel(label, "muted"))
            self._grid.addWidget(members[-1], row, 0)
            self._grid.addLayout(line, row, 1)
        self._grid.addWidget(message, row + 1, 0, 1, 2)

    def set_row_visible(self, control: QWidget, visible: bool) -> None:
        for widget in self._rows[control]:
            widget.setVisible(visible)

    def message_for(self, control: QWidget) -> Message:
        return self._messages[control]

    def refresh(self) -> None:
        if self.document.is_open and not self.retired:
            self.show_values()
        self._show_errors()

    def show_values(self) -> None:
        """Bring the controls in line with the open document."""

    @property
    def failing_control(self) -> QWidget | None:
        """The control here that the fit's error names."""
        error = self.document.error
        return self.option_controls.get(error.option or "") if error else None

    def _edited(self, value: Any) -> None:
        self._attempt(value)

    def _pressed(self) -> None:
        self._attempt()

    def _attempt(self, *value: Any) -> None:
        control = self.sender()
        assert isinstance(control, QWidget)
        if self.retired or not self.document.is_open:
            return
        self.merge = control.merge_key() if hasattr(control, "merge_key") else None
        self._refused.pop(control, None)
        try:
            self._handlers[control](*value)
        except Error as error:
            self._refused[control] = error.with_traceback(None), self.document.work
        else:
            if isinstance(control, ExpressionEdit):
                control.revert()
        self.refresh()

    def _reverted(self) -> None:
        control = self.sender()
        if isinstance(control, QWidget) and control in self._refused:
            del self._refused[control]
            self._show_errors()

    def _show_errors(self) -> None:
        self._refused = {
            control: (error, work)
            for control, (error, work) in self._refused.items()
            if work is self.document.work or (isinstance(control, ExpressionEdit) and control.has_draft)
        }
        failing = self.failing_control
        errors = {} if failing is None else {self._messages[failing]: self.document.error}
        errors |= {self._messages[control]: error for control, (error, _) in self._refused.items()}
        for message in set(self._messages.values()):
            if message.text() != str(errors.get(message, "")):
                message.say(errors.get(message))
