"""The rows above the terms: which named model is shown, and its left side."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication

from curvefit_gui.errors import Error
from curvefit_gui.expression import parse, spell, spell_name
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Check, Choice
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word
from curvefit_gui.project.workspace import Work

TRANSFORMS = {
    "{}": "as measured",
    "log({})": "growth, decay, power laws",
    "log10({})": "decades",
    "sqrt({})": "counts",
    "1/{}": "reciprocal",
    "1/({} + 273.15)": "thermistors, from °C",
}


class _NameEdit(ExpressionEdit):
    """Any Enter or loss of focus ends a renaming, even one that changed nothing."""

    def commit(self) -> None:
        if self.isVisible():
            super().commit()

    def begin(self) -> None:
        self.show()
        self.setFocus()
        self.selectAll()
        self.setModified(True)


class NamedModels(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.choice = self.control(Choice(), self._switch, "Model", "Which of your models is shown and edited.")
        self.name = self.control(_NameEdit(), self._rename, "Model's name", "Type a name and press Enter.")
        self.name.hide()
        self.name.reverted.connect(self._end_renaming)
        self.rename = self.button("Rename", self.begin_renaming, "Give this model another name.")
        self.rename.setAutoRaise(True)
        self.copy = self.button("Add a model", self.add_copy, "Add a copy of this model, to change and compare.", "add")
        self.delete = self.button("Delete the model", self.delete_current, "Delete this model.", "remove")
        self.add_row(None, self.choice, self.name, self.rename, self.copy, self.delete)

    @property
    def _work(self) -> Work:
        return self.document.workspace.work

    def show_values(self) -> None:
        work = self._work
        self.choice.set_choices({index: named.name for index, named in enumerate(work.models)})
        self.choice.show_value(work.current)
        self.name.show_value(work.named.name)
        self.delete.setEnabled(len(work.models) > 1)

    def add_copy(self) -> None:
        self.document.set_work(self._work.with_copy(), "Add a model")

    def delete_current(self) -> None:
        self.document.set_work(self._work.without_current(), "Delete a model")

    def begin_renaming(self) -> None:
        self.name.begin()
        self.choice.hide()

    def _end_renaming(self) -> None:
        if not self.name.isHidden():
            self.choice.show()
            if QApplication.focusWidget() is self.name:
                self.choice.setFocus()
            self.name.hide()

    def _rename(self, name: str) -> None:
        work = self._work
        if not name:
            raise Error("A model needs a name.")
        if name in {named.name for named in work.models} - {work.named.name}:
            raise Error(f'Another model is called "{name}". Choose a different name.')
        self.document.set_named(replace(work.named, name=name), "Rename a model")

    def _switch(self, index: int) -> None:
        self.document.set_work(replace(self._work, current=index), "Switch models")


class LeftSide(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._offered: tuple[object, str] | None = None
        self.response = self.control(
            ExpressionEdit(),
            self._set_response,
            "Left side",
            "The measured column, or a transform of it that makes the curve simpler. "
            "Plots and predictions stay in the measured units.",
        )
        self.constant = self.control(
            Check("Add a constant"), self._set_constant, "Constant", "Fit an offset as well as the terms."
        )
        self.add_row("Left side", self.response)
        self.add_row("", self.constant)

    def show_values(self) -> None:
        model, table = self.document.model, self.document.table
        if (table, model.target) != self._offered:
            self._offered = table, model.target
            self.response.set_table(table)
            texts = {form.format(spell_name(model.target)): use for form, use in TRANSFORMS.items()}
            self.response.set_choices([Word(text, text, f"{text}  –  {use}") for text, use in texts.items()])
        self.response.show_value(spell(model.response))
        self.constant.show_value(model.constant)

    def _set_response(self, text: str) -> None:
        self.document.set_model(replace(self.document.model, response=parse(text)), "Change the left side")

    def _set_constant(self, constant: bool) -> None:
        self.document.set_model(replace(self.document.model, constant=constant), "Switch the constant")
