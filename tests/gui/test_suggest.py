import numpy as np
import pytest
from PySide6.QtCore import Qt

from curvefit_gui.gui.suggest import SuggestBox
from curvefit_gui.model import Spline, parse_formula
from tests.gui.driving import open_columns, settle, wave


@pytest.fixture
def box(qtbot, document, tmp_path):
    box = SuggestBox(document)
    qtbot.addWidget(box)
    box.show()
    assert not box.isEnabled()
    assert not any(action.isEnabled() for action in box.menu_actions)
    data = wave(rows=120, noise=0.02)
    open_columns(qtbot, document, tmp_path, "y ~ x", **{"x": data["x"], "y (°C)": data["y"]})
    return box


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_knots_land_as_one_undo_step(qtbot, document, box):
    before = document.work
    click(qtbot, box.knots_button)
    settle(qtbot, document)
    assert isinstance(document.model.terms[0], Spline)
    assert document.fit.statistics["rmse"] < 0.025
    assert "held-out" in box.outcome.text()
    assert box.minimumSizeHint().width() <= 260
    document.undo_stack.undo()
    assert document.work == before
    assert box.outcome.isHidden()


def test_a_suggestion_can_stand_beside_the_users_model(qtbot, document, box):
    before = document.work.named
    qtbot.keyClick(box.as_new, Qt.Key.Key_Space)
    box.knots_action.trigger()
    settle(qtbot, document)
    assert document.work.models[0] == before
    assert document.work.named.name == "Suggested knots"
    assert document.undo_stack.count() == 1


def test_placed_knots_are_kept_unless_the_user_says_otherwise(qtbot, document, box):
    document.set_model(parse_formula("y ~ spline(x, knots=[0.5])"), "Knot")
    assert box.as_new.isChecked()
    qtbot.keyClick(box.as_new, Qt.Key.Key_Space)
    document.set_model(parse_formula("y ~ spline(x, knots=[0.6])"), "Knot")
    assert not box.as_new.isChecked()


def test_a_typed_tolerance_is_met_or_ruled_out(qtbot, document, box):
    assert box.unit.text() == "°C"
    click(qtbot, box.smallest_button)
    assert box.outcome.text().startswith("Type the largest error")
    qtbot.keyClicks(box.tolerance, "0,1")
    click(qtbot, box.smallest_button)
    settle(qtbot, document)
    assert document.options.tolerance == 0.1
    assert np.abs(document.fit.residuals).max() <= 0.1
    passing = document.model
    box.tolerance.selectAll()
    qtbot.keyClicks(box.tolerance, "0.001")
    qtbot.keyClick(box.tolerance, Qt.Key.Key_Return)
    click(qtbot, box.smallest_button)
    settle(qtbot, document)
    assert box.outcome.text().startswith("The noise rules out 0.001 °C")
    assert document.model == passing


def test_a_bad_tolerance_stays_to_be_corrected(qtbot, document, box):
    qtbot.keyClicks(box.tolerance, "-1")
    click(qtbot, box.smallest_button)
    assert "negative" in box.outcome.text()
    assert (box.tolerance.text(), document.options.tolerance, document.jobs.busy) == ("-1", None, False)


def test_an_edit_or_cancel_drops_the_search(qtbot, document, box):
    click(qtbot, box.knots_button)
    document.set_model(edited := parse_formula("y ~ poly(x, 2)"), "Edit")
    settle(qtbot, document)
    assert document.model == edited
    click(qtbot, box.knots_button)
    document.jobs.cancel_labelled()
    settle(qtbot, document)
    assert document.model == edited
    assert box.outcome.text().startswith("Cancelled")
