"""Offering a column that is named like the measured value's standard deviation as the fit's σ."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from curvefit_gui.data.table import Table
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.document import Document

_ERROR = r"(?:σ|sigma|s[de]|st(?:d|andard)?[ ._]*(?:dev(?:iation)?|err(?:or)?)|std|err(?:or)?|unc(?:ertainty)?|±)\.?"
NAME_WIDTH = 110


def likely_sigmas(table: Table, target: str) -> list[str]:
    """The error of the target by name, such as counts_err, and then a bare sigma. Never one in another unit."""
    if target not in table:
        return []
    units = (None, table.column(target).unit)
    others = [
        each.name for each in table.columns if each.kind == "number" and each.unit in units and each.name != target
    ]
    named = f"(?:{re.escape(target)}|y)"
    patterns = (rf"{named}[ ._]*{_ERROR}|(?:{_ERROR}|[dΔ])[ _(]*{named}\)?", _ERROR)
    return [name for pattern in patterns for name in filter(re.compile(pattern, re.IGNORECASE).fullmatch, others)]


class SigmaOffer(Form):
    """A name is only a hint, so the column is not used until the user says so."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._column: str | None = None
        self._searched: tuple[Table, str] | None = None
        self._likely: list[str] = []
        self.use = self.button(
            "Use the column as σ",
            self._use,
            "This column is named like each row's standard deviation. Use it to weigh the rows and draw error bars.",
        )
        self.use.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.add_row(None, self.use)
        self.hide()

    def show_values(self) -> None:
        table, model, options = self.document.table, self.document.model, self.document.options
        assert table is not None
        if (table, model.target) != self._searched:
            self._searched, self._likely = (table, model.target), likely_sigmas(table, model.target)
        unused = (name for name in self._likely if name not in model.bind(table.names).inputs)
        self._column = None if options.sigma or options.weights else next(unused, None)
        self.setVisible(self._column is not None)
        if self._column is not None:
            name = self.fontMetrics().elidedText(self._column, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
            self.use.setText(f'Use "{name}" as known σ'.replace("&", "&&"))

    def _use(self) -> None:
        self.document.set_options("Change σ", sigma=self._column)
