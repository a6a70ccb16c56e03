"""The strip in which a coefficient is held at a typed value, or released."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.expression import spell_number
from curvefit_gui.fitting.choosing.sweep import holds_by_key
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.tab import button
from curvefit_gui.gui.widgets.controls import read_number
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described
from curvefit_gui.rounding import rounded_to_error

NAME_WIDTH = 200


def can_hold(fit: Fit, row: Coefficient) -> bool:
    """Not one that the formula itself fixes."""
    return row.key is not None and (not row.held or row.key in holds_by_key(fit))


def set_hold(document: Document, row: Coefficient, value: float | None) -> None:
    """None releases the coefficient."""
    if (fit := document.current_fit) is None or row.key is None:
        return
    holds = {key: held for key, held in holds_by_key(fit).items() if key != row.key}
    if value is None:
        document.set_options("Release a coefficient", hold=holds)
    else:
        document.set_options("Hold a coefficient", hold=holds | {row.key: value})


class HoldEditor(QWidget):
    finished = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._row: Coefficient | None = None
        self.prompt, self.message = TextLabel(), Message()
        self.value = described(QLineEdit(), "Held value", "The rest of the model is fitted around this value.")
        self.value.setMaximumWidth(170)
        self.value.returnPressed.connect(self._hold)
        self.release = button("Release", "Let the data decide this coefficient again.", self._release)
        hold = button("Hold", "Fit again with this value (Enter).", self._hold)
        cancel = button("Cancel", "Leave it as it is (Esc).", self._finish)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.prompt, self.value, hold, self.release, cancel):
            layout.addWidget(widget)
        layout.addWidget(self.message, 100)
        layout.addStretch(1)
        self.hide()

    def edit(self, row: Coefficient) -> None:
        self._row = row
        name = "the constant" if row.term_index is None else row.basis
        self.prompt.setText(f"Hold {self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH)} at")
        self.value.setText(spell_number(row.value) if row.held else rounded_to_error(row.value, row.std_error))
        self.release.setVisible(row.held)
        self.message.say(None)
        self.show()
        self.value.setFocus()
        self.value.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._finish()
        else:
            super().keyPressEvent(event)

    def _hold(self) -> None:
        try:
            value = read_number(self.value.text(), "The held value")
        except Error as error:
            self.message.say(error)
        else:
            self._apply(value)

    def _release(self) -> None:
        self._apply(None)

    def _apply(self, value: float | None) -> None:
        assert self._row is not None
        self._finish()
        set_hold(self.document, self._row, value)

    def _finish(self) -> None:
        self.finished.emit()
        self.hide()
