"""Choosing a degree, a number of knots or a penalty by the error on rows that the fit has not seen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isfinite
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QProgressBar, QSizePolicy, QVBoxLayout, QWidget

from curvefit_gui.fitting.choosing.comparison import Score
from curvefit_gui.fitting.choosing.sweep import KINDS, PENALTIES, Setting, Sweep, settings, sweep
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import measured_unit, with_unit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.sweep_plot import SweepPlot, curve_colours
from curvefit_gui.gui.results.tab import MARGIN, WorkingTab, button
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel, described, tooltip_text
from curvefit_gui.rounding import rounded

SIDE_WIDTH = 250


class Question(NamedTuple):
    fit: Fit
    setting: Setting


class SweepTab(WorkingTab):
    job, activity = "sweep", "Sweeping"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._settings: list[Setting] = []
        self.chooser = described(QComboBox(), "Setting to sweep", "The model is refitted at each value of this.")
        self.chooser.activated.connect(self.invalidate)
        self.adopt_button = button(
            "Use the simplest good model",
            "Adopt the simplest model whose validation error is within one standard error of the best.",
            self._adopt_simplest,
        )
        self.verdict = TextLabel(wrap=True)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.progress = described(QProgressBar(textVisible=False), "Progress of the sweep", "Models fitted so far.")
        self.stop_button = button("Cancel", "Stop the sweep.", self._cancel)
        self.plot = SweepPlot()
        self.plot.picked.connect(self._adopt)
        self.plot.pointed.connect(self._describe)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignCenter)
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._lay_out()
        self._show_progress("", -1.0)
        self.adopt_button.setEnabled(False)
        document.jobs.progressed.connect(self._show_progress)

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        controls, running, plot, layout = QVBoxLayout(side), QHBoxLayout(), QVBoxLayout(self.content), QHBoxLayout(self)
        running.addWidget(self.progress, 1)
        running.addWidget(self.stop_button)
        controls.addWidget(self.chooser)
        controls.addLayout(running)
        controls.addWidget(self.message)
        controls.addWidget(self.verdict, 1)
        controls.addWidget(self.adopt_button)
        plot.addWidget(self.plot, 1)
        plot.addWidget(self.legend)
        for box in (controls, plot):
            box.setContentsMargins(0, 0, 0, 0)
            box.setSpacing(MARGIN)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.addWidget(side)
        layout.addWidget(self.content, 1)

    def refresh(self) -> None:
        if (fit := self.document.current_fit) is not None:
            self._offer(settings(fit.asked))
        self.chooser.setEnabled(self.document.fit is not None and bool(self._settings))
        super().refresh()
        if fit is not None and not self._settings:
            self._show(None)
            self.message.say(
                "This model has no degree, knots, centres or harmonics to sweep. Add such a term.", "muted"
            )
        elif self.is_current:
            self.draw()
        self._show_currency()

    def _show_currency(self) -> None:
        self.adopt_button.setEnabled(self._can_adopt_simplest())
        self.verdict.set_tone("text" if self.is_current else "muted")

    def _offer(self, offered: list[Setting]) -> None:
        if offered != self._settings:
            chosen, self._settings = self.chooser.currentText(), offered
            self.chooser.clear()
            self.chooser.addItems([setting.label for setting in offered])
            self.chooser.setCurrentIndex(max(self.chooser.findText(chosen), 0))

    def question(self) -> Question | None:
        """Moving between the swept models asks nothing new, so the plot holds still while they are tried."""
        document = self.document
        if self.is_current and not document.dragging:
            asked = self.result[0]
            same = asked.fit.table is document.table and asked.setting == self._chosen()
            unedited = (asked.fit.asked, asked.fit.options) == (document.model, document.options)
            if same and (unedited or self._in_use() is not None):
                return asked
        fit, setting = document.current_fit, self._chosen()
        return Question(fit, setting) if fit and setting else None

    def _chosen(self) -> Setting | None:
        return self._settings[self.chooser.currentIndex()] if self._settings else None

    def _in_use(self) -> int | None:
        in_use = (self.document.model, self.document.options)
        found = (at for at, each in enumerate(self.result[1].candidates) if (each.model, each.options) == in_use)
        return next(found, None)

    def work(self, question: Question) -> Callable[[], tuple[Question, Sweep]]:
        return partial(_swept, question)

    def draw(self) -> None:
        self._show_progress("", -1.0)
        self._show_currency()
        self._describe(-1)
        if self.result is None:
            self.plot.show_sweep(None, None)
            self.legend.clear()
            return
        (fit, _), found = self.result
        name = "weighted RMSE" if found.comparison.weighted else "RMSE"
        self.plot.show_sweep(found, self._in_use(), with_unit(name, measured_unit(fit)))
        colours = theme.colours
        keys = [("●", colour, name) for name, colour in curve_colours().items() if name != "test" or fit.test_rows]
        keys += [("◯", colours.accent, "best"), ("★", colours.curve, "simplest as good")]
        keys += [("◆" if self._in_use() is None else "┆", colours.text, "in use")]
        self.legend.setText(
            " &nbsp; ".join(f'<font color="{colour}">{mark}</font> {text}' for mark, colour, text in keys)
        )
        self.verdict.setToolTip(tooltip_text(f"Cross-validation {found.comparison.method}."))

    def _describe(self, position: int) -> None:
        if self.result is None:
            self.verdict.clear()
        elif position < 0:
            self.verdict.setText(_verdict(self.result[1]))
        else:
            found = self.result[1]
            self.verdict.setText(f"{_name(found, position)}\n{_errors(found.comparison.scores[position])}")

    def _can_adopt_simplest(self) -> bool:
        return self.is_current and self.result[1].comparison.simplest not in (None, self._in_use())

    def _adopt_simplest(self) -> None:
        self.plot.setFocus()
        self._adopt(self.result[1].comparison.simplest)

    def _adopt(self, position: int) -> None:
        if not self.is_current:
            return
        found = self.result[1]
        if isfinite(found.comparison.scores[position].training):
            chosen, named = found.candidates[position], self.document.workspace.work.named
            adopted = replace(named, model=chosen.model, options=chosen.options)
            self.document.set_named(adopted, f"Adopt {_name(found, position)}")
            self.invalidate()

    def _show_progress(self, activity: str, fraction: float) -> None:
        running = bool(activity) and self.document.jobs.is_running(self.job)
        self.progress.setVisible(running)
        self.stop_button.setVisible(running)
        if activity.startswith(self.activity):
            self.progress.setValue(round(100 * max(fraction, 0)))

    def _cancel(self) -> None:
        self.document.jobs.cancel(self.job)
        self._cancelled(self.job)


def _swept(question: Question) -> tuple[Question, Sweep]:
    return question, sweep(*question)


def _name(found: Sweep, position: int) -> str:
    kind, value = found.setting.kind, found.candidates[position].value
    if kind == "degree" or kind in PENALTIES:
        return f"{KINDS[kind][0].lower()}{KINDS[kind][1:]} {rounded(value, 2)}"
    return f"{value:g} {kind[:-1] if value == 1 else kind}"


def _errors(score: Score) -> str:
    if not isfinite(score.training):
        return "This model could not be fitted."
    validation = rounded(score.validation) if isfinite(score.validation) else "none: too few rows"
    test = f"\nTest: {rounded(score.test)}" if isfinite(score.test) else ""
    return f"Training: {rounded(score.training)}\nValidation: {validation}{test}"


def _verdict(found: Sweep) -> str:
    comparison = found.comparison
    if comparison.best is None or comparison.simplest is None:
        return "None of these models can be validated: each has rows that the others say nothing about."
    lines = [
        f"{title}: {_name(found, at)} ({rounded(comparison.scores[at].validation)})"
        for title, at in (("Simplest as good", comparison.simplest), ("Best", comparison.best))
    ]
    flexible_end = 0 if found.setting.kind in PENALTIES else len(found.candidates) - 1
    if comparison.simplest == flexible_end and len(found.candidates) > 1:
        lines.append("The error still falls at the end: try a more flexible model.")
    return "\n".join([*lines, "Click the plot to adopt a model.", "", f"Validation {comparison.method}."])
