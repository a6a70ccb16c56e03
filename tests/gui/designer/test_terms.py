from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from curvefit_gui.gui.designer.terms import EDITORS
from curvefit_gui.model import Fourier
from tests.gui.designer.bench import CONTROL, LEFT, Key, column
from tests.gui.driving import wave


@pytest.mark.parametrize("kind", EDITORS)
def test_each_kind_of_term_is_added_fitted_and_removed(bench, kind):
    bench.open("y ~ 1")
    bench.pick_action(bench.designer.add_menu, kind.title)
    assert isinstance(bench.term, kind)
    assert bench.document.current_fit.statistics["r_squared"] > 0
    assert not bench.designer.horizontalScrollBar().isVisible()
    bench.click(bench.designer.cards[0].header.remove)
    assert (bench.text, bench.designer.cards) == ("y ~ 1", [])


def test_a_spline_switches_off_the_polynomial_that_it_contains(bench):
    bench.open()
    bench.pick_action(bench.designer.add_menu, "Spline")
    assert bench.text == "y ~ spline(x, n=4)"
    assert not bench.term.enabled


def test_a_run_of_arrows_and_wheel_steps_is_one_undo_step(bench):
    degree = bench.open().degree
    bench.formula.setFocus()
    bench.wheel(degree)
    assert bench.term.degree == 3
    degree.setFocus()
    bench.press(Key.Key_Up, Key.Key_Up)
    bench.wheel(degree)
    assert (bench.term.degree, bench.steps, degree.hasFocus()) == (6, 1, True)
    bench.press(Key.Key_Z, modifier=CONTROL)
    assert (bench.term.degree, degree.value()) == (3, 3)


def test_listed_powers_and_an_expression_as_input(bench):
    editor = bench.open()
    bench.enter(editor.powers, "1, 3")
    bench.enter(editor.entry, "log(x)")
    assert bench.text == "y ~ poly(log(x), powers=[1, 3])"
    bench.enter(editor.entry, "log(q)")
    assert editor.entry.text() == "log(q)"
    assert 'no column "q"' in editor.message_for(editor.entry).text()


def test_knots_are_placed_shown_and_edited(bench):
    editor, x = bench.open("y ~ spline(x, n=3)"), wave()["x"]
    assert column(editor.knots, 0) == pytest.approx(np.quantile(x, [0.25, 0.5, 0.75]))
    bench.write(editor.count, "4")
    bench.click(editor.evenly)
    assert bench.term.knots == pytest.approx(np.linspace(x.min(), x.max(), 6)[1:-1])
    bench.enter_cell(editor.knots, 1, 0, "1/3")
    bench.click_cell(editor.knots, 2, 1)
    bench.click_cell(editor.knots, 0, 2)
    assert (len(bench.term.knots), bench.term.knots[0], bench.term.locked) == (3, 1 / 3, (1,))
    kept = bench.term.knots
    bench.enter(editor.count, "4")
    assert bench.term.knots == pytest.approx((*kept, (x.min() + 1 / 3) / 2))
    bench.enter(editor.count, "1")
    assert (bench.term.knots, bench.term.locked) == (kept[1:2], (0,))
    bench.click(editor.quantiles)
    bench.click(editor.natural)
    assert bench.text == 'y ~ spline(x, n=1, ends="natural")'


def test_a_bad_knot_is_refused_and_delete_removes_one(bench):
    editor = bench.open("y ~ spline(x, knots=[0.3, 0.6])")
    bench.enter_cell(editor.knots, 0, 0, "abc")
    assert "abc" in editor.message_for(editor.knots).text()
    assert bench.steps == 0
    bench.press(Key.Key_Delete)
    assert bench.term.knots == (0.6,)
    assert not editor.message_for(editor.knots).isVisible()


def test_typing_in_a_cell_survives_a_new_fit(bench):
    editor = bench.open("y ~ spline(x, knots=[0.3, 0.6])")
    bench.click_cell(editor.knots, 0, 0)
    editor.knots.setFocus()
    bench.keys("0.2")
    bench.document.set_model(bench.document.model.with_term(0, replace(bench.term, knots=(0.3, 0.7))), "Move")
    bench.settle()
    bench.keys("5")
    bench.press(Key.Key_Return)
    assert bench.term.knots == (0.25, 0.7)


def test_smoothing_is_automatic_or_dragged_in_one_step(bench):
    smooth = bench.open("y ~ spline(x, n=20)").smooth
    bench.click(smooth.auto)
    chosen = bench.document.fit.estimate.strengths[0]
    assert float(smooth.number.text()) == pytest.approx(chosen, rel=0.01)
    bench.click(smooth.auto)
    assert bench.term.smooth == pytest.approx(chosen, rel=0.01)
    slider = smooth.slider
    start = QPoint(7 + (slider.width() - 14) * slider.value() // slider.maximum(), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=start)
    for shift in (10, 20, 30):
        QTest.mouseMove(slider, start + QPoint(shift, 0))
        bench.settle()
    QTest.mouseRelease(slider, LEFT, pos=start + QPoint(30, 0))
    assert bench.term.smooth > 10 * chosen
    assert bench.steps == 3


def test_peaks_are_edited_one_by_one_or_together(bench):
    editor = bench.open("y ~ rbf(x, n=3, width=0.2)")
    bench.enter_cell(editor.peaks, 1, 2, "0.1")
    assert bench.term.widths == (0.2, 0.1, 0.2)
    bench.click_cell(editor.peaks, 2, 3)
    bench.click_cell(editor.peaks, 0, 4)
    assert (bench.term.widths, bench.term.locked_widths) == ((0.1, 0.2), (1,))
    bench.enter_cell(editor.peaks, 0, 2, "-1")
    assert "greater than 0" in editor.message_for(editor.peaks).text()
    bench.enter(editor.count, "3")
    assert bench.term.widths == pytest.approx((0.1, 0.2, 0.15))
    bench.click(editor.evenly)
    bench.enter(editor.common_width, "0.3")
    bench.pick(editor.shape, "Lorentzian")
    assert bench.text == 'y ~ rbf(x, n=3, width=0.3, shape="lorentzian")'


def logger_columns():
    minutes = np.arange(0, 6 * 1440, 30)
    days, noise = minutes / 1440, 0.01 * np.random.default_rng(0).normal(size=len(minutes))
    stamps = (np.datetime64("2024-03-01T00:00:00") + minutes * np.timedelta64(60, "s")).astype(str)
    return {"time": stamps, "temp": 20 + 0.3 * days + 2 * np.sin(2 * np.pi * days) + noise}


def test_drift_per_day_and_a_daily_cycle(bench):
    editor = bench.open(**logger_columns())
    bench.enter(editor.degree, "1")
    bench.pick_choice(editor.entry, "time, in days")
    bench.pick_action(bench.designer.add_menu, "Harmonics")
    assert bench.text == "temp ~ poly(days(time), 1) + fourier(days(time), period=1, harmonics=1)"
    fit = bench.document.current_fit
    assert (fit.coefficients[1].value, fit.quantities[0].value) == pytest.approx((0.3, 2), abs=0.005)


def test_a_period_is_given_in_any_unit_of_time(bench):
    editor = bench.open("temp ~ fourier(time, period=86400)", **logger_columns())
    assert (editor.period.text(), editor.unit.value) == ("1", "days")
    bench.enter(editor.period, "12")
    bench.pick(editor.unit, "hours")
    assert (bench.term.period, editor.period.text()) == (43200, "12")
    bench.pick_choice(editor.entry, "time, in days")
    assert (bench.term.period, editor.period.text()) == (0.5, "12")


def decay_columns():
    t = np.linspace(0, 10, 80)
    return {"t": t, "counts": 50 * np.exp(-t / 2.5) + 4 + 0.05 * np.random.default_rng(1).normal(size=80)}


def test_a_preset_finds_a_decay_constant(bench):
    bench.open(**decay_columns())
    bench.pick_action(bench.designer.preset_button.presets, "Decay and growth", "Decay")
    editor = bench.editor(0)
    assert bench.text == "counts = a*exp(-t/tau) + c"
    assert editor.roles.text() == "Data: t\nParameters: a, tau, c"
    shown = editor.fitted.text().splitlines()[1].split()
    assert (shown[0], float(shown[2]), shown[3]) == ("tau", pytest.approx(2.5, abs=0.01), "±")


def test_a_preset_in_a_card_keeps_the_other_terms(bench):
    bench.open("counts ~ t + equation(a*t^b)", **decay_columns())
    bench.pick_action(bench.editor(1).presets.presets, "Decay and growth", "Decay")
    assert bench.text == "counts ~ 0 + t + equation(a*exp(-t/tau) + c)"


def test_parameters_take_starts_limits_and_fixed_values(bench):
    editor = bench.open("counts = a*exp(-t/tau) + c", **decay_columns())
    table = editor.parameters
    bench.enter_cell(table, 1, 3, "2")
    bench.enter_cell(table, 1, 1, "3")
    assert "outside its bounds" in editor.message_for(table).text()
    bench.enter_cell(table, 2, 1, "4")
    bench.click_cell(table, 2, 4)
    assert bench.text.endswith("tau=between(-inf, 2), c=fixed(4))")
    assert [row.value for row in bench.document.fit.coefficients[1:]] == pytest.approx([2, 4])
    bench.enter(editor.entry, "a*exp(-k*t) + c")
    assert bench.text == "counts ~ 0 + equation(a*exp(-k*t) + c, c=fixed(4))"


def test_a_period_that_arrives_does_not_interrupt_typing(bench):
    bench.open("y ~ x")
    bench.designer.add_menu.actions()[list(EDITORS).index(Fourier)].trigger()
    bench.write(bench.editor(1).period, "0.7")
    bench.settle()
    assert bench.document.placed_model.terms[1].period is not None
    bench.keys("5")
    bench.press(Key.Key_Return)
    assert bench.text == "y ~ x + fourier(x, period=0.75, harmonics=1)"


def test_a_click_elsewhere_takes_what_was_typed(bench):
    bench.write(bench.open("y ~ spline(x, n=3)").entry, "2*x")
    bench.click(bench.editor(0).natural)
    assert bench.text == 'y ~ spline(2*x, n=3, ends="natural")'


def test_an_equation_without_names_is_refused(bench):
    editor = bench.open("counts = a*exp(-t/tau)", **decay_columns())
    bench.enter(editor.entry, "0.5")
    assert "no column or parameter" in editor.message_for(editor.entry).text()


def test_a_period_is_found_while_a_coefficient_is_held(bench):
    x = np.linspace(0, 10, 200)
    bench.open("y ~ 1", x=x, y=2 + np.sin(2 * np.pi * x / 1.7))
    bench.document.set_options("Hold", hold={"1": 2})
    bench.pick_action(bench.designer.add_menu, "Harmonics")
    assert float(bench.editor(0).period.text()) == pytest.approx(1.7)
