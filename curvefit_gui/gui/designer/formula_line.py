"""The model as one line of text."""

from dataclasses import fields, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QSizePolicy

from curvefit_gui.data.table import Table
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.designer.follower import Follower
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.designer.refining import with_found_positions
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word
from curvefit_gui.model import Model, parse_formula

TERM_EXAMPLES = {
    "poly": "poly(x, 3) or poly(x, powers=[1, 3])",
    "spline": "spline(x, knots=[1, 2]) or spline(x, n=8)",
    "rbf": "rbf(x, centers=[1, 2], width=0.1) or rbf(x, n=5)",
    "fourier": "fourier(x, period=24, harmonics=2)",
    "equation": "equation(a*exp(-x/tau), tau=3)",
}
SHOWN_ELSEWHERE = {"where", "derived", "corrections", "fit_range", *(field.name for field in fields(FitOptions))}
"""Errors about these appear beside their own controls, in the data panel or the model's dock."""


def with_switched_off_terms(typed: Model, earlier: Model) -> Model:
    """The text leaves out terms that are switched off. They keep their places, and so their colours."""
    terms = list(typed.terms)
    for position, term in enumerate(earlier.terms):
        if not term.enabled:
            terms.insert(position, term)
    return replace(typed, terms=tuple(terms))


class FormulaLine(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._offered: Table | None = None
        self._shown: Model | None = None
        self.field = self.control(
            ExpressionEdit("y ~ poly(x, 2)"),
            self._set_formula,
            "Formula",
            "The model as text, such as y ~ poly(x, 2) + sin(x), or y = a*exp(-x/tau) + c.\n"
            "Enter fits it, Escape restores it, and Ctrl+Space lists columns, terms and functions.",
        )
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.field.setFont(font)
        self.setFocusProxy(self.field)
        self.insert = self.button("Insert…", self.field.list_words, "List the columns, terms and functions.")
        self.insert.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.add_row(None, self.field, self.insert)
        self.message = self.message_for(self.field)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        Follower(document, self).due.connect(self.refresh)
        document.opened.connect(self.field.revert)
        self.refresh()

    @property
    def failing_control(self) -> ExpressionEdit | None:
        error = self.document.error
        return self.field if error and error.option not in SHOWN_ELSEWHERE else None

    def refresh(self) -> None:
        self.setEnabled(self.document.is_open)
        super().refresh()

    def show_values(self) -> None:
        table, model = self.document.table, with_found_positions(self.document)
        if table is not self._offered:
            self._offered = table
            self.field.set_table(table, [Word(name, f"{name}(", examples) for name, examples in TERM_EXAMPLES.items()])
        if model != self._shown:
            self._shown = model
            self.field.show_value(model.text)

    def _set_formula(self, text: str) -> None:
        self.document.set_model(with_switched_off_terms(parse_formula(text), self.document.model), "Edit the formula")
