"""The coefficients, and beside them what users read off the terms: peaks, cycles and free knots."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QSplitter, QToolButton, QVBoxLayout

from curvefit_gui.export.cells import Value, tab_separated
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.hold_editor import HoldEditor, can_hold, set_hold
from curvefit_gui.gui.results.tab import MARGIN, ResultTab, button, grey_out
from curvefit_gui.gui.results.units import quantity_unit, with_unit
from curvefit_gui.gui.widgets.labels import Message
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable
from curvefit_gui.palette import term_colour
from curvefit_gui.rounding import UNDEFINED, percent, rounded, rounded_to_error

WIDE = 1100


class CoefficientsTab(ResultTab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._shown: Fit | None = None
        self.warning = Message()
        self.table = ResultTable(
            "Coefficients", "The curve is the sum of value × basis. Double-click a row to hold it."
        )
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.table.doubleClicked.connect(self._edit_hold)
        self.quantities = ResultTable("Quantities", "Read off the fitted terms, with their errors carried through.")
        self.quantities.hide()
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.table)
        self.splitter.addWidget(self.quantities)
        self.editor = HoldEditor(document)
        self.editor.finished.connect(self.table.setFocus)
        self.copy_button = button("Copy", "Copy every row with all its digits, ready for a spreadsheet.", self._copy)
        self.hold_button = button("Hold…", "Hold the chosen coefficient at a value, or release it.", self._edit_hold)
        self.export_button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.export_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.export_button.setAccessibleName("Export the coefficients")
        self.export_button.hide()

        tables, buttons, layout = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        tables.addWidget(self.warning)
        tables.addWidget(self.splitter, 1)
        tables.addWidget(self.editor)
        for each in (self.copy_button, self.export_button, self.hold_button):
            buttons.addWidget(each)
        buttons.addStretch()
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(MARGIN)
        layout.addLayout(tables, 1)
        layout.addLayout(buttons)

    def set_export_action(self, action: QAction) -> None:
        action.setIconText("Export…")
        self.export_button.setDefaultAction(action)
        self.export_button.setMinimumHeight(self.copy_button.sizeHint().height())
        self.export_button.show()

    def refresh(self) -> None:
        fit, current = self.document.fit, self.document.current_fit is not None
        if fit is not self._shown:
            self._shown = fit
            self._show_fit(fit)
        self.editor.hide()
        for table in (self.table, self.quantities):
            grey_out(table, not current)
        self.copy_button.setEnabled(current)
        self.hold_button.setEnabled(current)
        self.warning.say(fit and _doubt(fit))

    def _show_fit(self, fit: Fit | None) -> None:
        level = percent(fit.options.level if fit else 0.95)
        headers = ["Value", "Std. error", f"{level} low", f"{level} high", ""]
        quantities = (
            [_cells(row, with_unit(row.basis, quantity_unit(fit, row))) for row in fit.quantities] if fit else []
        )
        chosen = self.table.currentIndex().row()
        self.table.show_rows(
            ["Basis", *headers],
            [_cells(row, row.basis) for row in fit.coefficients] if fit else [],
            widest=110 if quantities else 340,
        )
        self.table.selectionModel().setCurrentIndex(
            self.table.cells.index(chosen, 0), self.table.selectionModel().SelectionFlag.NoUpdate
        )
        self.quantities.show_rows(["Quantity", *headers[:-1]], [row[:-1] for row in quantities])
        if quantities and self.quantities.isHidden():
            self.quantities.show()
            self.splitter.setSizes([550, 450] if self.width() < WIDE else [500, 500])
        self.quantities.setVisible(bool(quantities))
        self._fit_quantities()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_quantities()

    def _fit_quantities(self) -> None:
        """In a narrow window their intervals are left to the tooltips and to Copy."""
        for column in (3, 4):
            self.quantities.setColumnHidden(column, self.width() < WIDE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.table.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self._edit_hold()
        else:
            super().keyPressEvent(event)

    def _edit_hold(self) -> None:
        if (fit := self.document.current_fit) is None:
            return
        position = max(self.table.currentIndex().row(), 0)
        self.table.selectRow(position)
        if can_hold(fit, row := fit.coefficients[position]):
            self.warning.say(_doubt(fit))
            self.editor.edit(row)
        else:
            self.editor.hide()
            cause = "the model fixes it already" if row.held else "its term is written in shifted powers"
            self.warning.say(f"This coefficient cannot be held: {cause}.", "warning")

    def _show_menu(self, position: QPoint) -> None:
        if not self.document.is_open:
            return
        menu, fit = QMenu(self), self.document.current_fit
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if fit is not None:
            row = fit.coefficients[max(self.table.currentIndex().row(), 0)]
            if can_hold(fit, row):
                menu.addAction("&Hold at a value…", self._edit_hold)
                menu.addAction("Hold at &zero", partial(set_hold, self.document, row, 0.0))
                menu.addAction("&Release", partial(set_hold, self.document, row, None)).setEnabled(row.held)
            menu.addAction("&Copy", self.table.copy)
        menu.addAction("Release &all", self._release_all).setEnabled(bool(self.document.options.hold))
        menu.popup(self.table.viewport().mapToGlobal(position))

    def _release_all(self) -> None:
        self.document.set_options("Release all coefficients", hold=())

    def _copy(self) -> None:
        if (fit := self.document.current_fit) is None:
            return
        rows: list[list[Value]] = []
        for table, found in ((self.table, fit.coefficients), (self.quantities, fit.quantities)):
            if found:
                rows += [[]] * bool(rows) + [["Term", *table.cells.headers[:5]]]
                rows += [
                    [row.term, cells[0].text, row.value, row.std_error, row.low, row.high]
                    for row, cells in zip(found, table.cells.rows, strict=True)
                ]
        QGuiApplication.clipboard().setText(tab_separated(rows))
        self.document.announced.emit("Copied the coefficients, with every digit.")


def _doubt(fit: Fit) -> str | None:
    if fit.is_sound:
        return None
    cause = "the data cannot separate some parameters" if fit.converged else "the search did not converge"
    return f"⚠ Do not rely on these values: {cause}. The Notices tab says more."


def zero_mark(row: Coefficient) -> Cell:
    meaning = "The interval includes zero: the data does not show that this is needed."
    return Cell("○ includes 0", tooltip=meaning) if row.includes_zero else Cell("")


def _cells(row: Coefficient, name: str) -> list[Cell]:
    numbers = (row.std_error, row.low, row.high)
    texts = [rounded_to_error(number, row.std_error) for number in numbers]
    value = rounded(row.value, 7) if row.held else rounded_to_error(row.value, row.std_error)
    if row.held:
        texts, mark = [UNDEFINED] * 3, Cell("held", tooltip="Set by you, not fitted.")
    else:
        mark = zero_mark(row)
    return [
        Cell(name, swatch=term_colour(row.term_index), tooltip=f"{name}\nTerm: {row.term}"),
        Cell(value, row.value, tooltip=repr(row.value) + ("" if row.held else f"\nInterval: {texts[1]} to {texts[2]}")),
        *(Cell(text, number) for text, number in zip(texts, numbers, strict=True)),
        mark,
    ]
