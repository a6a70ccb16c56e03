import numpy as np
import pytest

from curvefit_gui.gui import fitter
from curvefit_gui.model import parse_formula
from tests.gui.designer.bench import CONTROL, Key, column

X = np.linspace(0, 10, 200)
NOISE = 0.01 * np.random.default_rng(0).normal(size=len(X))
KINKED = {"x": X, "y": np.abs(X - 3) - 2 * np.maximum(X - 7, 0) + NOISE}


def shown(bench, position=0):
    return parse_formula(bench.text).terms[position]


@pytest.mark.parametrize(
    "term",
    [
        "spline(x, knots=[2, 6], degree=1, free=True)",
        "rbf(x, centers=[3, 7], free=True)",
        "rbf(x, centers=[3, 7], width=1, lock=[1], free=True)",
        "fourier(x, period=9, free=True)",
    ],
)
def test_the_formula_of_a_free_term_gives_the_curve_that_is_shown(bench, term):
    bench.open(f"y ~ {term}", **KINKED)
    found = bench.document.current_fit.predict(X)
    assert term not in bench.text
    bench.enter(bench.formula.field, bench.text.replace(", free=True", ""))
    np.testing.assert_allclose(bench.document.current_fit.predict(X), found, atol=2e-3)


def test_refining_fits_once(bench, monkeypatch):
    bench.open("y ~ spline(x, knots=[2, 6], degree=1)", **KINKED)
    fits, fit_model = [], fitter.fit_model
    monkeypatch.setattr(fitter, "fit_model", lambda *given: fits.append(given) or fit_model(*given))
    bench.click(bench.designer.refine_button)
    assert len(fits) == 1


def test_refined_knots_land_in_one_undo_step_and_stay_editable(bench):
    editor = bench.open("y ~ spline(x, knots=[2, 6], degree=1)", **KINKED)
    bench.click(bench.designer.refine_button)
    assert shown(bench).knots == pytest.approx((3, 7), abs=0.02)
    assert (bench.term.free, bench.steps) == (True, 1)
    assert shown(bench).knots == tuple(round(knot, 4) for knot in bench.document.fit.model.terms[0].knots)
    assert column(editor.knots, 0) == pytest.approx((3, 7), abs=0.02)
    bench.enter_cell(editor.knots, 0, 0, "2.5")
    assert bench.document.fit.model.terms[0].knots == pytest.approx((2.5, 7), abs=0.02)
    assert not bench.term.free
    bench.press(Key.Key_Z, Key.Key_Z, modifier=CONTROL)
    assert bench.text == "y ~ spline(x, knots=[2, 6], degree=1)"


def test_a_locked_knot_stays_and_can_be_moved_while_the_others_follow(bench):
    editor = bench.open("y ~ spline(x, knots=[2.9, 6], degree=1)", **KINKED)
    bench.click_cell(editor.knots, 0, 1)
    bench.press(Key.Key_R, modifier=CONTROL)
    assert shown(bench).knots == (2.9, pytest.approx(7, abs=0.1))
    bench.enter_cell(editor.knots, 0, 0, "3")
    assert bench.term.free


def test_peaks_refine_and_a_locked_period_does_not(bench):
    y = 3 * np.exp(-((X - 4) ** 2) / (2 * 0.5**2)) + 0.2 * np.sin(2 * np.pi * X / 2.01) + NOISE
    bench.open("y ~ rbf(x, centers=[4.4], width=0.8) + fourier(x, period=2)", x=X, y=y)
    bench.click(bench.editor(1).lock)
    bench.click(bench.designer.refine_button)
    assert (*shown(bench).centers, *shown(bench).widths) == pytest.approx((4, 0.5), abs=0.01)
    assert bench.document.fit.model.terms[1].period == 2
    bench.click(bench.editor(1).lock)
    bench.click(bench.designer.refine_button)
    assert shown(bench, 1).period == pytest.approx(2.01, abs=0.003)


def test_undoing_a_refinement_under_way_leaves_nothing_to_land(bench):
    bench.open("y ~ spline(x, n=2, degree=1)", **KINKED)
    bench.designer.refine.trigger()
    bench.document.undo_stack.undo()
    bench.settle()
    assert (bench.text, bench.steps) == ("y ~ spline(x, n=2, degree=1)", 0)


def test_refine_is_off_when_nothing_can_move(bench):
    bench.open("y ~ x + spline(x, knots=[0.5], lock=[1])")
    assert not bench.designer.refine_button.isEnabled()
