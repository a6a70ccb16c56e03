from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QSlider, QWidget

from curvefit_gui.gui.designer.many_inputs import ManyInputsDialog
from curvefit_gui.gui.designer.value_table import ValueTable
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from tests.gui.designer.bench import Key, column

EVERY_KIND = "y ~ x + poly(x^4, 1) + spline(x, n=9) + rbf(x, n=2) + fourier(x, 1) + equation(exp(k*x), k=fixed(9))"


def inputs(count):
    random = np.random.default_rng(0)
    return {name: random.uniform(1, 2, 100) for name in (*(f"emg{number}" for number in range(count)), "y")}


def test_models_are_copied_renamed_switched_and_deleted(bench):
    bench.open("y ~ emg0", **inputs(2))
    models, document = bench.designer.models, bench.document
    bench.click(models.copy)
    bench.enter(bench.formula.field, "y ~ poly(emg1, 2)")
    bench.click(models.rename)
    bench.enter(models.name, "Model 1")
    assert "Another model" in models.message_for(models.name).text()
    bench.enter(models.name, "<b>Bent")
    assert models.choice.isVisible() and models.choice.currentText() == "<b>Bent"
    bench.pick(models.choice, "Model 1")
    assert (bench.text, document.view.x) == ("y ~ emg0", "emg0")
    bench.click(models.delete)
    assert ([named.name for named in document.work.models], document.view.x) == (["<b>Bent"], "emg1")
    assert not models.delete.isEnabled()


def test_escape_ends_a_renaming(bench):
    bench.open()
    models = bench.designer.models
    bench.click(models.rename)
    bench.press(Key.Key_Escape)
    assert models.choice.isVisible() and not models.name.isVisible()


def test_the_left_side_and_the_constant(bench):
    bench.open("y ~ emg0", **inputs(1))
    form = bench.designer.left_side
    bench.pick_choice(form.response, "1/(y + 273.15)")
    bench.click(form.constant)
    assert bench.text == "1/(y + 273.15) ~ 0 + emg0"
    bench.enter(form.response, "abs(y)")
    assert "cannot be solved" in form.message_for(form.response).text()


def test_many_inputs_get_the_same_term_in_one_step(bench):
    bench.open("y ~ emg0", **inputs(6))
    bench.designer.many_inputs.trigger()
    dialog = bench.findChild(ManyInputsDialog)
    bench.click(dialog.every)
    dialog.term_size.stepUp()
    bench.click(dialog.buttons.buttons()[0])
    assert bench.text == "y ~ " + " + ".join(f"poly(emg{number}, 2)" for number in range(6))
    assert bench.steps == 1
    assert not any(card.editor for card in bench.designer.cards)
    bench.click(bench.designer.cards[5].header.fold)
    assert bench.editor(5).entry.text() == "emg5"


def test_a_drag_is_followed_without_refreshing_at_each_step(bench):
    editor = bench.open("y ~ spline(x, knots=[0.3, 0.6])")
    changes, document = [], bench.document
    bench.formula.field.textChanged.connect(changes.append)
    for knot in np.linspace(0.3, 0.4, 50).tolist():
        document.drag_to(document.model.with_term(0, replace(bench.term, knots=(knot, 0.6))))
    bench.qtbot.waitUntil(lambda: column(editor.knots, 0) == [0.4, 0.6])
    assert changes == ["y ~ spline(x, knots=[0.4, 0.6])"]
    assert bench.editor(0) is editor


def test_half_typed_text_does_not_reach_the_term_that_takes_its_place(bench):
    editor = bench.open("y ~ sin(x) + poly(x, 2)")
    bench.write(editor.entry, "cos(x)")
    bench.document.set_model(bench.document.model.with_term(0, None), "Remove")
    bench.settle()
    assert bench.text == "y ~ poly(x, 2)"


def test_suggest_from_the_menu_shows_its_answer(bench):
    bench.open()
    next(action for action in bench.designer.model_actions if "knots" in action.text()).trigger()
    bench.settle()
    assert bench.designer.suggest_box.outcome.isVisible()
    assert "spline" in bench.text


def unfold_all(bench):
    bench.open(EVERY_KIND)
    for card in bench.designer.cards:
        bench.click(card.header.fold)
    for title in bench.designer.sections:
        bench.section(title)
    bench.click(bench.designer.suggest.header)


def test_everything_unfolded_fits_the_dock_and_is_described(bench):
    unfold_all(bench)
    designer = bench.designer
    assert designer.widget().minimumSizeHint().width() <= designer.viewport().width()
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, ExpressionEdit, ValueTable)
    controls = [each for each in designer.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    own = [each for each in controls if not isinstance(each.parent(), kinds)]
    assert len(own) > 70
    assert [each for each in own if not (each.accessibleName() and each.toolTip())] == []


def test_tab_goes_down_the_dock(bench):
    unfold_all(bench)
    bench.designer.models.choice.setFocus()
    heights = []
    while bench.designer.isAncestorOf(focused := QApplication.focusWidget()) and len(heights) < 200:
        heights.append(focused.mapTo(bench.designer.widget(), focused.rect().center()).y())
        bench.qtbot.keyClick(focused, Key.Key_Tab)
    assert 70 < len(heights) < 200
    assert np.diff(heights).min() > -4
