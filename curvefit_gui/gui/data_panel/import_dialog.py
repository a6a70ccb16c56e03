"""The import panel: the file's own text beside the table, with every guess open to change."""

from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from curvefit_gui.data.read_options import DATE_ORDERS, DECIMAL_MARKS, KINDS, SEPARATORS
from curvefit_gui.data.source import Source
from curvefit_gui.data.wording import counted
from curvefit_gui.gui.data_panel.cells import CellGrid
from curvefit_gui.gui.data_panel.importing import Importing
from curvefit_gui.gui.data_panel.raw_text import RawText
from curvefit_gui.gui.widgets.controls import Choice, Count
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable

ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp437", "cp850", "shift_jis", "gb18030")
GUESSES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        "What stands between the cells of a row.",
        {mark: name for name, mark in SEPARATORS.items()},
    ),
    "decimal": ("Decimal mark", "1.5 or 1,5.", {mark: name for name, mark in DECIMAL_MARKS.items()}),
    "date_order": ("Dates", "Whether 03/04 is in April or in March.", DATE_ORDERS),
    "table": ("Table or sheet", "Which of the file's tables to use.", {}),
}
LAST_FIRST_ROW = 10**9


class ImportDialog(QDialog):
    def __init__(self, importing: Importing, parent: QWidget) -> None:
        super().__init__(parent)
        self._importing = importing
        self.choices = {option: described(Choice(), title, tip) for option, (title, tip, _) in GUESSES.items()}
        self.encoding = described(ExpressionEdit(), "Encoding", "Change it if ° or µ look wrong. Empty is automatic.")
        self.encoding.set_choices([Word("", "", "automatic"), *(Word(name, name, name) for name in ENCODINGS)])
        self.first_row = described(
            Count(0, LAST_FIRST_ROW), "First line", "Where the table begins. Double-clicking a line sets it."
        )
        self.column = described(Choice(), "Column", "The column to describe. Clicking a cell picks it too.")
        self.name = described(ExpressionEdit(), "Column name", "What formulas and exports call it.")
        self.unit = described(ExpressionEdit("none"), "Column unit", "Shown on axes and in exports.")
        self.kind = described(
            Choice({kind: kind for kind in KINDS}), "Column kind", "Only numbers and times can be fitted."
        )
        self.go_to = described(Count(1, 1), "Go to row", "Scroll the table to this row.")
        self.message, self.raw, self.grid = Message(), RawText(), CellGrid(importing.document)
        self.left_out = ResultTable("Left out", "Lines that became no row, and cells that became missing.")
        self.left_out.horizontalHeader().setStretchLastSection(True)
        self._lay_out()
        for option, choice in self.choices.items():
            choice.chosen.connect(partial(self._change, option))
        self.encoding.committed.connect(partial(self._change, "encoding"))
        self.first_row.chosen.connect(partial(self._change, "first_row"))
        self.raw.line_chosen.connect(partial(self._change, "first_row"))
        self.name.committed.connect(partial(self._describe_column, "names"))
        self.unit.committed.connect(partial(self._describe_column, "units"))
        self.kind.chosen.connect(partial(self._describe_column, "kinds"))
        self.column.chosen.connect(self._show_column)
        self.go_to.chosen.connect(self.grid.go_to_row)
        self.grid.clicked.connect(self._pick_clicked_column)
        self.grid.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.grid.cells.refused.connect(self.message.say)
        importing.changed.connect(self._follow)
        self.resize(parent.size().boundedTo(self.screen().availableSize()) * 0.85)

    def _lay_out(self) -> None:
        guesses = QGridLayout()
        fields = [*self.choices.values(), self.first_row, self.encoding]
        for position, field in enumerate(fields):
            guesses.addWidget(TextLabel(field.accessibleName(), "muted"), 0, position)
            guesses.addWidget(field, 1, position)
            guesses.setColumnStretch(position, 1)
        self.tabs, self._table_side = QTabWidget(), QWidget()
        self.tabs.addTab(self.raw, "File")
        self.tabs.addTab(self.left_out, "Left out")
        describing, table_layout = QGridLayout(), QVBoxLayout(self._table_side)
        labelled = {
            "Column": self.column,
            "Name": self.name,
            "Unit": self.unit,
            "Kind": self.kind,
            "Go to row": self.go_to,
        }
        for position, (label, control) in enumerate(labelled.items()):
            describing.addWidget(TextLabel(label, "muted"), 0, position)
            describing.addWidget(control, 1, position)
            describing.setColumnStretch(position, 3 if position < 2 else 2)
        table_layout.setContentsMargins(4, 0, 0, 0)
        table_layout.addWidget(self.grid)
        table_layout.addLayout(describing)
        sides = QSplitter(childrenCollapsible=False)
        sides.addWidget(self.tabs)
        sides.addWidget(self._table_side)
        sides.setSizes([1000, 1000])
        self.summary = TextLabel(tone="muted", wrap=True)
        buttons, footer = QDialogButtonBox(QDialogButtonBox.StandardButton.Close), QHBoxLayout()
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        footer.addWidget(self.summary, 1)
        footer.addWidget(buttons)
        layout = QVBoxLayout(self)
        layout.addLayout(guesses)
        layout.addWidget(self.message)
        layout.addWidget(sides, 1)
        layout.addLayout(footer)

    def show_left_out(self) -> None:
        self.tabs.setCurrentWidget(self.left_out)

    def _change(self, option: str, value: Any) -> None:
        # What was said about the columns of one table does not hold for another's.
        forgotten: dict[str, Any] = {"kinds": {}, "names": {}, "units": {}} if option in ("table", "separator") else {}
        self._importing.change(**{option: value or None}, **forgotten)

    def _describe_column(self, option: str, value: str) -> None:
        self._importing.change(
            **{option: getattr(self._importing.options, option) | {f"col{self.column.value + 1}": value}}
        )

    def _pick_clicked_column(self) -> None:
        self._pick_column(self.grid.currentIndex().column())

    def _pick_column(self, position: int) -> None:
        if position < self.column.count():
            self.column.show_value(position)
            self._show_column()

    def _show_column(self) -> None:
        column = self._importing.document.workspace.table.columns[self.column.value]
        for field, text in ((self.name, column.name), (self.unit, column.unit or "")):
            field.show_value(text)
            field.revert()
        self.kind.show_value(column.kind)

    def _follow(self) -> None:
        importing, document = self._importing, self._importing.document
        if not importing.dialog_is_open:
            return
        table = document.workspace.table if document.is_open and importing.unopened is None else None
        source = table.source if table is not None else None
        self.setWindowTitle(f"Import {source.name if source else getattr(importing.unopened, 'name', 'pasted data')}")
        self.message.say(importing.error)
        self._show_guesses(source)
        self.raw.show_source(source, importing.unopened, importing.options)
        self._table_side.setVisible(table is not None)
        lost = table.left_out if table is not None else ()
        rows = [
            [Cell(str(number), number), Cell(each.reason, tooltip=each.reason), Cell(text)]
            for each in lost
            for number, text in each.lines
        ]
        self.left_out.show_rows(["Line", "Why", "Text"], rows)
        self.tabs.setTabText(1, f"Left out ({sum(each.count for each in lost):,})")
        self.summary.setText("")
        if table is not None:
            size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}."
            self.summary.setText(" ".join([size, *table.notices[:3]]))
            position = min(self.column.value or 0, len(table.columns) - 1)
            self.column.set_choices({at: f"{at + 1}: {column.name}" for at, column in enumerate(table.columns)})
            self._pick_column(position)
            self.go_to.setMaximum(len(table))

    def _show_guesses(self, source: Source | None) -> None:
        asked, is_text = self._importing.options, source is None or source.format == "text"

        def automatic(option: str, labels: dict[Any, str]) -> str:
            used = getattr(source.used, option) if source and getattr(source.asked, option) is None else None
            return "automatic" if used is None else f"{labels.get(used, used)} (automatic)"

        for option, choice in self.choices.items():
            labels = GUESSES[option][2] or {each.key: each.label for each in (source.tables if source else ())}
            value = getattr(asked, option)
            choice.set_choices({None: automatic(option, labels)} | ({value: str(value)} if value else {}) | labels)
            choice.show_value(value)
        self.encoding.setPlaceholderText(automatic("encoding", {}))
        self.encoding.show_value(asked.encoding or "")
        self.first_row.setSpecialValueText(automatic("first_row", {}))
        self.first_row.show_value(asked.first_row or 0)
        for control in (self.encoding, self.choices["separator"]):
            control.setEnabled(is_text)
        for field in (self.first_row, self.choices["decimal"]):
            field.setEnabled(is_text or bool(source and source.format == "workbook"))

    def showEvent(self, event: QShowEvent) -> None:
        self._importing.dialog_is_open = True
        self._importing.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._importing.dialog_is_open = False
        self._importing.dismiss()
