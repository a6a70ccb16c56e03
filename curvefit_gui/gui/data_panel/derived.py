"""Columns computed from others."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from curvefit_gui.data.preparation import DerivedColumn
from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import tool_button
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word, function_word
from curvefit_gui.gui.widgets.labels import Message, described

ROW_WORDS = [
    Word("row", "row", "row  –  the row's number, from 1"),
    function_word("moving_mean", "mean over neighbouring rows: moving_mean(x, 50)"),
    function_word("moving_rms", "RMS over neighbouring rows, an EMG envelope: moving_rms(emg, 200)"),
]
LISTED_AT_ONCE = 4


class DerivedColumns(QWidget):
    """A name that is already listed changes that column; any other adds one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[DerivedColumn, ...] = ()
        self.listed = described(QListWidget(), "New columns", "Click one to change or remove it.")
        self.name = described(QLineEdit(placeholderText="name"), "New column's name", "What formulas will call it.")
        self.unit = described(QLineEdit(placeholderText="unit"), "New column's unit", "Shown on axes and in exports.")
        self.expression = described(
            ExpressionEdit("such as moving_rms(emg, 200)"),
            "New column's expression",
            "Arithmetic on other columns, with row, moving_mean and moving_rms. Ctrl+Space lists them.",
        )
        self.add = tool_button("Add", "Compute the column.", "add")
        self.remove = tool_button("Remove", "Remove the column that is named above.", "remove")
        self.message = Message()
        names, buttons, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        names.addWidget(self.name, 2)
        names.addWidget(self.unit, 1)
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        layout.setContentsMargins(4, 0, 0, 4)
        layout.setSpacing(4)
        layout.addWidget(self.listed)
        layout.addLayout(names)
        layout.addWidget(self.expression)
        layout.addLayout(buttons)
        layout.addWidget(self.message)
        self.listed.currentRowChanged.connect(self._pick)
        self.name.textChanged.connect(self._label_buttons)
        self.expression.committed.connect(self._store_on_enter)
        self.add.clicked.connect(self._store)
        self.remove.clicked.connect(self._remove)

    def follow(self) -> None:
        self.expression.set_table(self._document.table, ROW_WORDS)
        derived = self._document.preparation.derived
        if derived != self._shown:
            self._shown = derived
            self.listed.clear()
            self.listed.addItems([f"{each.name} = {each.expression}" for each in derived])
            self.listed.setFixedHeight(
                self.listed.sizeHintForRow(0) * min(len(derived), LISTED_AT_ONCE) + 6 if derived else 0
            )
        self.listed.setVisible(bool(derived))
        self._label_buttons()

    def _position(self) -> int | None:
        return next((at for at, each in enumerate(self._shown) if each.name == self.name.text().strip()), None)

    def _label_buttons(self) -> None:
        self.add.setText("Add" if self._position() is None else "Change")
        self.remove.setVisible(self._position() is not None)

    def _pick(self, row: int) -> None:
        if 0 <= row < len(self._shown):
            column = self._shown[row]
            self._fill(column.name, column.unit or "", column.expression)

    def _fill(self, name: str, unit: str, expression: str) -> None:
        self.name.setText(name)
        self.unit.setText(unit)
        self.expression.setText(expression)

    def _store_on_enter(self) -> None:
        # The field also commits when it loses the focus, which here only means that the name is still to come.
        if self.expression.hasFocus():
            self._store()

    def _store(self) -> None:
        name = self.name.text().strip() or f"new{len(self._shown) + 1}"
        column = DerivedColumn(name, self.expression.text().strip(), self.unit.text().strip() or None)
        at = self._position()
        at = len(self._shown) if at is None else at
        self._change((*self._shown[:at], column, *self._shown[at + 1 :]), "Compute a column")

    def _remove(self) -> None:
        self._change(tuple(each for at, each in enumerate(self._shown) if at != self._position()), "Remove a column")

    def _change(self, derived: tuple[DerivedColumn, ...], label: str) -> None:
        try:
            self._document.set_preparation(replace(self._document.preparation, derived=derived), label)
        except Error as error:
            self.message.say(error)
        else:
            self.message.say(None)
            self.listed.setCurrentRow(-1)
            self._fill("", "", "")
