"""What the canvas shows, and moving about in it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from curvefit_gui.data.table import Column, Table
from curvefit_gui.fitting.fit import fit_model
from curvefit_gui.gui.canvas.figures import Lines, Outside
from curvefit_gui.gui.canvas.marks import Density
from curvefit_gui.gui.theme import theme
from curvefit_gui.model import parse_formula
from tests.gui.canvas.hand import LEFT, RIGHT, SHIFT
from tests.gui.driving import wave

SPLINE = "y ~ spline(x, knots=[0.3, 0.6])"


def rgb(colour):
    return np.array(QColor(colour).getRgb()[:3])


def drawn_near(hand, place, colour):
    at = hand.pixel(place)
    patch = hand.picture()[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3]
    return np.abs(patch - rgb(colour)).max(axis=2).min() < 40


def tick_labels(axis):
    levels = axis.tickValues(*axis.range, 700)
    return [text for spacing, values in levels for text in axis.tickStrings(values, 1, spacing)]


def test_with_nothing_open_nothing_answers(hand, canvas):
    hand.drag(QPoint(100, 100), QPoint(300, 200))
    hand.click(QPoint(100, 100), RIGHT)
    hand.scroll(QPoint(100, 100), 1)
    hand.key("Space")
    assert not any(action.isEnabled() for action in (*canvas.tool_actions, canvas.reset_action))
    assert np.all(hand.picture() == rgb(theme.colours.base))


def test_the_curve_is_painted_where_the_fit_is_and_the_band_is_named(hand, canvas, document):
    hand.open(SPLINE, {"x": "<b>mm</b>"}, **wave())
    for x in (0.1, 0.45, 0.9):
        assert drawn_near(hand, (x, document.fit.predict([x])[0]), theme.colours.curve)
    assert f"95% confidence band, {document.fit.interval_method}" in hand.legend
    assert canvas.plot.x_axis.label.toPlainText().strip() == "x (<b>mm</b>)"
    canvas.views.band_menu.actions()[1].trigger()
    hand.settle()
    shown = canvas.presenter.trace
    assert shown.band[1] == pytest.approx(document.fit.band(shown.x, "prediction")[1])


def test_the_strip_switches_panes(hand, canvas):
    hand.open(SPLINE, **wave())
    for name in ("contributions", "residuals"):
        QTest.mouseClick(canvas.strip.toggles[name], LEFT)
    hand.settle()
    assert [pane.isVisible() for pane in canvas.plot.panes] == [True, True, False, False]


def test_zooming_out_extends_the_curve_and_marks_the_extrapolation(hand, canvas, document):
    data = wave()
    hand.open(SPLINE, **data)
    assert not any(isinstance(figure, Outside) for figure in canvas.plot.main.figures)
    under_mouse = hand.pixel((0.5, 0.2))
    hand.scroll(under_mouse, -3)
    assert (hand.pixel((0.5, 0.2)) - under_mouse).manhattanLength() <= 1
    assert canvas.presenter.trace.x[[0, -1]] == pytest.approx(document.view.x_range)
    assert canvas.plot.main.figures[0].span == (data["x"].min(), data["x"].max())
    canvas.reset_action.trigger()
    assert (document.view.x_range, document.view.y_range) == (None, None)


def test_panning_box_zoom_and_the_readout(hand, canvas, document):
    hand.open("y ~ x", **wave())
    start, end = hand.pixel((0.5, 0.0)), hand.pixel((0.7, 0.2))
    hand.drag(start, end)
    assert (hand.pixel((0.5, 0.0)) - end).manhattanLength() <= 1
    hand.drag((0.2, 0.4), (0.4, -0.2), SHIFT)
    assert (*document.view.x_range, *document.view.y_range) == pytest.approx((0.2, 0.4, -0.2, 0.4), abs=0.01)
    hand.press((0.25, 0.0))
    hand.move((0.25, 0.001))
    _, x, _, y = canvas.strip.status.reading.replace("−", "-").split()
    hand.release((0.25, 0.0))
    assert (float(x), float(y)) == pytest.approx((0.25, 0), abs=0.003)
    assert hand.steps == 0


@pytest.mark.parametrize("notches", [-400, 400])
def test_zooming_stops_where_numbers_end(hand, canvas, notches):
    hand.open(SPLINE, **wave())
    hand.view(log_y=True)
    for _ in range(8):
        hand.scroll(QPoint(400, 150), notches // 4)
        hand.picture()
    assert 0 < canvas.plot.main.frame.y.low < canvas.plot.main.frame.y.high < np.inf


def test_a_time_axis_shows_dates(hand, canvas):
    t = np.datetime64("2024-03-10T06:00", "us") + np.arange(150) * np.timedelta64(1, "h")
    hand.open("y ~ spline(hours(t), knots=[42])", t=t, y=np.sin(np.arange(150) / 24))
    assert "12 Mar" in tick_labels(canvas.plot.x_axis)
    assert canvas.plot.x_axis.labelText == "t, in 2024"
    assert min(abs(pixel - hand.grip("knot").x()) for pixel in canvas.plot.x_axis.grid_pixels()) <= 1


def test_ticks_far_from_zero_stay_distinct(hand, canvas):
    data = wave()
    hand.open("y ~ poly(x, 2)", x=1.7e9 + data["x"], y=data["y"])
    assert "1700000000.4" in tick_labels(canvas.plot.x_axis)


def test_a_log_axis_counts_the_points_it_cannot_show(hand, canvas):
    data = wave()
    hand.open(SPLINE, **data)
    canvas.views.toggles["log_y"].trigger()
    hand.settle()
    assert f"{np.sum(data['y'] <= 0)} points at or below 0 cannot be shown on a log axis" in hand.legend


def test_error_bars_test_rows_and_down_weighted_points(hand, canvas, document):
    data = wave()
    data["y"][::20] += 3
    hand.open(SPLINE, s=np.full(200, 0.1), **data)
    hand.options(sigma="s", robust="bisquare", test_fraction=0.25, split="last")
    shown = {series.kind: series for series in canvas.plot.main.marks}
    assert shown["test"].index.tolist() == list(range(150, 200))
    assert set(shown["down-weighted"].index) >= set(range(0, 150, 20))
    assert np.all(shown["fitted"].sigma == 0.1)
    assert drawn_near(hand, (data["x"][160], data["y"][160]), theme.colours.test_points)


def test_the_tolerance_passes_and_fails(hand, canvas, document):
    hand.open(SPLINE, **wave())
    second_largest = np.sort(np.abs(document.fit.residuals))[-2]
    hand.options(tolerance=second_largest)
    assert canvas.plot.residuals.verdict[0].startswith("Fail: 1 row is outside")
    hand.options(tolerance=1.0)
    assert canvas.plot.residuals.verdict[0].startswith("Pass")


def test_a_failed_or_unsound_fit_looks_different(hand, canvas, document):
    hand.open(SPLINE, **wave())
    on_curve = (0.45, document.fit.predict([0.45])[0])
    hand.options(sigma="y")
    assert "Out of date" in canvas.message.text()
    assert not drawn_near(hand, on_curve, theme.colours.curve)
    document.undo_stack.undo()
    hand.settle()
    assert drawn_near(hand, on_curve, theme.colours.curve)
    assert not canvas.message.isVisible()
    document.set_model(parse_formula("y = a*b*x"), "Formula")
    hand.settle()
    assert "Do not rely" in canvas.message.text()
    assert canvas.plot.main.figures[-1].style == Qt.PenStyle.DashLine


def test_overlays_and_a_typed_reference(hand, canvas, document):
    data = wave()
    hand.open(SPLINE, **data)
    document.set_overlays("models", (("Line", fit_model(document.table, parse_formula("y ~ x"))),))
    canvas.views.reference.trigger()
    line = canvas.reference_bar.line
    QTest.keyClicks(line, "2*z")
    QTest.keyClick(line, Qt.Key.Key_Return)
    assert '"z"' in canvas.reference_bar.message.text()
    QTest.keyClick(line, Qt.Key.Key_Backspace)
    QTest.keyClicks(line, "x")
    QTest.keyClick(line, Qt.Key.Key_Return)
    hand.settle()
    overlay, reference, _ = (figure for figure in canvas.plot.main.figures if isinstance(figure, Lines))
    assert overlay.y == pytest.approx(np.polyval(np.polyfit(*data.values(), 1), overlay.x))
    assert reference.y == pytest.approx(2 * reference.x)
    assert {"Line", "Reference"} <= set(hand.legend)


def test_the_other_layouts(hand, canvas, document):
    data = wave()
    hand.open(SPLINE, **data)
    hand.tool("Knot")
    predicted = document.fit.predict(data["x"])
    hand.view(layout="predicted")
    assert canvas.plot.main.marks[0].x == pytest.approx(predicted)
    assert canvas.tool_actions[0].isChecked()
    hand.view(layout="rows")
    measured, fitted = canvas.plot.main.marks
    assert (measured.x[0], measured.x[-1]) == (1, 200)
    assert fitted.y == pytest.approx(predicted)


def test_a_density_image_shows_a_lone_outlier_and_turns_into_points(hand, canvas):
    data = wave(200_000)
    data["y"][123_456] = 2.7
    hand.open(SPLINE, **data)
    outlier = (data["x"][123_456], 2.7)
    assert isinstance(canvas.plot.main.marks, Density)
    assert hand.colour_at(outlier).max() < 200
    hand.view(x_range=(0.5, 0.51))
    (points,) = canvas.plot.main.marks
    assert points.index.tolist() == np.flatnonzero((data["x"] >= 0.5) & (data["x"] < 0.51)).tolist()


@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 2], [3, 5]), ([2, 2, 2], [1, 2, 3]), ([1, 2, 3], [0, 0, 0]), ([1e-30, 2e-30, 5e-30], [1e90, 3e90, np.nan])],
)
def test_degenerate_data_can_be_drawn_and_clicked(hand, canvas, x, y):
    hand.open("y ~ x", x=np.array(x, float), y=np.array(y, float))
    hand.view(contributions=True, bases=True, ensemble=True)
    assert hand.colour_at((x[0], y[0])).min() < 200
    for tool in ("Knot", "Centre", "Pin", "Range", "Exclude"):
        hand.tool(tool)
        hand.drag(QPoint(300, 60), QPoint(500, 120))
        hand.picture()


def test_batch_runs_are_drawn_in_view_and_only_over_their_own_data(hand, canvas, document):
    data = wave()
    hand.open(SPLINE, **data)
    other = Table((Column("x", data["x"] / 2), Column("z", data["y"] + 10)))
    document.set_overlays("batch", (("z", fit_model(other, parse_formula("z ~ x"))),))
    hand.settle()
    run = next(figure for figure in canvas.plot.main.figures if isinstance(figure, Lines))
    assert run.x[np.isfinite(run.y)].max() == pytest.approx(0.5, abs=0.01)
    assert canvas.plot.main.frame.y.high > np.nanmax(run.y) > 10
