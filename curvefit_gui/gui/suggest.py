"""Suggest: knots by validated error, or the smallest model within a tolerance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from curvefit_gui.data.preparation import prepare
from curvefit_gui.errors import Error
from curvefit_gui.fitting.choosing.suggest import Suggestion, smallest_model, suggest_knots
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.controls import number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.gui.widgets.labels import Message, TextLabel, Tone, described, tooltip_text
from curvefit_gui.model import Rbf, Spline
from curvefit_gui.project import editing
from curvefit_gui.project.workspace import NamedModel, Work

JOB = "suggest"
UNIT_WIDTH = 44
KNOTS_NAME, SMALLEST_NAME = "Suggested knots", "Smallest model"


class SuggestBox(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._about: Work | None = None
        """The work that the running search, or the sentence, belongs to."""
        self.knots_action = self._action(
            "Suggest &knots", "Choose how many knots to use, and where, by the error on held-out rows.", self.find_knots
        )
        self.knots_action.setIcon(icon("suggest"))
        self.smallest_action = self._action(
            "Find &smallest model",
            "Find the polynomial or spline with the fewest coefficients that keeps every row within the tolerance.",
            self.find_smallest,
        )
        self.smallest_action.setIconText("Find smallest")
        self.menu_actions = (self.knots_action, self.smallest_action)
        self.knots_button = self._button(self.knots_action)
        self.as_new = described(
            QCheckBox("As new model"),
            "Add the suggestion as a new model",
            "Keep the present model and add the suggestion beside it, so that the Compare tab can weigh the two.",
        )
        self.as_new.clicked.connect(self._keep_choice)
        self._as_new_chosen = False
        self.tolerance = described(
            ExpressionEdit("tolerance"),
            "Tolerance",
            "The largest error that you can accept, in the measured units. The residual plot shows pass or fail.",
        )
        self.tolerance.setMinimumWidth(48)
        self.tolerance.committed.connect(self._set_tolerance)
        self.unit, self.outcome = TextLabel(tone="muted"), Message()
        self.smallest_button = self._button(self.smallest_action)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widgets in (
            (self.knots_button, self.as_new),
            (TextLabel("±"), self.tolerance, self.unit, self.smallest_button),
        ):
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget, stretch=int(widget in (self.knots_button, self.tolerance)))
            layout.addLayout(row)
        layout.addWidget(self.outcome)
        document.edited.connect(self._follow)
        document.table_changed.connect(self._follow)
        document.opened.connect(self._forget)
        document.jobs.cancelled.connect(self._cancelled)
        self._follow()

    def _action(self, text: str, tooltip: str, slot: Callable[[], None]) -> QAction:
        action = QAction(text, self, toolTip=tooltip_text(tooltip), statusTip=tooltip)
        action.triggered.connect(slot)
        return action

    def _button(self, action: QAction) -> QToolButton:
        button = described(QToolButton(), action.text().replace("&", ""), action.statusTip())
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return button

    def _follow(self) -> None:
        document = self.document
        if self._about is not None and self._about is not document.work:
            self._forget()
        if document.dragging:
            return
        for control in (self, *self.menu_actions):
            control.setEnabled(document.is_open)
        if document.work is None or document.table is None:
            return
        if not self._as_new_chosen:
            self.as_new.setChecked(_has_own_positions(document.work.named))
        tolerance, target = document.options.tolerance, document.model.target
        self.tolerance.show_value(number_text(tolerance))
        unit = (document.table.column(target).unit if target in document.table else None) or ""
        self.unit.setText(self.fontMetrics().elidedText(unit, Qt.TextElideMode.ElideRight, UNIT_WIDTH))

    def _keep_choice(self) -> None:
        self._as_new_chosen = True

    def _forget(self) -> None:
        self._about = None
        self.document.jobs.cancel(JOB)
        self.outcome.say(None)

    def _say(self, text: object, tone: Tone = "error") -> None:
        self._about = self.document.work
        self.outcome.say(text, tone)

    def _set_tolerance(self, text: str) -> None:
        try:
            tolerance = read_number(text, "The tolerance") if text else None
            self.document.set_options("Change the tolerance", tolerance=tolerance)
        except Error as error:
            self._say(error)
        else:
            self.tolerance.revert()

    def find_knots(self) -> None:
        self._start(partial(suggest_knots, along=self.document.view.x), "Suggest knots", KNOTS_NAME)

    def find_smallest(self) -> None:
        self.tolerance.commit()
        if self.tolerance.has_draft:
            return
        if tolerance := self.document.options.tolerance:
            search = partial(smallest_model, tolerance=tolerance, along=self.document.view.x)
            self._start(search, "Find the smallest model", SMALLEST_NAME)
        else:
            self._say("Type the largest error that you can accept, then choose Find smallest.", "warning")
            self.tolerance.setFocus()

    def _start(self, search: Callable[[Fit], Suggestion], label: str, name: str) -> None:
        document = self.document
        fit, table, work = document.current_fit, document.table, document.workspace.work
        assert table is not None

        def run() -> Suggestion:
            return search(fit or fit_model(prepare(table, work.preparation), work.named.model, work.named.options))

        self._say("Searching…", "muted")
        document.jobs.start(JOB, run, partial(self._land, label, name), self._say, "Searching for a model")

    def _land(self, label: str, name: str, suggestion: Suggestion) -> None:
        document, work, sentence = self.document, self.document.workspace.work, suggestion.sentence
        if suggestion.model is None:
            self._say(sentence, "warning")
            return
        if suggestion.model != work.named.model:
            if self.as_new.isChecked():
                taken = {named.name for named in work.models}
                names = (f"{name} {number}" if number > 1 else name for number in count(1))
                name = next(each for each in names if each not in taken)
                work = replace(work, models=(*work.models, work.named), current=len(work.models))
                sentence += f' Added as "{name}": see the Compare tab.'
            else:
                name = work.named.name
            work = work.with_named(NamedModel(name, work.named.model, suggestion.options))
            changed = editing.with_model(replace(document.workspace, work=work), suggestion.model)
            document.set_work(changed.work, label)
        self._say(sentence, "text")

    def _cancelled(self, kind: str) -> None:
        if kind == JOB:
            self._say("Cancelled. The model is unchanged.", "muted")


def _has_own_positions(named: NamedModel) -> bool:
    """Knots and centres took work to place, so by default a suggestion goes beside them."""
    placed = any(isinstance(term, Rbf) or (isinstance(term, Spline) and term.knots) for term in named.model.active)
    return placed and not named.name.startswith((KNOTS_NAME, SMALLEST_NAME))
