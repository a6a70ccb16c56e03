"""Giving the same term to many inputs at once."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from curvefit_gui import limits
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name
from curvefit_gui.gui.designer.terms import EDITORS
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Choice, Count
from curvefit_gui.gui.widgets.expression_edit import column_words
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described


class ManyInputsDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.document = document
        self.setWindowTitle("Same term for many inputs")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        model = document.model
        self._names = [word.name for word in column_words(document.table) if word.name != model.target]
        self.inputs = described(QListWidget(), "Inputs", "Each ticked column gets a term of its own.")
        for name in self._names:
            item = QListWidgetItem(name, self.inputs)
            item.setCheckState(Qt.CheckState.Checked if name in model.inputs else Qt.CheckState.Unchecked)
        self.every = described(Check("All columns"), "All columns", "Tick or clear every column.")
        self.every.chosen.connect(self._tick_all)
        kinds = {editor: kind.title for kind, editor in EDITORS.items() if editor.size_name}
        self.kind = described(Choice(kinds), "Kind of term", "What each input gets.")
        self.kind.chosen.connect(self._name_size)
        self.term_size = described(Count(1, limits.BASIS_FUNCTIONS), "Size of each term", "Larger is more flexible.")
        self._size_label = TextLabel()
        self.replacing = described(
            Check("Replace the present terms"), "Replace the present terms", "Clear this to add to the model instead."
        )
        self.replacing.setChecked(True)
        self.message = Message()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QFormLayout(self)
        layout.addRow(TextLabel(f"Predict {model.target} from:", wrap=True))
        layout.addRow(self.every)
        layout.addRow(self.inputs)
        layout.addRow("Term", self.kind)
        layout.addRow(self._size_label, self.term_size)
        for widget in (self.replacing, self.message, self.buttons):
            layout.addRow(widget)
        self._name_size()
        self.setMinimumWidth(380)

    def _tick_all(self, ticked: bool) -> None:
        for row in range(self.inputs.count()):
            self.inputs.item(row).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _name_size(self) -> None:
        self._size_label.setText(self.kind.value.size_name)

    def accept(self) -> None:
        try:
            self._apply()
        except Error as error:
            self.message.say(error)
        else:
            super().accept()

    def _apply(self) -> None:
        ticks = (self.inputs.item(row).checkState() == Qt.CheckState.Checked for row in range(len(self._names)))
        chosen = [name for name, ticked in zip(self._names, ticks, strict=True) if ticked]
        if not chosen:
            raise Error("Tick at least one column.")
        self.term_size.interpretText()
        model = self.document.model
        terms = [self.kind.value.new_term(self.document, Name(name), self.term_size.value()) for name in chosen]
        kept = () if self.replacing.isChecked() else model.terms
        self.document.set_model(replace(model, terms=(*kept, *terms)), "Give many inputs a term")
