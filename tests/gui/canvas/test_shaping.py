"""Knots, centres and pins."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.interpolate import make_lsq_spline

from curvefit_gui.gui.canvas import feed
from tests.gui.canvas.hand import RIGHT, SHIFT
from tests.gui.driving import wave

SPLINE = "y ~ spline(x, knots=[0.3, 0.6])"


def scipy_spline(x, y, knots):
    order = np.argsort(x)
    return make_lsq_spline(x[order], y[order], np.r_[[x.min()] * 4, sorted(knots), [x.max()] * 4])


def peaks():
    x = np.linspace(0, 100, 500)
    y = 3 + 0.02 * x + 5 * np.exp(-0.5 * ((x - 30) / 2) ** 2) + 4 * np.exp(-0.5 * ((x - 70) / 6) ** 2)
    return {"x": x, "y": y + 0.05 * np.random.default_rng(0).normal(size=500)}


def test_clicks_turn_the_polynomial_into_a_spline_with_short_sorted_knots(hand, document):
    data = wave()
    hand.open("y ~ poly(x, 3)", **data)
    hand.tool("Knot")
    for x in (0.6, 0.2, 0.4):
        hand.click(x)
    assert (hand.formula, hand.steps) == ("y ~ spline(x, knots=[0.2, 0.4, 0.6])", 3)
    shown = hand.canvas.presenter.trace
    assert shown.curve == pytest.approx(scipy_spline(*data.values(), [0.2, 0.4, 0.6])(shown.x), abs=1e-9)


def test_press_and_drag_places_and_moves_in_one_undo_step(hand, document):
    hand.open("y ~ poly(x, 3)", **wave())
    hand.tool("Knot")
    hand.drag(0.3, 0.5)
    assert (hand.formula, hand.steps) == ("y ~ spline(x, knots=[0.5])", 1)
    document.undo_stack.undo()
    assert hand.formula == "y ~ poly(x, 3)"


@pytest.mark.parametrize("tool", ["Pan", "Knot", "Centre", "Exclude", "Range", "Pin"])
def test_a_knot_can_be_dragged_with_any_tool(hand, tool):
    hand.open(SPLINE, **wave())
    hand.tool(tool)
    hand.drag(hand.grip("knot", 0), 0.4)
    assert hand.document.model.terms[0].knots == pytest.approx((0.4, 0.6), abs=0.002)
    assert hand.steps == 1


@pytest.mark.parametrize(("rows", "on_worker"), [(200, False), (60_000, False), (60_000, True)])
def test_everything_follows_a_drag_to_within_a_pixel(hand, canvas, document, monkeypatch, rows, on_worker):
    monkeypatch.setattr(feed, "SLOW_STEPS_BORNE", 0 if on_worker else 99)
    data = wave(rows)
    hand.open(SPLINE, **data)
    hand.view(contributions=True, ensemble=True)
    fit, before = document.fit, hand.picture()
    hand.press(0.3)
    hand.move(0.9)
    if on_worker:
        hand.settle()
    live, during = canvas.presenter.trace, hand.picture()
    assert document.fit is fit
    exact = scipy_spline(*data.values(), document.model.terms[0].knots)(live.x)
    up = canvas.plot.main.frame.y
    assert np.abs(up.pixels(live.curve) - up.pixels(exact)).max() < 1
    assert sum(part.values for part in live.contributions) == pytest.approx(live.curve)
    assert np.all((live.band[0] < live.curve) & (live.curve < live.band[1]))
    assert np.abs(np.median(live.ensemble, axis=0) - live.curve).max() < np.max(live.band[1] - live.curve)
    x, rise = canvas.plot.residuals.rise
    assert fit.residuals + np.interp(data["x"], x, rise) == pytest.approx(
        data["y"] - np.interp(data["x"], x, exact), abs=0.01
    )
    for pane in (canvas.plot.main, canvas.plot.contributions, canvas.plot.residuals):
        # Left of the knot's old and new lines, so that only the fit's own change counts.
        part = np.s_[int(pane.frame.y.end) : int(pane.frame.y.start), hand.pixel(0.12).x() : hand.pixel(0.25).x()]
        assert np.any(before[part] != during[part])
    hand.release(0.9)
    assert canvas.plot.residuals.rise is None
    assert canvas.presenter.trace.curve == pytest.approx(document.fit.predict(canvas.presenter.trace.x))


def test_escape_cancels_a_drag(hand, canvas, document):
    hand.open(SPLINE, **wave())
    curve = canvas.presenter.trace.curve
    hand.press(0.3)
    hand.move(0.45)
    hand.key("Escape")
    hand.move(0.5)
    hand.release(0.5)
    assert (hand.formula, hand.steps, document.stale) == (SPLINE, 0, False)
    assert np.array_equal(canvas.presenter.trace.curve, curve)


def test_an_undo_in_mid_drag_ends_the_drag(hand, document):
    hand.open("y ~ poly(x, 3)", **wave())
    hand.tool("Knot")
    hand.click(0.5)
    hand.press(0.5)
    hand.move(0.6)
    document.undo_stack.undo()
    hand.move(0.7)
    hand.release(0.7)
    assert hand.formula == "y ~ poly(x, 3)"


def test_knots_stay_inside_the_data(hand, canvas, document):
    data = wave()
    hand.open(SPLINE, **data)
    hand.view(x_range=(-1.0, 2.0))
    hand.tool("Knot")
    hand.click(1.5)
    assert hand.formula == SPLINE
    assert "both sides" in canvas.message.text()
    hand.drag(0.6, 1.8)
    assert 0.98 < document.model.terms[0].knots[1] < data["x"].max()
    assert not canvas.message.isVisible()


def test_right_click_and_delete_remove_knots_and_locks_keep_their_knot(hand):
    hand.open("y ~ spline(x, knots=[0.2, 0.4, 0.6], lock=[3])", **wave())
    hand.click(0.2, RIGHT)
    assert hand.formula == "y ~ spline(x, knots=[0.4, 0.6], lock=[2])"
    hand.tool("Knot")
    hand.click(0.5)
    assert hand.formula == "y ~ spline(x, knots=[0.4, 0.5, 0.6], lock=[3])"
    hand.click(0.6)
    hand.key("Delete")
    assert hand.formula == "y ~ spline(x, knots=[0.4, 0.5])"


def test_the_keyboard_alone_places_selects_nudges_and_locks(hand, canvas, document):
    hand.open(SPLINE, **wave())
    hand.key("Space")
    hand.key("Space")
    hand.key("Right", SHIFT)
    hand.key("Left")
    first, second = document.model.terms[0].knots
    assert (first, hand.steps) == (0.3, 1)
    assert hand.pixel(second).x() - hand.pixel(0.6).x() == pytest.approx(9, abs=1)
    hand.key("L")
    assert document.model.terms[0].locked == (1,)
    hand.tool("Knot")
    hand.key("Return")
    assert document.model.terms[0].knots[2] == pytest.approx(0.8, abs=0.01)


def test_tools_have_single_keys(hand, canvas, qtbot):
    hand.open(SPLINE, **wave())
    canvas.activateWindow()
    qtbot.waitUntil(canvas.isActiveWindow)
    for key in "KCXRIP":
        hand.key(key)
        assert [action.shortcut().toString() for action in canvas.tool_actions if action.isChecked()] == [key]


def test_the_menu_locks_a_knot(hand, document):
    hand.open(SPLINE, **wave())
    hand.click(0.6, RIGHT, SHIFT)
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert document.model.terms[0].locked == (1,)


def test_dragging_takes_over_from_free_and_counted_knots(hand, document):
    hand.open("y ~ spline(x, n=2, free=True)", **wave())
    found = document.fit.model.terms[0].knots
    hand.drag(hand.grip("knot", 1), hand.grip("knot", 1) + QPoint(20, 0))
    (term,) = document.model.terms
    assert not term.free
    assert term.knots[0] == found[0]
    assert term.knots[1] > found[1]


def test_knots_on_a_log_axis_are_in_the_units_of_the_argument(hand, document):
    r = np.geomspace(100, 1e5, 80)
    hand.open("T ~ poly(log(R), 2)", R=r, T=1 / np.log(r))
    hand.view(log_x=True)
    hand.tool("Knot")
    hand.click(1000)
    assert hand.formula.startswith("T ~ spline(log(R), knots=[6.9")
    hand.drag(1000, 20_000)
    assert document.model.terms[0].knots[0] == pytest.approx(np.log(20_000), abs=0.02)
    assert abs(hand.grip("knot").x() - hand.pixel(20_000).x()) <= 1


def test_an_argument_that_cannot_be_undone_has_no_handles(hand, canvas):
    hand.open("y ~ spline(x + sin(x), knots=[1])", **wave())
    assert canvas.presenter.trace is not None
    assert canvas.presenter.handles == []


def test_centres_read_their_widths_from_the_data_and_the_last_takes_its_term_along(hand, document):
    hand.open("y ~ poly(x, 1)", **peaks())
    hand.tool("Centre")
    hand.click(70)
    hand.click(30)
    assert document.model.terms[1].centers == (30, 70)
    assert document.model.terms[1].widths == pytest.approx((2, 6), rel=0.3)
    hand.click(30, RIGHT)
    hand.click(70, RIGHT)
    assert hand.formula == "y ~ poly(x, 1)"


def test_a_grip_and_the_arrow_keys_set_one_width(hand, document):
    hand.open("y ~ rbf(x, centers=[30, 70], width=4)", **peaks())
    hand.drag(hand.grip("width", 1, -1), 62)
    assert document.model.terms[0].widths == pytest.approx((4, 8), abs=0.25)
    hand.click(hand.grip("centre", 0))
    hand.key("Up")
    assert document.model.terms[0].widths[0] == 4.2


def test_a_pin_is_placed_dragged_and_removed(hand, document):
    hand.open(SPLINE, **wave())
    hand.tool("Pin")
    hand.click((0.5, 0.0))
    assert document.options.through == ((0.5, 0.0),)
    hand.drag((0.5, 0.0), (0.8, 0.5))
    assert (document.options.through, hand.steps) == (((0.8, 0.5),), 2)
    assert document.fit.predict([0.8]) == pytest.approx([0.5])
    hand.press((0.2, 0.2))
    hand.key("Escape")
    hand.release((0.2, 0.2))
    assert (document.options.through, hand.steps) == (((0.8, 0.5),), 2)
    hand.click((0.8, 0.5), RIGHT)
    assert document.options.through == ()


def test_with_two_inputs_a_knot_joins_the_one_on_show(hand, canvas, document):
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    hand.open("y ~ poly(a, 1) + poly(b, 2)", a=a, b=b, y=5 * a + b**2)
    document.set_axes("b", "y")
    hand.settle()
    (points,) = canvas.plot.main.marks
    assert points.y == pytest.approx(b**2 + 5 * np.median(a))
    assert "Partial residuals" in hand.legend
    hand.tool("Knot")
    hand.drag(0.0, 0.5)
    assert hand.formula == "y ~ poly(a, 1) + spline(b, knots=[0.5])"
