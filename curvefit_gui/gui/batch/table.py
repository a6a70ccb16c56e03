"""A batch's rows as cells, in the order that the user chose."""

from dataclasses import dataclass
from math import isnan

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal

from curvefit_gui.batches.files import natural_order
from curvefit_gui.batches.summary import slots, statistic_names, verdict
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.statistics import IN_MEASURED_UNITS, LABELS
from curvefit_gui.gui.theme import Colours
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable
from curvefit_gui.project.batch_record import BatchRecord, BatchRow
from curvefit_gui.rounding import rounded, rounded_to_error

SHORT_LABELS = {"n": "Rows", "outside_tolerance": "Rows outside", "cv_rmse": "CV RMSE"}
RESULT = 1
"""The column that says pass, fail or what went wrong."""
LEADING = ("max_error", "rmse")
_VERDICTS = {"fitted": "Fitted", "pass": "✓ Pass", "fail": "✗ Fail", "error": "✗ Error: "}


@dataclass(frozen=True, eq=False)
class Sheet:
    headers: list[str]
    cells: list[list[Cell]]


def sheet_of(record: BatchRecord, colours: Colours) -> Sheet:
    """What decides pass or fail comes first, then the coefficients, then the other statistics."""
    rows, recipe = record.rows, record.recipe
    units = {row.output.unit for row in rows if row.output}
    unit = units.pop() if len(units) == 1 else None
    columns = [
        ("Group" if recipe.by else "Column" if recipe.columns else "File", [_name(row) for row in rows]),
        ("Result", [_verdict(row, colours) for row in rows]),
    ]

    def statistic(name: str) -> tuple[str, list[Cell]]:
        header = SHORT_LABELS.get(name, LABELS[name]) + (f" ({unit})" if unit and name in IN_MEASURED_UNITS else "")
        return header, [_number(row.statistics.get(name), 6 if name == "r_squared" else 3) for row in rows]

    names = statistic_names(rows)
    columns += [statistic(name) for name in LEADING if name in names]
    for slot in slots(rows):
        columns.append((slot.name, [_value(entry) for entry in slot.entries]))
        columns.append(("±", [_number(entry.std_error if entry else None, 2, colours.muted) for entry in slot.entries]))
    columns += [statistic(name) for name in names if name not in LEADING]
    columns.append(("Notices", [_notices(row) for row in rows]))
    return Sheet([header for header, _ in columns], [list(row) for row in zip(*(c for _, c in columns), strict=True)])


def _name(row: BatchRow) -> Cell:
    return Cell(row.label, tooltip=str(row.path) if row.path else row.group_filter)


def _verdict(row: BatchRow, colours: Colours) -> Cell:
    colour = colours.error if row.failed else colours.good if row.passed else None
    return Cell(_VERDICTS[verdict(row)] + (row.error or ""), colour=colour, tooltip=row.error)


def _notices(row: BatchRow) -> Cell:
    return Cell(" ".join(row.notices), tooltip="\n".join(row.notices))


def _number(value: float | None, digits: int, colour: str | None = None) -> Cell:
    if value is None:
        return Cell("")
    return Cell(f"{value:,}" if isinstance(value, int) else rounded(value, digits), value, colour)


def _value(entry: Coefficient | None) -> Cell:
    if entry is None:
        return Cell("")
    low, high = (rounded_to_error(end, entry.std_error) for end in (entry.low, entry.high))
    return Cell(rounded_to_error(entry.value, entry.std_error), entry.value, tooltip=f"{entry.basis}: {low} to {high}")


class BatchTable(ResultTable):
    """Its methods and signal count rows as the batch does, whatever the order on the screen."""

    chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__(
            "Batch results",
            "Click a row to open its fit. Select several (Ctrl or Shift) to overlay them. Click a heading to sort.",
        )
        self._sheet = Sheet([], [])
        self._order: list[int] = []
        self._arranging = False
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._arrange)
        header.setStretchLastSection(True)
        self.setHorizontalScrollMode(ResultTable.ScrollMode.ScrollPerPixel)
        self.selectionModel().selectionChanged.connect(self._announce)

    def show_sheet(self, sheet: Sheet, same_rows: bool) -> None:
        self._sheet = sheet
        if not same_rows:
            self._arranging = True
            self.clearSelection()
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._arrange()

    def chosen_rows(self) -> list[int]:
        return [self._order[shown] for shown in self.selected_rows()]

    def _arrange(self) -> None:
        cells, header, chosen = self._sheet.cells, self.horizontalHeader(), set(self.chosen_rows())
        self._order = list(range(len(cells)))
        if 0 <= (column := header.sortIndicatorSection()) < len(self._sheet.headers):
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._order.sort(key=lambda row: _sort_key(cells[row][column]), reverse=descending)
        self._arranging = True
        self.show_rows(self._sheet.headers, [cells[row] for row in self._order])
        self._spread_errors()
        selection = QItemSelection()
        for shown in (shown for shown, row in enumerate(self._order) if row in chosen):
            selection.select(self.cells.index(shown, 0), self.cells.index(shown, len(self._sheet.headers) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not selection.isEmpty():
            self.selectionModel().setCurrentIndex(
                selection.first().topLeft(), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self._arranging = False

    def _spread_errors(self) -> None:
        """A row without numbers has room for its error's whole text."""
        self.clearSpans()
        self.setColumnWidth(RESULT, self.fontMetrics().horizontalAdvance(_VERDICTS["error"]) + 22)
        for shown, cells in enumerate(self.cells.rows):
            if len(cells) > RESULT + 1 and not cells[RESULT + 1].text and cells[RESULT].tooltip:
                self.setSpan(shown, RESULT, 1, len(cells) - RESULT)

    def _announce(self) -> None:
        if not self._arranging:
            self.chosen.emit(self.chosen_rows())


def _sort_key(cell: Cell) -> tuple[bool, float, list[str]]:
    if cell.number is None or isnan(cell.number):
        return True, 0, natural_order(cell.text)
    return False, cell.number, []
