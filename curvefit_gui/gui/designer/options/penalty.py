"""The ridge penalty."""

from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.designer.options.section import OptionForm
from curvefit_gui.gui.designer.strength import Strength, StrengthRows
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import number_text


class PenaltyForm(OptionForm):
    title = "Penalty"
    purpose = "Calm a model with many or overlapping terms. A spline's smoothing is with its own settings."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.ridge = StrengthRows(
            self, "Ridge", "Shrink all coefficients but the constant: further right is calmer.", self._set, "ridge"
        )

    def summary(self, options: FitOptions) -> list[str]:
        if options.ridge == "auto":
            return ["automatic ridge"]
        return [f"ridge {number_text(options.ridge, 3)}"] if options.ridge else []

    def show_values(self) -> None:
        self.ridge.show_value(self.document.options.ridge, "ridge")

    def _set(self, strength: Strength) -> None:
        self.change("Change the ridge", ridge=strength)
