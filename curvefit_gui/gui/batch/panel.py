"""The Batch tab's controls."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from curvefit_gui.batches.browsing import is_outdated
from curvefit_gui.batches.summary import tally, verdict, write_summary
from curvefit_gui.errors import Error
from curvefit_gui.gui.batch import choosing
from curvefit_gui.gui.batch.runner import Order, Runner
from curvefit_gui.gui.batch.table import BatchTable, Sheet, sheet_of
from curvefit_gui.gui.batch.viewer import RowViewer
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.recent import recent_files
from curvefit_gui.gui.results.tab import MARGIN, button, grey_out
from curvefit_gui.gui.saving.questions import ask_where
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.controls import number_text, read_number
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described, tooltip_text
from curvefit_gui.project.batch_record import BatchRecord

INVITATION = (
    "Fit the current model to many files, or to each group or Y column of this one.\n"
    "You get one table of coefficients, with pass or fail against the tolerance."
)
OUTDATED = "The model or its data has changed since this table was made. Run it again."
NONE_FITTED = "Nothing could be fitted. Open one of the files, set its model up, and choose the files again."
NAMED = 3


class BatchPanel(QWidget):
    raise_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.runner, self.viewer = Runner(document, self), RowViewer(document, self)
        self._shown: BatchRecord | None = None
        self._remark = ""
        self.open_action = QAction("&Batch…", self, toolTip="Fit the model to every file in a folder (Ctrl+B).")
        self.open_action.setShortcut("Ctrl+B")
        self.open_action.triggered.connect(self._begin)
        self._build()
        # An edit or a drag's step only starts this.
        self._refresh_timer = QTimer(self, singleShot=True, interval=0)
        self._refresh_timer.timeout.connect(self._refresh)
        document.edited.connect(self._edited)
        document.batch_changed.connect(self._batch_changed)
        document.jobs.progressed.connect(self._show_progress)
        theme.changed.connect(self._fill_table)
        self.runner.changed.connect(self._run_changed)
        self.viewer.remarked.connect(self._say)
        self.table.chosen.connect(self.viewer.show)
        self._refresh()

    def _build(self) -> None:
        self.folder_button = button("Folder…", "Fit every data file in a folder.", self._choose_folder)
        self.files_button = button("Files…", "Fit the files that you choose.", self._choose_files)
        self.split_button = described(
            QPushButton("This file"), "This file", "Fit each group of rows, or each of several Y columns, on its own."
        )
        self.split_menu = QMenu(self)
        self.split_menu.aboutToShow.connect(self._fill_split_menu)
        self.split_button.setMenu(self.split_menu)
        self.tolerance = described(
            QLineEdit(placeholderText="none"),
            "Tolerance",
            "A fit passes if no row is further than this from its curve, in the units of Y.",
        )
        self.tolerance.setFixedWidth(64)
        self.tolerance.editingFinished.connect(self._set_tolerance)
        self.unit, self.status = TextLabel(), TextLabel()
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.run_button = button("Run again", "Fit the same members with the current model.", self._run_or_stop)
        self.export_button = button("Export…", "Save the table as CSV, with every digit.", self._export)
        self.message, self.table = Message(), BatchTable()
        self.invitation = TextLabel(INVITATION, "muted", wrap=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        bar, caption = QHBoxLayout(), TextLabel(" Tolerance ±")
        for widget in (self.folder_button, self.files_button, self.split_button, caption, self.tolerance, self.unit):
            bar.addWidget(widget)
        bar.addWidget(self.status, 1)
        bar.addWidget(self.run_button)
        bar.addWidget(self.export_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(MARGIN)
        layout.addLayout(bar)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.invitation, 1)
        # Below the table, so that no row moves from under the mouse when a click brings a message.
        layout.addWidget(self.message)
        self.table.setMinimumHeight(40)
        self.setMinimumWidth(1)

    # Choosing and running

    def run_files(self, paths: Sequence[Path]) -> None:
        """Fit these files or folders."""
        if paths:
            self.raise_requested.emit()
            self.runner.run(Order(tuple(paths)))

    def _begin(self) -> None:
        self.raise_requested.emit()
        if self._document.batch is None and self.runner.running is None:
            self._choose_folder()

    def _choose_folder(self) -> None:
        self.run_files(choosing.choose_folder(self.window(), self._folder()))

    def _choose_files(self) -> None:
        self.run_files(choosing.choose_files(self.window(), self._folder()))

    def _folder(self) -> Path:
        batch = self._document.batch
        return next((path.parent for path in (*(batch.paths if batch else ()), *recent_files())), Path.home())

    def _spare_columns(self, numbers_only: bool) -> list[str]:
        table = self._document.table
        assert table is not None
        inputs = self._document.model.bind(table.names).inputs
        return [
            each.name
            for each in table.columns
            if each.name not in inputs and (each.kind == "number" or not numbers_only)
        ]

    def _fill_split_menu(self) -> None:
        self.split_menu.clear()
        self.split_menu.addAction("Each of several Y columns…", self._choose_columns)
        self.split_menu.addSeparator()
        for name in self._spare_columns(numbers_only=False):
            if name != self._document.model.target:
                text = f"Each group of {name}".replace("&", "&&")
                self.split_menu.addAction(text, partial(self.runner.run, Order(by=name)))

    def _choose_columns(self) -> None:
        names, batch, options = self._spare_columns(numbers_only=True), self._document.batch, self._document.options
        ticked = (batch and batch.recipe.columns) or set(names) - {options.sigma or options.weights or ""}
        if columns := choosing.choose_columns(self, names, ticked):
            self.runner.run(Order(columns=columns))

    def _run_or_stop(self) -> None:
        if self.runner.running is None:
            self.runner.run_again()
        else:
            self.runner.cancel()

    def _set_tolerance(self) -> None:
        if not (self.tolerance.isModified() and self._document.is_open):
            return
        text = self.tolerance.text().strip()
        try:
            self._document.set_options(
                "Set the tolerance", tolerance=read_number(text, "The tolerance") if text else None
            )
        except Error as error:
            self._say(str(error))
            return
        self.tolerance.setModified(False)
        self._say("")
        self.runner.run_again()

    def _export(self) -> None:
        document, batch = self._document, self._document.batch
        assert batch is not None
        inputs = [document.project_path, *document.workspace.input_files]
        if path := ask_where(self.window(), "Export the batch's table", "CSV", self._folder() / "summary.csv"):
            document.jobs.start(
                f"batch export {path}",
                partial(write_summary, batch, path, inputs),
                lambda _: document.announced.emit(f"Exported {path.name}."),
                lambda error: self._say(str(error)),
                "Exporting",
                apart=True,
            )

    # Showing

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _edited(self) -> None:
        if self.isVisible() and not self._document.dragging:
            self._refresh_timer.start()

    def _say(self, remark: str) -> None:
        self._remark = remark
        self._refresh()

    def _run_changed(self) -> None:
        if self.runner.running is not None or self.runner.problem is not None:
            self._remark = str(self.runner.problem or "")
        self._refresh()

    def _batch_changed(self) -> None:
        batch, before = self._document.batch, self._shown
        if batch is before:
            return
        self._shown, self._remark = batch, ""
        same_rows = bool(batch and before and [row.label for row in batch.rows] == [row.label for row in before.rows])
        self.viewer.forget()
        if not same_rows:
            self.table.show_sheet(Sheet([], []), same_rows=False)
        self._fill_table()
        self._refresh()
        if before is None and batch is not None:
            self.raise_requested.emit()

    def _fill_table(self) -> None:
        self._document.jobs.cancel("batch table")
        if self._shown is not None:
            self._document.jobs.start("batch table", partial(sheet_of, self._shown, theme.colours), self._show_sheet)

    def _show_sheet(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet, same_rows=True)
        if len(chosen := self.table.chosen_rows()) > 1:
            self.viewer.show(chosen)

    def _show_progress(self, activity: str) -> None:
        if self.runner.running is not None and activity:
            self.status.setText(f"{activity}…")

    def _refresh(self) -> None:
        document, batch, running = self._document, self._document.batch, self.runner.running is not None
        self.split_button.setEnabled(document.is_open)
        self.tolerance.setEnabled(document.is_open)
        self.run_button.setText("Stop" if running else "Run again")
        self.run_button.setAccessibleName(self.run_button.text())
        self.run_button.setEnabled(running or batch is not None)
        self.export_button.setEnabled(batch is not None)
        self.table.setVisible(batch is not None)
        self.invitation.setVisible(batch is None)
        status = "Fitting…" if running else tally(batch.rows) if batch else ""
        self.status.setText(status)
        self.status.setToolTip(status and tooltip_text(status))
        if document.table is None or not self.isVisible():
            return
        if not self.tolerance.isModified():
            self.tolerance.setText(number_text(document.options.tolerance))
        target = document.model.target
        self.unit.setText((target in document.table and document.table.column(target).unit) or "")
        outdated = batch is not None and not running and is_outdated(document.workspace)
        grey_out(self.table, outdated or running)
        if self._remark:
            self.message.say(self._remark)
        elif outdated:
            self.message.say(OUTDATED, "warning")
        elif batch and not running and not any(row.output for row in batch.rows):
            self.message.say(f"{batch.rows[0].label}: {batch.rows[0].error} {NONE_FITTED if batch.paths else ''}")
        else:
            self.message.say(_trouble(batch) if batch and not running else None, "muted")


def _trouble(batch: BatchRecord) -> str:
    """Names the members that need a look, which may lie far down the table."""
    sentences = []
    for kind, title in (("error", "No result"), ("fail", "Outside the tolerance")):
        if labels := [row.label for row in batch.rows if verdict(row) == kind]:
            more = f" and {len(labels) - NAMED:,} more" if len(labels) > NAMED else ""
            sentences.append(f"{title}: {', '.join(labels[:NAMED])}{more}.")
    return " ".join(sentences)
