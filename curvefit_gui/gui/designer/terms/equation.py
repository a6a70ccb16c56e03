"""The editor of an equation: its text, and each parameter's start value and bounds."""

from dataclasses import replace
from math import inf

from curvefit_gui.errors import Error
from curvefit_gui.expression import Call, Expression, Name, names, parse, spell
from curvefit_gui.gui.designer.preset_menu import PresetButton, use_preset
from curvefit_gui.gui.designer.terms.editor import TermEditor
from curvefit_gui.gui.designer.value_table import CellEdit, Field, ValueTable
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.gui.widgets.labels import TextLabel
from curvefit_gui.model import Equation, Parameter, Term
from curvefit_gui.model.presets import Preset
from curvefit_gui.rounding import rounded_to_error

NAME = Field("Name", "label", "A name in the equation that is not a column.")
START = Field("Start", "number", "Where the search begins. Empty finds a start automatically.", "auto", digits=4)
LOW = Field("Min", "number", "The lowest value allowed. Empty sets no limit.", "–", digits=4)
HIGH = Field("Max", "number", "The highest value allowed. Empty sets no limit.", "–", digits=4)
FIXED = Field("Fix", "check", "Keep the parameter at its start value.")


class EquationEditor(TermEditor[Equation]):
    hint = "a*exp(-x/tau), or your own"
    purpose = "Your own nonlinear equation. Names that are not columns are fitted."

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position)
        self.entry = self.control(
            ExpressionEdit(), self._set_expression, "Equation", "Such as a*exp(-t/tau). " + self.purpose
        )
        self.presets = self.control(
            PresetButton(), self._use_preset, "Presets", "Replace this by a ready-made equation."
        )
        self.roles = TextLabel(tone="muted", wrap=True)
        self.parameters = self.control(
            ValueTable(NAME, START, LOW, HIGH, FIXED),
            self._edit_parameter,
            "Parameters",
            "Double-click a cell to give a start value or a limit.",
        )
        self.fitted = TextLabel(wrap=True)
        self.add_row(None, self.entry)
        self.add_row(None, self.roles, self.presets, stretch=self.roles)
        self.add_row(None, self.parameters)
        self.add_row(None, self.fitted)

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        taken = {*(document.table.names if document.table else ())}
        taken |= {
            name for term in document.model.terms if isinstance(term, Equation) for name in names(term.expression)
        }
        suffixes = ("" if number == 1 else str(number) for number in range(1, len(taken) + 2))
        suffix = next(each for each in suffixes if not {f"a{each}", f"tau{each}"} & taken)
        return Equation(Name(f"a{suffix}") * Call("exp", (-argument / Name(f"tau{suffix}"),)))

    @property
    def _bound(self) -> Equation:
        return self.term.bind(self.table.names)

    def show_term(self, term: Equation) -> None:
        bound = self._bound
        self.entry.show_value(spell(term.expression))
        parameters = [each.name for each in bound.parameters]
        self.roles.setText(f"Data: {', '.join(bound.inputs) or 'none'}\nParameters: {', '.join(parameters) or 'none'}")
        self.parameters.show_rows(
            [(each.name, each.value, each.low, each.high, each.fixed) for each in bound.parameters]
        )
        # For the only term, the button under the cards does the same.
        self.presets.setVisible(len(self.document.model.active) > 1)
        self._show_fitted()

    def _show_fitted(self) -> None:
        fit = self.document.fit
        rows = [row for row in fit.coefficients if row.term_index == self.position] if fit else []
        sound = fit is not None and fit.is_sound
        if self.document.stale and not self.document.error:
            self.fitted.set_tone("muted")
            return
        lines = [
            f"{row.basis} = {rounded_to_error(row.value, row.std_error)}"
            + (f" ± {rounded_to_error(row.std_error, row.std_error)}" if row.std_error > 0 else "")
            for row in ([] if self.document.error else rows)
        ]
        if lines and not sound:
            lines.append("The data does not settle these values. Give start values or limits, or simplify.")
        self.fitted.setText("\n".join(lines))
        self.fitted.set_tone("text" if sound else "warning")
        self.fitted.setVisible(bool(lines))

    def _set_expression(self, text: str) -> None:
        expression = parse(text)
        kept = tuple(each for each in self.term.parameters if each.name in names(expression))
        self.put(replace(self.term, expression=expression, parameters=kept), "Change the equation")

    def _use_preset(self, preset: Preset) -> None:
        use_preset(self.document, preset, self.position)

    def _edit_parameter(self, edit: CellEdit) -> None:
        parameters = list(self._bound.parameters)
        parameters[edit.row] = self._changed(parameters[edit.row], edit.field, edit.value)
        described = tuple(each for each in parameters if each != Parameter(each.name))
        self.put(replace(self.term, parameters=described), "Change a parameter")

    def _changed(self, parameter: Parameter, field: Field, value: str | bool) -> Parameter:
        name = parameter.name
        if isinstance(value, bool):
            start = self._found(name) if value and parameter.value is None else parameter.value
            # The formula writes a fixed parameter without limits.
            return Parameter(name, start, fixed=value)
        what = f"The start value of {name}" if field is START else f"A limit of {name}"
        number = None if value in ("", field.blank) else read_number(value, what, infinite=field is not START)
        if field is START:
            return replace(parameter, value=number, fixed=parameter.fixed and number is not None)
        if parameter.fixed:
            raise Error(f"{name} is fixed, so it takes no limits. Clear its Fix box first.")
        if field is LOW:
            return replace(parameter, low=-inf if number is None else number)
        return replace(parameter, high=inf if number is None else number)

    def _found(self, name: str) -> float:
        value = next((each.value for each in self.placed.parameters if each.name == name), None)
        if value is None:
            raise Error(f"Type the value at which to fix {name} under Start first.")
        return value
