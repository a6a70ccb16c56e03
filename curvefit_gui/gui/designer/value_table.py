"""A small editable table that changes in place, and costs the same with five rows or five hundred."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isinf
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QTableView

from curvefit_gui.expression import spell_number
from curvefit_gui.gui.designer.clock import Clock
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.controls import number_text
from curvefit_gui.gui.widgets.labels import tooltip_text

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
VISIBLE_ROWS = 6


@dataclass(frozen=True)
class Field:
    title: str
    kind: Literal["label", "number", "check", "remove"]
    tooltip: str
    blank: str = ""
    """Shown for None or an infinity."""
    digits: int = 7
    dated: bool = False
    """A position, which along a time column is a date."""
    year: bool = True
    """Whether there is room to show a date's year."""


class CellEdit(NamedTuple):
    row: int
    field: Field
    value: Any
    """The typed text, or the state of a check box."""


class Removal(NamedTuple):
    rows: tuple[int, ...]


REMOVE = Field("", "remove", "Remove this row. The Delete key removes the selected rows.")


def _compact(value: float, digits: int) -> str:
    """149400 and 1.494e-5 fit a narrow column, where 1.494e+05 and 1.494e-05 do not."""
    return number_text(float(number_text(value, digits)), max(digits, 7)).replace("e-0", "e-")


class _Cells(QAbstractTableModel):
    edited = Signal(object)

    def __init__(self, fields: Sequence[Field], parent: QTableView) -> None:
        super().__init__(parent)
        self.fields = fields
        self.rows: Sequence[Sequence[Any]] = []
        self.clock: Clock | None = None
        self._cross = icon("remove")

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self.fields[section].title
        if orientation == Qt.Orientation.Horizontal and role == Role.ToolTipRole:
            return tooltip_text(self.fields[section].tooltip)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        extra = {"number": flag.ItemIsEditable, "check": flag.ItemIsUserCheckable}
        return flag.ItemIsEnabled | flag.ItemIsSelectable | extra.get(self.fields[index.column()].kind, flag(0))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.fields[index.column()]
        if field.kind == "remove":
            shown = {Role.DecorationRole: self._cross, Role.AccessibleTextRole: "Remove"}
            return tooltip_text(field.tooltip) if role == Role.ToolTipRole else shown.get(Role(role))
        value = self.rows[index.row()][index.column()]
        if role == Role.ToolTipRole:
            return tooltip_text(value if field.kind == "label" else field.tooltip)
        if field.kind == "check":
            state = Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        if field.kind == "label":
            return value if role == Role.DisplayRole else None
        blank = value is None or isinf(value)
        if field.dated and self.clock and role in (Role.DisplayRole, Role.EditRole):
            date = self.clock.text(value, exact=role == Role.EditRole)
            return date if role == Role.EditRole or field.year else date.partition("-")[2]
        if role == Role.EditRole:
            return "" if blank else spell_number(value)
        if role == Role.DisplayRole:
            return field.blank if blank else _compact(value, field.digits)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        field = self.fields[index.column()]
        if role == Role.CheckStateRole:
            self.edited.emit(CellEdit(index.row(), field, Qt.CheckState(value) == Qt.CheckState.Checked))
        elif value != self.data(index, Role.EditRole):
            self.edited.emit(CellEdit(index.row(), field, value.strip()))
        return True

    def set_rows(self, rows: Sequence[Sequence[Any]]) -> None:
        had, root = len(self.rows), QModelIndex()
        if len(rows) > had:
            self.beginInsertRows(root, had, len(rows) - 1)
        elif len(rows) < had:
            self.beginRemoveRows(root, len(rows), had - 1)
        self.rows = rows
        if len(rows) > had:
            self.endInsertRows()
        elif len(rows) < had:
            self.endRemoveRows()


class ValueTable(QTableView):
    chosen = Signal(object)
    """A `CellEdit` or a `Removal`."""

    def __init__(self, *fields: Field) -> None:
        super().__init__()
        self.cells = _Cells(fields, self)
        self.cells.edited.connect(self.chosen)
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setIconSize(QSize(12, 12))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setEditTriggers(self.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setMinimumSectionSize(0)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 6)
        header.setMinimumSectionSize(0)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for column, field in enumerate(fields):
            narrow = field.kind in ("check", "remove") or not field.year
            header.setSectionResizeMode(column, header.ResizeMode.Fixed if narrow else QHeaderView.ResizeMode.Stretch)
            widest = field.title if field.year else "00-00 00:00"
            header.resizeSection(column, max(self.fontMetrics().horizontalAdvance(widest) + 9, 21))
        self.clicked.connect(self._clicked)
        self.hide()

    def show_rows(self, rows: Sequence[Sequence[Any]], clock: Clock | None = None) -> None:
        if rows == self.cells.rows and clock == self.cells.clock:
            return
        self.cells.clock = clock
        self.cells.set_rows(rows)
        if rows and self.state() != QAbstractItemView.State.EditingState:
            self.cells.dataChanged.emit(self.cells.index(0, 0), self.cells.index(len(rows) - 1, len(rows[0]) - 1))
        else:
            # dataChanged would overwrite what is being typed.
            self.viewport().update()
        body = min(len(rows), VISIBLE_ROWS) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(body + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth())
        self.setVisible(bool(rows))

    def _clicked(self, index: QModelIndex) -> None:
        if self.cells.fields[index.column()].kind == "remove":
            self.clearSelection()
            self.chosen.emit(Removal((index.row(),)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = event.key(), self.currentIndex()
        editing = self.state() == QAbstractItemView.State.EditingState
        kind = self.cells.fields[current.column()].kind if current.isValid() and not editing else None
        if kind and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if REMOVE in self.cells.fields:
                rows = {index.row() for index in self.selectedIndexes()} or {current.row()}
                self.chosen.emit(Removal(tuple(sorted(rows))))
            elif kind == "number":
                self.cells.setData(current, "")
        elif kind == "remove" and key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._clicked(current)
        elif kind == "number" and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(current)
        else:
            super().keyPressEvent(event)
