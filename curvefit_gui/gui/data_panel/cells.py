"""The data as a grid, in which a mistyped cell can be corrected."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from curvefit_gui.data.preparation import Correction
from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.wording import moment_text
from curvefit_gui.errors import Error
from curvefit_gui.expression import spell_number
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import described, tooltip_text
from curvefit_gui.gui.widgets.result_table import NO_PARENT, Index

Role, Flag = Qt.ItemDataRole, Qt.ItemFlag
_READ_ONLY = Flag.ItemIsEnabled | Flag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Flag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SHOWN, _TYPED, _COLOUR, _ALIGNMENT = map(
    int, (Role.DisplayRole, Role.EditRole, Role.ForegroundRole, Role.TextAlignmentRole)
)
MEASURED_COLUMNS = 40


def cell_text(column: Column, row: int, exact: bool = False) -> str:
    value = column.values[row]
    if column.kind == "text":
        return str(value)
    if np.isnan(value):
        return ""
    if column.kind == "time":
        return moment_text(value)
    return spell_number(value) if exact else f"{value:.15g}" if abs(value) > 1e6 else f"{value:.7g}"


class _Cells(QAbstractTableModel):
    refused = Signal(object)

    def __init__(self, document: Document, parent: QTableView) -> None:
        super().__init__(parent)
        self.document, self.table = document, Table(())
        self.corrected: set[tuple[str, int]] = set()
        self.editable = 0
        """How many columns came from the file; the rest are derived."""

    def show_table(self, table: Table) -> bool:
        """Whether its shape or its names differ from the last one's."""
        reshaped = (len(table), [each.label for each in table.columns]) != (
            len(self.table),
            [each.label for each in self.table.columns],
        )
        if reshaped:
            self.beginResetModel()
        corrections = table.preparation.corrections if table.preparation else ()
        self.table, self.corrected = table, {(each.column, each.row) for each in corrections}
        self.editable = len(table.as_read.columns)
        if reshaped:
            self.endResetModel()
        return reshaped

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() < self.editable else _READ_ONLY

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _SHOWN else None
        if role not in (_SHOWN, Role.ToolTipRole) or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Role.ToolTipRole:
            return tooltip_text(f"{column.label}: {column.kind}")
        return f"{column.name}\n{column.unit}" if column.unit else column.name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (_SHOWN, _TYPED, _COLOUR, _ALIGNMENT):
            return None
        column, row = self.table.columns[index.column()], index.row()
        if role == _ALIGNMENT:
            return _RIGHT if column.kind == "number" else None
        if role != _COLOUR:
            return cell_text(column, row, exact=role == _TYPED)
        if (column.name, row) in self.corrected:
            return QColor(theme.colours.accent)
        return None if self.table.included is None or self.table.included[row] else QColor(theme.colours.muted)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column, row, preparation = self.table.columns[index.column()], index.row(), self.document.preparation
        if str(value).strip() == cell_text(column, row, exact=True):
            return False
        others = [each for each in preparation.corrections if (each.column, each.row) != (column.name, row)]
        corrections = (*others, Correction(column.name, row, str(value)))
        try:
            self.document.set_preparation(replace(preparation, corrections=corrections), "Correct a cell")
        except Error as error:
            self.refused.emit(error)
            return False
        self.refused.emit(None)
        return True


class CellGrid(QTableView):
    """`cells.refused` carries the `Error` of a correction that was not taken, or None."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        described(self, "Data", "Double-click a cell to correct it; the file is not changed. Grey rows are not fitted.")
        self.cells = _Cells(document, self)
        self.setModel(self.cells)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        document.table_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        table = self.cells.document.table
        if table is not None and self.cells.show_table(table):
            measure = self.fontMetrics().horizontalAdvance
            measured = {*range(min(len(table), 12)), *range(0, len(table), len(table) // 24 + 1)}
            for position, column in enumerate(table.columns[:MEASURED_COLUMNS]):
                texts = [cell_text(column, row) for row in measured]
                widest = max(min(max(measure(column.name), measure(column.unit or "")), 110), *map(measure, texts), 0)
                self.setColumnWidth(position, min(widest + 12, 220))
        self.viewport().update()

    def go_to_row(self, number: int) -> None:
        index = self.cells.index(number - 1, max(self.currentIndex().column(), 0))
        self.setCurrentIndex(index)
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
