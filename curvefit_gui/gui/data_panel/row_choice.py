"""Which rows are fitted: a filter, a range, and the points excluded on the plot."""

from dataclasses import replace
from math import inf, isfinite
from typing import Any

import numpy as np
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QWidget

from curvefit_gui.data.corrections import typed_moment
from curvefit_gui.data.preparation import FitRange, excluded_count, range_end_text
from curvefit_gui.data.table import Column
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.gui.data_panel.derived import ROW_WORDS
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import read_number, tool_button
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described


class RowChoice(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.filter = described(
            ExpressionEdit("such as row > 20"),
            "Row filter",
            'Fit only the rows where this holds: hours(t) > 3, or load < 50 and sensor == "A7".',
        )
        self.low = described(
            ExpressionEdit("the start"), "Fit range start", "Fit from this X on. The Range tool drags it."
        )
        self.high = described(ExpressionEdit("the end"), "Fit range end", "Fit up to this X. The Range tool drags it.")
        self.excluded, self.corrected, self.message = TextLabel(), TextLabel(), Message()
        self.restore = tool_button("Restore", "Bring back every point that was excluded on the plot.")
        self.revert = tool_button("Revert", "Put back what the file has in every corrected cell.")
        self._form = QFormLayout(self)
        self._form.setContentsMargins(4, 0, 0, 4)
        self._form.setVerticalSpacing(4)
        for label, field in (("Filter", self.filter), ("From", self.low), ("To", self.high)):
            self._form.addRow(label, field)
        self._counts = [QHBoxLayout(), QHBoxLayout()]
        for line, count, button in zip(
            self._counts, (self.excluded, self.corrected), (self.restore, self.revert), strict=True
        ):
            line.addWidget(count, 1)
            line.addWidget(button)
            self._form.addRow(line)
        self._form.addRow(self.message)
        self.filter.committed.connect(self._set_filter)
        self.low.committed.connect(self._set_range)
        self.high.committed.connect(self._set_range)
        self.restore.clicked.connect(self.restore_excluded)
        self.revert.clicked.connect(self._revert_corrections)

    def follow(self) -> None:
        table, preparation = self._document.table, self._document.preparation
        assert table is not None
        self.filter.set_table(table, ROW_WORDS)
        self.filter.show_value(preparation.where or "")
        span = preparation.fit_range
        column = table.column(span.column) if span and span.column in table else None
        self.low.show_value(range_end_text(column, span.low) if span and column else "")
        self.high.show_value(range_end_text(column, span.high) if span and column else "")
        excluded, corrected = excluded_count(preparation), len(preparation.corrections)
        self.excluded.setText(f"{counted(excluded, 'point')} excluded")
        self.corrected.setText(f"{counted(corrected, 'cell')} corrected")
        for line, count in zip(self._counts, (excluded, corrected), strict=True):
            self._form.setRowVisible(line, bool(count))

    def restore_excluded(self) -> None:
        self._change("Restore points", excluded=b"")

    def _revert_corrections(self) -> None:
        self._change("Revert corrections", corrections=())

    def _set_filter(self, text: str) -> None:
        if self._change("Filter rows", where=text or None):
            self.filter.revert()

    def _set_range(self) -> None:
        table, span = self._document.table, self._document.preparation.fit_range
        assert table is not None
        column = table.column(span.column if span else str(self._document.view.x))
        try:
            low = span.low if span and not self.low.has_draft else _read_bound(column, self.low.text(), -inf)
            high = span.high if span and not self.high.has_draft else _read_bound(column, self.high.text(), inf)
        except Error as error:
            self.message.say(error)
            return
        # An empty end stays open, so that it takes in the new rows of a grown file.
        bounded = FitRange(column.name, min(low, high), max(low, high)) if isfinite(low) or isfinite(high) else None
        if self._change("Set the fit range", fit_range=bounded):
            self.low.revert()
            self.high.revert()

    def _change(self, label: str, **changes: Any) -> bool:
        try:
            self._document.set_preparation(replace(self._document.preparation, **changes), label)
        except Error as error:
            self.message.say(error)
            return False
        self.message.say(None)
        return True


def _read_bound(column: Column, text: str, empty: float) -> float:
    if not text.strip():
        return empty
    if column.origin is None:
        return read_number(text, "An end of the range")
    return float((typed_moment(text.strip(), column.origin) - column.origin) / np.timedelta64(1, "s"))
