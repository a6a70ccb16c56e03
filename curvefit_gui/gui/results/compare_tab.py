"""The named models side by side, with the simplest good one marked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isfinite, nan
from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, QModelIndex
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout

from curvefit_gui.errors import Error
from curvefit_gui.fitting.choosing.comparison import Comparison, compare
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import measured_unit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.model_fits import ModelFits
from curvefit_gui.gui.results.statistics_tab import statistic_text
from curvefit_gui.gui.results.tab import WorkingTab, button, pad
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel, described
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable
from curvefit_gui.model import Rbf, Spline
from curvefit_gui.project.workspace import NamedModel

COLUMNS = {
    "parameters": "Parameters",
    "training": "RMSE",
    "validation": "Validation",
    "test": "Test",
    "max_error": "Largest error",
    "aic": "AIC",
    "bic": "BIC",
}


class Question(NamedTuple):
    models: tuple[NamedModel, ...]
    outcomes: tuple[Fit | Error, ...]
    target: str


class Answer(NamedTuple):
    question: Question
    compared: list[int]
    """The position among the models of each of the comparison's fits."""
    comparison: Comparison | None
    numbers: list[dict[str, float]]
    """For each compared fit, by the keys of `COLUMNS`."""
    remark: str


class CompareTab(WorkingTab):
    job, activity = "compare", "Comparing the models"

    def __init__(self, document: Document, fits: ModelFits) -> None:
        super().__init__(document)
        self.fits, self._drawing = fits, False
        self.table = ResultTable("Models", "Click a model to work on it. The lower the validation error, the better.")
        self.table.setSelectionMode(ResultTable.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.keep_button = button("Keep a copy", "Keep this model as it is now, to compare with later.", self._keep)
        self.remove_button = button("Remove", "Remove the chosen model. Undo brings it back.", self._remove)
        self.overlay = described(QCheckBox("Overlay"), "Overlay the models", "Draw the other models on the canvas too.")
        self.overlay.clicked.connect(self._set_overlay)
        self.remark = TextLabel(tone="muted", wrap=True)
        left, buttons, layout = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        self.set_content(self.table)
        self.stack(left, self.remark)
        for control in (self.keep_button, self.remove_button, self.overlay):
            buttons.addWidget(control)
        buttons.addStretch()
        pad(layout)
        layout.addLayout(left, 1)
        layout.addLayout(buttons)
        fits.changed.connect(self.invalidate)
        document.view_changed.connect(self._show_overlay)
        self._show_overlay()

    def question(self) -> Question | None:
        work, outcomes = self.document.work, self.fits.outcomes()
        return Question(work.models, outcomes, work.named.model.target) if work and outcomes else None

    def work(self, question: Question) -> Callable[[], Answer]:
        return partial(_answer, question)

    def refresh(self) -> None:
        work = self.document.work
        self.keep_button.setEnabled(work is not None)
        for control in (self.remove_button, self.overlay):
            control.setEnabled(work is not None and len(work.models) > 1)
        super().refresh()
        self._select_current()

    def draw(self) -> None:
        answer: Answer | None = self.result
        keys = [key for key in COLUMNS if key != "test" or (answer and any(isfinite(n[key]) for n in answer.numbers))]
        rows = [_cells(answer, at, keys) for at in range(len(answer.question.models))] if answer else []
        self._drawing = True
        self.table.show_rows(["Model", "Verdict", *(COLUMNS[key] for key in keys), "Formula"], rows, widest=170)
        self.table.setColumnWidth(len(keys) + 2, 70)
        self._drawing = False
        self.remark.setText(answer.remark if answer else "")
        self._select_current()

    def _select_current(self) -> None:
        if (work := self.document.work) is not None:
            self._drawing = True
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
            self.table.selectionModel().setCurrentIndex(self.table.cells.index(work.current, 0), flags)
            self._drawing = False

    def _choose(self, index: QModelIndex) -> None:
        work = self.document.work
        if self._drawing or work is None or self.result is None or not index.isValid():
            return
        names, name = [named.name for named in work.models], self.result.question.models[index.row()].name
        if name in names:
            self.document.set_work(replace(work, current=names.index(name)), f"Switch to {name}")

    def _keep(self) -> None:
        work = self.document.workspace.work
        copied = work.with_copy()
        self.document.set_work(copied, "Keep a copy of the model")
        self.document.announced.emit(f"Kept {work.named.name}. Your edits now go to {copied.named.name}.")

    def _remove(self) -> None:
        work = self.document.workspace.work
        self.document.set_work(work.without_current(), f"Remove {work.named.name}")

    def _set_overlay(self, shown: bool) -> None:
        self.document.set_view(overlay_models=shown)

    def _show_overlay(self) -> None:
        self.overlay.setChecked(self.document.view.overlay_models)


def _answer(question: Question) -> Answer:
    fits = {
        at: fit
        for at, fit in enumerate(question.outcomes)
        if isinstance(fit, Fit) and fit.model.target == question.target
    }
    try:
        comparison = compare(list(fits.values())) if fits else None
    except Error as error:
        return Answer(question, [], None, [], str(error))
    if comparison is None:
        return Answer(question, [], None, [], "")
    numbers = [
        {key: fit.statistics.get(key, getattr(score, key, nan)) for key in COLUMNS}
        for fit, score in zip(fits.values(), comparison.scores, strict=True)
    ]
    unit = measured_unit(next(iter(fits.values())))
    remark = f"Errors are in {unit}. " * bool(unit) + f"Validation {comparison.method}."
    if comparison.weighted:
        remark += " RMSE, validation and test errors are weighted as the fits are."
    splits = {(len(fit.rows), fit.options.test_fraction, fit.test_rows and fit.options.split) for fit in fits.values()}
    if len(splits) > 1:
        remark += " The models use different rows: only RMSE and validation, taken on shared rows, can be compared."
    if any(isinstance(term, Spline | Rbf) and not term.free for fit in fits.values() for term in fit.model.active):
        remark += " Knots and centres count as given, which flatters those tuned to these rows."
    if len(question.models) == 1:
        remark = "Keep a copy of this model, then change it, to compare the two."
    return Answer(question, list(fits), comparison, numbers, remark)


def _cells(answer: Answer, position: int, keys: list[str]) -> list[Cell]:
    named, outcome = answer.question.models[position], answer.question.outcomes[position]
    numbers = [Cell("")] * len(keys)
    if isinstance(outcome, Error):
        verdict = Cell("not fitted", colour=theme.colours.error, tooltip=str(outcome))
    elif answer.comparison is None or position not in answer.compared:
        verdict = Cell("not comparable", colour=theme.colours.muted, tooltip="It fits another column, or other rows.")
    else:
        at = answer.compared.index(position)
        verdict = _verdict(answer.comparison, at) if outcome.is_sound else _unsound()
        numbers = [Cell(statistic_text(key, answer.numbers[at][key]), answer.numbers[at][key]) for key in keys]
    formula = named.model.text
    return [Cell(named.name, tooltip=formula), verdict, *numbers, Cell(formula, tooltip=formula)]


def _unsound() -> Cell:
    return Cell("⚠ unreliable", colour=theme.colours.warning, tooltip="Its search failed. Its notices say why.")


def _verdict(comparison: Comparison, at: int) -> Cell:
    if not isfinite(comparison.scores[at].validation):
        return Cell("not validated", tooltip="Without some of its rows, the others say nothing about the curve there.")
    if len(comparison.scores) == 1:
        return Cell("")
    if at == comparison.simplest:
        text = "★ best" if at == comparison.best else "★ simplest as good"
        return Cell(text, colour=theme.colours.good, tooltip="The simplest model that predicts as well as any here.")
    if at == comparison.best:
        return Cell("lowest error", tooltip="A simpler model is within one standard error of it.")
    if at in comparison.as_good:
        return Cell("as good", tooltip="Its validation error is within one standard error of the lowest.")
    return Cell("worse", colour=theme.colours.muted, tooltip="Over one standard error above the lowest.")
