"""The coefficients, and below them what users read off the terms: peaks, cycles and free knots."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QVBoxLayout

from curvefit_gui.export.cells import Value, tab_separated
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import coefficient_units, quantity_label
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.estimate_cells import coefficient_cells, quantity_grid
from curvefit_gui.gui.results.hold_editor import HoldEditor, can_hold, set_hold
from curvefit_gui.gui.results.tab import ResultTab, button, grey_out, pad
from curvefit_gui.gui.widgets.labels import Message, described
from curvefit_gui.gui.widgets.result_table import ResultTable
from curvefit_gui.rounding import percent

UNIT_COLUMN = 5
QUANTITIES_SHARE = 0.58
"""The most of the tab's height that the peaks and harmonics take."""


class _Quantities(ResultTable):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A cell holds a value and its error, so the tab copies them into columns of their own.
        if event.matches(QKeySequence.StandardKey.Copy):
            event.ignore()
        else:
            super().keyPressEvent(event)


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
        self.quantities = _Quantities("Quantities", "Read off the fitted terms, with their errors carried through.")
        self.intervals = described(
            QCheckBox("Intervals"), "Show intervals", "Show each peak, harmonic or knot as an interval, not ± an error."
        )
        self.intervals.toggled.connect(self._show_quantities)
        self._show_quantities()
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
        tables.addWidget(self.table, 1)
        tables.addWidget(self.editor)
        tables.addWidget(self.quantities)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.quantities.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        for each in (self.copy_button, self.export_button, self.hold_button):
            buttons.addWidget(each)
        buttons.addStretch()
        buttons.addWidget(self.intervals)
        pad(layout)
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
        units = coefficient_units(fit) if fit else []
        chosen = self.table.currentIndex().row()
        self.table.show_rows(
            ["Basis", "Value", "Std. error", f"{level} low", f"{level} high", "Unit", ""],
            list(map(coefficient_cells, fit.coefficients, units)) if fit else [],
            widest=340,
            hidden=() if any(units) else (UNIT_COLUMN,),
        )
        self.table.selectionModel().setCurrentIndex(
            self.table.cells.index(chosen, 0), self.table.selectionModel().SelectionFlag.NoUpdate
        )
        self._show_quantities()

    def _show_quantities(self) -> None:
        headers, rows = quantity_grid(self._shown, self.intervals.isChecked()) if self._shown else ([], [])
        self.quantities.show_rows(headers, rows)
        self.quantities.setVisible(bool(rows))
        self.intervals.setVisible(bool(rows))
        self._fit_quantities()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_quantities()

    def _fit_quantities(self) -> None:
        self.quantities.setMaximumHeight(self.quantities.height_within(round(QUANTITIES_SHARE * self.height())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.table.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self._edit_hold()
        elif self.quantities.hasFocus() and event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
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
        headers = self.table.cells.headers[1:5]
        rows: list[list[Value]] = [["Term", "Basis", *headers]]
        rows += [[row.term, row.basis, row.value, row.std_error, row.low, row.high] for row in fit.coefficients]
        if fit.quantities:
            rows += [[], ["Term", "Quantity", *headers]]
            rows += [
                [row.term, quantity_label(fit, row), row.value, row.std_error, row.low, row.high]
                for row in fit.quantities
            ]
        QGuiApplication.clipboard().setText(tab_separated(rows))
        self.document.announced.emit("Copied the coefficients, with every digit.")


def _doubt(fit: Fit) -> str | None:
    if fit.is_sound:
        return None
    cause = "the data cannot separate some parameters" if fit.converged else "the search did not converge"
    return f"⚠ Do not rely on these values: {cause}. The Notices tab says more."
