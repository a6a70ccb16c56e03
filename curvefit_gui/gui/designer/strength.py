"""The strength of a penalty: a slider over many decades, its number, and an automatic choice."""

from collections.abc import Callable
from math import log10
from typing import Literal

from curvefit_gui.fitting.solving.penalties import PenaltyKey
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.widgets.controls import Check, Slider, number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit

Strength = float | Literal["auto"]
STEPS_PER_DECADE = 5
DECADES = 14
STRONGEST_PER_ROW = 2
"""As a power of ten. A penalty competes with a sum over the rows, so the slider's range moves with their number."""


class StrengthRows:
    def __init__(
        self, form: Form, name: str, tooltip: str, apply: Callable[[Strength], None], option: str | None = None
    ) -> None:
        self._document, self._apply = form.document, apply
        self._in_use = 0.0
        self.slider = form.control(Slider(DECADES * STEPS_PER_DECADE), self._slid, name, tooltip)
        self.number = form.control(
            ExpressionEdit("off"), self._typed, f"{name} strength", "The penalty's weight, λ. 0 is off.", option
        )
        self.auto = form.control(
            Check("Automatic"), self._automatic, f"Automatic {name.lower()}", "Let the data choose the strength."
        )
        form.add_row(name, self.slider)
        form.add_row("", self.number, self.auto)

    @property
    def _weakest(self) -> int:
        table = self._document.table
        return round(log10(max(len(table or ()), 1))) + STRONGEST_PER_ROW - DECADES

    def show_value(self, strength: Strength, key: PenaltyKey) -> None:
        fit = self._document.current_fit
        if strength != "auto":
            self._in_use = strength
        elif fit is not None:
            self._in_use = fit.estimate.strengths.get(key, 0.0)
        value = self._in_use
        self.auto.show_value(strength == "auto")
        self.number.setPlaceholderText("auto" if strength == "auto" else "off")
        self.number.show_value(number_text(value or None, 3 if strength == "auto" else 10))
        self.slider.show_value(max(round((log10(value) - self._weakest) * STEPS_PER_DECADE), 1) if value else 0)

    def _slid(self, step: int) -> None:
        self._apply(float(f"{10 ** (self._weakest + step / STEPS_PER_DECADE):.2g}") if step else 0.0)

    def _typed(self, text: str) -> None:
        self._apply("auto" if text.lower() == "auto" else read_number(text or "0", "The strength"))

    def _automatic(self, automatic: bool) -> None:
        # Taking over by hand starts from the strength that was chosen.
        self._apply("auto" if automatic else float(number_text(self._in_use, 3)))
