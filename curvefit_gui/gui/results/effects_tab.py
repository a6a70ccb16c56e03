"""Standardised coefficients with their intervals, drawn on one scale."""

from collections.abc import Callable
from functools import partial
from math import isfinite

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QVBoxLayout

from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.diagnostics.effects import standardised_coefficients
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.estimate_cells import basis_cell, zero_mark
from curvefit_gui.gui.results.tab import WorkingTab, pad
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel
from curvefit_gui.gui.widgets.result_table import Cell, Index, ResultTable
from curvefit_gui.palette import term_colour
from curvefit_gui.rounding import percent, rounded, rounded_to_error

PLOT_COLUMN = 5
INSET = 10


class IntervalPainter(QStyledItemDelegate):
    """A plot that is a table's column scrolls with the names, however many coefficients there are."""

    rows: tuple[Coefficient, ...] = ()
    span = (-1.0, 1.0)

    def set_rows(self, rows: tuple[Coefficient, ...]) -> None:
        ends = [0.0, *(value for row in rows for value in (row.low, row.value, row.high) if isfinite(value))]
        self.rows, self.span = rows, (min(ends), max(ends)) if any(ends) else (-1.0, 1.0)

    def across(self, value: float, cell: QRect) -> float:
        low, high = self.span
        return cell.left() + INSET + (cell.width() - 2 * INSET) * (value - low) / (high - low)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, cell = self.rows[index.row()], option.rect
        colour, middle, zero = QColor(term_colour(row.term_index)), cell.center().y() + 0.5, self.across(0, cell)
        painter.save()
        painter.setPen(QColor(theme.colours.muted))
        painter.drawLine(QPointF(zero, cell.top()), QPointF(zero, cell.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.RoundCap))
        if isfinite(row.low) and isfinite(row.high):
            painter.drawLine(QPointF(self.across(row.low, cell), middle), QPointF(self.across(row.high, cell), middle))
        if isfinite(row.value):
            painter.setBrush(QColor(theme.colours.base) if row.includes_zero else colour)
            painter.drawEllipse(QPointF(self.across(row.value, cell), middle), 3.5, 3.5)
        painter.restore()


class EffectsTab(WorkingTab):
    job, activity = "effects", "Standardising the coefficients"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = ResultTable(
            "Standardised coefficients",
            "How many standard deviations the measured value moves when a basis moves by one of its own. Terms that "
            "resemble each other, such as powers of one input, can be large and cancel.",
        )
        self.intervals = IntervalPainter(self.table)
        self.table.setItemDelegateForColumn(PLOT_COLUMN, self.intervals)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.summary = TextLabel(tone="muted", wrap=True)
        layout = QVBoxLayout(self)
        self.set_content(self.table)
        pad(layout)
        self.stack(layout, self.summary)

    def work(self, question: Fit) -> Callable[[], tuple[float, tuple[Coefficient, ...]]]:
        return partial(_effects, question)

    def draw(self) -> None:
        level, rows = self.result or (0.95, ())
        self.intervals.set_rows(rows)
        low, high = (rounded(end, 2) for end in self.intervals.span)
        headers = ["Basis", "Standardised", f"{percent(level)} low", f"{percent(level)} high", ""]
        self.table.show_rows([*headers, f"from {low} to {high}; the line is 0"], list(map(_cells, rows)), widest=190)
        if rows:
            doubtful = sum(row.includes_zero for row in rows)
            self.summary.setText(f"Intervals that include zero: {doubtful:,} of {len(rows):,}, drawn with open dots.")
        else:
            self.summary.setText("This model has no coefficient that multiplies a basis." if self.result else "")


def _effects(fit: Fit) -> tuple[float, tuple[Coefficient, ...]]:
    return fit.options.level, standardised_coefficients(fit)


def _cells(row: Coefficient) -> list[Cell]:
    return [
        basis_cell(row),
        *(
            Cell(rounded_to_error(value, row.std_error or abs(value) / 100), value)
            for value in (row.value, row.low, row.high)
        ),
        zero_mark(row),
        Cell(""),
    ]
