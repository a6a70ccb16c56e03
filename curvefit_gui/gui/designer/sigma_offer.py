"""Offering a column that is named like the measured value's standard deviation as the fit's σ."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from curvefit_gui.data.table import Table
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.document import Document
from curvefit_gui.model import Model

_ERROR = r"(?:σ|sigma|s[de]|st(?:d|andard)?[ ._]*(?:dev(?:iation)?|err(?:or)?)|std|err(?:or)?|unc(?:ertainty)?|±)\.?"
NAME_WIDTH = 110


def likely_sigma(table: Table, model: Model) -> str | None:
    """The error of the target by name, such as counts_err, or else a bare sigma. Never one in another unit."""
    if model.target not in table:
        return None
    unit, used = table.column(model.target).unit, (model.target, *model.bind(table.names).inputs)
    spare = [
        column.name
        for column in table.columns
        if column.kind == "number" and column.name not in used and column.unit in (None, unit)
    ]
    target = f"(?:{re.escape(model.target)}|y)"
    patterns = (rf"{target}[ ._]*{_ERROR}|(?:{_ERROR}|[dΔ])[ _(]*{target}\)?", _ERROR)
    return next((name for pattern in patterns for name in spare if re.fullmatch(pattern, name, re.IGNORECASE)), None)


class SigmaOffer(Form):
    """A name is only a hint, so the column is not used until the user says so."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._column: str | None = None
        self.use = self.button(
            "Use the column as σ",
            self._use,
            "This column is named like each row's standard deviation. Use it to weigh the rows and draw error bars.",
        )
        self.use.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.add_row(None, self.use)
        self.hide()

    def show_values(self) -> None:
        table, options = self.document.table, self.document.options
        assert table is not None
        self._column = None if options.sigma or options.weights else likely_sigma(table, self.document.model)
        self.setVisible(self._column is not None)
        if self._column is not None:
            name = self.fontMetrics().elidedText(self._column, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
            self.use.setText(f'Use "{name}" as known σ'.replace("&", "&&"))

    def _use(self) -> None:
        self.document.set_options("Change σ", sigma=self._column)
