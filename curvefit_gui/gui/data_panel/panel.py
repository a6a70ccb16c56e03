"""The data dock."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from curvefit_gui.data.preparation import Preparation
from curvefit_gui.data.table import Table
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.gui.data_panel.cells import CellGrid
from curvefit_gui.gui.data_panel.derived import DerivedColumns
from curvefit_gui.gui.data_panel.importing import Importing
from curvefit_gui.gui.data_panel.problem import OpenProblem
from curvefit_gui.gui.data_panel.row_choice import RowChoice
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Choice, tool_button
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described, embolden, tooltip_text
from curvefit_gui.gui.widgets.section import Section

OWN_OPTIONS = ("where", "derived", "corrections", "fit_range")


class DataPanel(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._document = document
        self._followed: tuple[Table | None, Preparation] | None = None
        self.importing = Importing(document, self)
        self.problem = OpenProblem(self.importing)
        """A banner for the window to place where it shows even with nothing open."""
        self.title, self.count = TextLabel(), TextLabel(tone="muted", wrap=True)
        embolden(self.title)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.left_out, self.message = Message(), Message()
        self.import_button = tool_button("Import…", "See the file beside the table, and change how it is read.")
        self.reload_button = tool_button("Reload", "Read the file again and keep the model (F5).", "reload")
        self.why_button = tool_button("Show lines", "List what was left out of the file, and why.")
        self.sentinel_button = tool_button("Restore codes", "Treat logger codes such as −9999 as real values.")
        self.table_choice = described(Choice(), "Table", "The file holds several tables; the largest is first.")
        self.x_choice = described(Choice(), "X column", "The input, on the horizontal axis.")
        self.y_choice = described(Choice(), "Y column", "The measured column, which the curve describes.")
        self.grid, self.rows, self.derived = CellGrid(document), RowChoice(document), DerivedColumns(document)
        self.grid.setMinimumHeight(110)
        self.grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.rows_section = Section("Rows to fit", self.rows, "A filter, a range of X, and excluded points.")
        self.derived_section = Section("New columns", self.derived, "Compute a column from the others.")
        self._lay_out()
        self.data_actions = [
            self._action("&Import settings and table…", self.importing.show_settings, "Ctrl+I"),
            self._action("&New column…", self._start_column),
            self._action("&Filter rows…", self._start_filter),
            self._action("Restore &excluded points", self.rows.restore_excluded),
        ]
        self.import_button.clicked.connect(self.importing.show_open_file)
        self.reload_button.clicked.connect(self.importing.reload)
        self.why_button.clicked.connect(self.importing.show_left_out)
        self.sentinel_button.clicked.connect(self._toggle_sentinels)
        self.table_choice.chosen.connect(self._choose_table)
        self.x_choice.chosen.connect(self._choose_axes)
        self.y_choice.chosen.connect(self._choose_axes)
        self.grid.cells.refused.connect(self.message.say)
        for signal in (document.edited, document.table_changed, document.view_changed):
            signal.connect(self._follow)
        document.opened.connect(self._show_source)
        document.fit_changed.connect(self._show_fit)

    def _lay_out(self) -> None:
        body = QWidget()
        body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout, self._form = QVBoxLayout(body), QFormLayout()
        layout.setContentsMargins(8, 4, 4, 4)
        layout.setSpacing(5)
        for label, choice in (("Table", self.table_choice), ("X", self.x_choice), ("Y", self.y_choice)):
            self._form.addRow(label, choice)
        for part in (
            self.title,
            self.count,
            (self.import_button, self.reload_button),
            self.left_out,
            (self.why_button, self.sentinel_button),
        ):
            if isinstance(part, tuple):
                line = QHBoxLayout()
                for button in part:
                    line.addWidget(button)
                line.addStretch()
                layout.addLayout(line)
            else:
                layout.addWidget(part)
        layout.addLayout(self._form)
        layout.addWidget(self.message)
        layout.addWidget(self.grid, 1)
        layout.addWidget(self.rows_section)
        layout.addWidget(self.derived_section)
        self.setWidget(body)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 100)

    def _action(self, text: str, run: object, shortcut: str = "") -> QAction:
        action = QAction(text, self, enabled=False)
        action.setShortcut(shortcut)
        action.triggered.connect(run)
        return action

    def _follow(self) -> None:
        document, table = self._document, self._document.table
        if table is None or document.dragging:
            return
        if self._followed is None or self._followed[0] is not table or self._followed[1] != document.preparation:
            self._followed = table, document.preparation
            labels = {column.name: column.label for column in table.columns if column.kind != "text"}
            self.x_choice.set_choices(labels)
            self.y_choice.set_choices(labels)
            self.rows.follow()
            self.derived.follow()
            self._show_fit()
        self.x_choice.show_value(document.view.x)
        self.y_choice.show_value(document.model.target)

    def _show_source(self) -> None:
        table = self._document.workspace.table
        source = table.source
        self.title.setText(source.name if source else "Data")
        self.title.setToolTip(tooltip_text(str(source.path or source.name)) if source else "")
        self.reload_button.setEnabled(bool(source and source.path))
        offered = source.tables if source else ()
        self.table_choice.set_choices({each.key: each.label for each in offered})
        self.table_choice.view().setMinimumWidth(self.table_choice.view().sizeHintForColumn(0) + 24)
        self.table_choice.show_value(source.used.table if source else None)
        self._form.setRowVisible(self.table_choice, len(offered) > 1)
        totals = {
            kind: sum(each.count for each in table.left_out if each.kind == kind)
            for kind in ("lines", "cells", "sentinels")
        }
        wording = {
            "lines": ("line", "left out"),
            "cells": ("cell", "missing"),
            "sentinels": ("logger code", "made missing"),
        }
        said = [f"{counted(count, wording[kind][0])} {wording[kind][1]}" for kind, count in totals.items() if count]
        self.left_out.say("; ".join(said), "warning" if table.notices else "muted")
        self.left_out.setToolTip(tooltip_text("\n".join(table.notices)))
        # A title or a footer is no loss, and the import panel lists it anyway.
        self.why_button.setVisible(bool(said and (table.notices or totals["cells"])))
        keeping = bool(source and source.asked.keep_sentinels)
        self.sentinel_button.setText("Drop codes" if keeping else "Restore codes")
        self.sentinel_button.setVisible(keeping or bool(totals["sentinels"]))
        self.message.say(None)
        for action in self.data_actions:
            action.setEnabled(True)

    def _show_fit(self) -> None:
        document, table = self._document, self._document.table
        if table is None:
            return
        fit, error = document.fit, document.error
        if fit is not None and fit.table is table:
            used = len(fit.rows) + len(fit.test_rows or ())
        else:
            used = len(table) if table.included is None else int(np.count_nonzero(table.included))
        self.count.setText(
            counted(len(table), "row") + (f", {len(table) - used:,} not fitted" if used < len(table) else "")
        )
        self.count.setToolTip(tooltip_text("\n".join(fit.row_notices)) if fit and used < len(table) else "")
        chosen = table.included is not None
        self.rows_section.header.setText(f"Rows to fit: {used:,}" if chosen else "Rows to fit")
        self.message.say(error if error and error.option in OWN_OPTIONS else None)

    def _choose_axes(self) -> None:
        try:
            self._document.set_axes(self.x_choice.value, self.y_choice.value)
        except Error as error:
            self.message.say(error)
        self._follow()

    def _choose_table(self, key: object) -> None:
        self.importing.change_open_file(table=key, kinds={}, names={}, units={})

    def _toggle_sentinels(self) -> None:
        source = self._document.workspace.table.source
        self.importing.change_open_file(keep_sentinels=not (source and source.asked.keep_sentinels))

    def _start_column(self) -> None:
        self._reveal(self.derived_section, self.derived.name)

    def _start_filter(self) -> None:
        self._reveal(self.rows_section, self.rows.filter)

    def _reveal(self, section: Section, field: QWidget) -> None:
        (self.parentWidget() or self).show()
        section.set_expanded(True)
        field.setFocus()
