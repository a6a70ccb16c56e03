"""Known σ, relative weights and robust fits."""

from curvefit_gui.data.table import Table
from curvefit_gui.expression import Name, names, spell_name
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import column_or_expression
from curvefit_gui.gui.designer.options.section import OptionForm
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Choice
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word, column_words

LOSSES = {None: "Count in full", "huber": "Weigh less (Huber)", "bisquare": "Reject (bisquare)"}


class WeightsForm(OptionForm):
    title = "Weights and outliers"
    purpose = "Trust some rows more than others, or keep outliers from pulling the curve."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._offered: Table | None = None
        self.sigma = self.control(
            ExpressionEdit("none"),
            self._set_sigma,
            "Known σ",
            "Each row's standard deviation, in the measured units: a column, a number or an expression.",
            "sigma",
        )
        self.weights = self.control(
            ExpressionEdit("equal"),
            self._set_weights,
            "Relative weights",
            "A column or expression proportional to 1/variance. The noise level is still estimated.",
            "weights",
        )
        self.robust = self.control(
            Choice(LOSSES),
            self._set_robust,
            "Outliers",
            "Huber limits the pull of far points. Bisquare ignores the farthest altogether.",
            "robust",
        )
        self.add_row("Known σ", self.sigma)
        self.add_row("Weights", self.weights)
        self.add_row("Outliers", self.robust)

    def summary(self, options: FitOptions) -> list[str]:
        said = {"σ": options.sigma, "weights": options.weights, str(options.robust).title(): options.robust}
        return [words for words, value in said.items() if value]

    def show_values(self) -> None:
        table, options = self.document.table, self.document.options
        assert table is not None
        for field, text in ((self.sigma, options.sigma), (self.weights, options.weights)):
            if table is not self._offered:
                field.set_table(table)
                field.set_choices([Word("", "", field.placeholderText()), *column_words(table)])
            field.show_value(spell_name(text) if text and text in table else text or "")
        self._offered = table
        self.robust.show_value(options.robust)

    def _checked(self, text: str) -> str | None:
        """As the options hold it: a column by its bare name."""
        table = self.document.table
        if not text or table is None:
            return None
        expression = column_or_expression(text, table)
        for name in names(expression):
            table.column(name)
        return expression.name if isinstance(expression, Name) else text

    def _set_sigma(self, text: str) -> None:
        self.change("Change σ", sigma=self._checked(text), **{"weights": None} if text else {})

    def _set_weights(self, text: str) -> None:
        self.change("Change the weights", weights=self._checked(text), **{"sigma": None} if text else {})

    def _set_robust(self, loss: str | None) -> None:
        self.change("Change how outliers count", robust=loss)
