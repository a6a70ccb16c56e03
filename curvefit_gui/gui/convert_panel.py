"""The Convert tab: y from x, x from y, slope and area, for typed or pasted values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QPlainTextEdit, QSizePolicy

from curvefit_gui import limits
from curvefit_gui.gui.convert_rows import TOO_MANY, Answer, Mode, Question, answer
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.tab import WorkingTab, button, pad
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel, described
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable

MODES: tuple[Mode, ...] = ("forward", "inverse", "slope", "area")
ENTRY_WIDTH = 140
WIDEST_MODE = 280
EXPLANATIONS = {
    "forward": "Intervals for the curve, and then for one new reading.",
    "inverse": "The interval allows for the noise of one new reading.",
    "slope": "The slope of the fitted curve, with its confidence interval.",
    "area": "The area under the curve, with its confidence interval.",
}


class _Entry(QPlainTextEdit):
    refused = Signal(str)

    def insertFromMimeData(self, source: QMimeData) -> None:
        # Laying out a whole data file here would stall the window.
        text = source.text()
        if text.count("\n") > limits.TYPED_VALUES or len(text) > 100 * limits.TYPED_VALUES:
            self.refused.emit(f"That is more than the {limits.TYPED_VALUES:,} values that fit here. {TOO_MANY}")
        else:
            super().insertFromMimeData(source)


class ConvertPanel(WorkingTab):
    job, activity = "convert", "Converting"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.mode = described(QComboBox(), "What to work out", "Which way to convert, or a slope or an area.")
        self.mode.addItems(["y from x", "x from y", "Slope", "Area"])
        self.entry = described(
            _Entry(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap),
            "Values to convert",
            "Type values, or paste a column from a spreadsheet. Decimal commas and dates are understood.",
        )
        self.entry.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.entry.setFixedWidth(ENTRY_WIDTH)
        self.mode.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.mode.setMinimumWidth(ENTRY_WIDTH)
        self.mode.setMaximumWidth(WIDEST_MODE)
        self.table = ResultTable("Converted values", "Ctrl+C copies the selected rows, or all, with every digit.")
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.explanation = TextLabel(tone="muted")
        self.explanation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.copy = button("Copy", "Copy the selected rows, or all, with every digit.", self._copy)
        self.set_content(self.table)
        layout = QGridLayout(self)
        pad(layout)
        top = QHBoxLayout()
        top.addWidget(self.mode)
        top.addWidget(self.explanation, 1)
        top.addWidget(self.copy)
        layout.addLayout(top, 0, 0, 1, 2)
        layout.addWidget(self.entry, 1, 0, 2, 1)
        layout.addWidget(self.message, 1, 1)
        layout.addWidget(self.content, 2, 1)
        layout.setColumnStretch(1, 1)
        layout.setRowStretch(2, 1)
        for earlier, later in ((self.mode, self.entry), (self.entry, self.table), (self.table, self.copy)):
            self.setTabOrder(earlier, later)
        self.setFocusProxy(self.entry)
        self.mode.currentIndexChanged.connect(self.invalidate)
        self.entry.textChanged.connect(self.invalidate)
        self.entry.refused.connect(self.message.say)
        self._describe()

    @property
    def _mode(self) -> Mode:
        return MODES[self.mode.currentIndex()]

    def question(self) -> Question | None:
        fit = self.document.current_fit
        return None if fit is None else Question(fit, self._mode, self.entry.toPlainText())

    def work(self, question: Question) -> Callable[[], Answer]:
        return partial(answer, question)

    def refresh(self) -> None:
        super().refresh()
        self._describe()

    def _describe(self) -> None:
        fit = self.document.fit
        self.setEnabled(self.document.is_open)
        self.copy.setEnabled(self.is_current and bool(self.result.rows))
        if fit is None or self.document.stale:
            return
        inputs, target = ", ".join(fit.model.inputs) or "x", fit.model.target
        for index, title in enumerate((f"{target} from {inputs}", f"{inputs} from {target}")):
            self.mode.setItemText(index, title)
        prompts = {
            "inverse": f"Type or paste values of {target}",
            "area": f"Type two values of {inputs} on each line: from and to",
        }
        several = f"Type {inputs} on each line" if len(fit.model.inputs) > 1 else f"Type or paste values of {inputs}"
        self.entry.setPlaceholderText(prompts.get(self._mode, several))
        doubt = "This fit did not settle, so do not rely on these numbers. See the Notices tab."
        if not fit.is_sound:
            self.explanation.setText(doubt)
            self.explanation.set_tone("error")
            return
        remarks = _remarks(self.result) if self.result else ""
        self.explanation.setText(remarks or EXPLANATIONS[self._mode])
        self.explanation.set_tone("warning" if remarks else "muted")

    def draw(self) -> None:
        found: Answer = self.result or Answer([], [])
        warning = theme.colours.warning
        rows = [_marked(row, warning) if row[-1].text else row for row in found.rows]
        self.table.show_rows(found.headers, rows, widest=600)
        self._describe()

    def _copy(self) -> None:
        self.table.copy()
        self.document.announced.emit("Copied the converted values.")


def _remarks(found: Answer) -> str:
    """In short, above the table: a remark may be scrolled out of sight, to the right or far below."""
    marked = [row for row in found.rows if row[-1].text and not row[-1].text.startswith("Solution")]
    if not marked:
        return ""
    others = f" (and {len(marked) - 1:,} more with a remark)" * (len(marked) > 1)
    return f"{marked[0][0].text}: {marked[0][-1].text}{others}"


def _marked(row: list[Cell], colour: str) -> list[Cell]:
    """The typed value is marked too, since a narrow tab may scroll its remark out of sight."""
    first, *between, remark = row
    return [replace(first, colour=colour, tooltip=remark.text), *between, replace(remark, colour=colour)]
