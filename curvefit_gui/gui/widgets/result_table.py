"""A read-only table of results that shows rounded numbers and copies exact ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableView

from curvefit_gui.export.cells import tab_separated
from curvefit_gui.gui.widgets.labels import described, tooltip_text

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
NARROWEST_NAMES = 130


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None
    """What is copied instead of the text. A cell that has one is aligned right."""
    colour: str | None = None
    swatch: str | None = None
    tooltip: str | None = None
    in_full: str | None = None
    """What is copied instead of a shortened text."""


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.rows: Sequence[Sequence[Cell]] = ()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headers[section] if shown and section < len(self.headers) else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        reader = _READERS.get(role)
        return reader(self.rows[index.row()][index.column()]) if reader else None


_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_READERS: dict[int, Any] = {
    Qt.ItemDataRole.DisplayRole: lambda cell: cell.text,
    Qt.ItemDataRole.ForegroundRole: lambda cell: cell.colour and QColor(cell.colour),
    Qt.ItemDataRole.DecorationRole: lambda cell: cell.swatch and QColor(cell.swatch),
    Qt.ItemDataRole.ToolTipRole: lambda cell: cell.tooltip and tooltip_text(cell.tooltip),
    Qt.ItemDataRole.TextAlignmentRole: lambda cell: None if cell.number is None else _RIGHT,
}


class ResultTable(QTableView):
    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__()
        described(self, name, tooltip)
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self._names_width = 0

    def show_rows(
        self, headers: Sequence[str], rows: Sequence[Sequence[Cell]], widest: int = 260, hidden: Sequence[int] = ()
    ) -> None:
        scrolled = self.verticalScrollBar().value()
        self.cells.beginResetModel()
        self.cells.headers, self.cells.rows = headers, rows
        self.cells.endResetModel()
        self.verticalScrollBar().setValue(scrolled)
        # Qt's own sizing asks Python for every role of every cell, which takes whole frames.
        measure = self.fontMetrics().horizontalAdvance
        for column, header in enumerate(headers):
            longest = max((row[column] for row in rows), key=lambda cell: len(cell.text), default=Cell(""))
            width = max(measure(longest.text) + (22 if longest.swatch else 0), measure(header)) + 22
            self.setColumnHidden(column, column in hidden)
            self.setColumnWidth(column, min(width, widest))
        self._names_width = self.columnWidth(0)
        self._shrink_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._shrink_names()

    def _shrink_names(self) -> None:
        """Long names in the first column give way before any number is pushed out of sight."""
        header = self.horizontalHeader()
        if self._names_width > NARROWEST_NAMES and not header.stretchLastSection():
            room = self.viewport().width() - (header.length() - self.columnWidth(0))
            self.setColumnWidth(0, min(self._names_width, max(room, NARROWEST_NAMES)))

    def height_within(self, most: int) -> int:
        """The height that shows every row, or else as many whole rows as fit in `most`."""
        row = self.verticalHeader().defaultSectionSize()
        around = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        if self.horizontalHeader().length() > self.viewport().width():
            around += self.horizontalScrollBar().sizeHint().height()
        return around + row * min(len(self.cells.rows), max((most - around) // row, 1))

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def copy(self) -> None:
        """The selected rows, or all, with their headers and every digit, ready for a spreadsheet."""
        rows = [self.cells.rows[row] for row in self.selected_rows()] or self.cells.rows
        values = [[cell.in_full or cell.text if cell.number is None else cell.number for cell in row] for row in rows]
        QGuiApplication.clipboard().setText(tab_separated([list(self.cells.headers), *values]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
