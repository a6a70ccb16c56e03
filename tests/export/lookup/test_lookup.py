import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.export.lookup.polyline import fewest_corners
from curvefit_gui.export.lookup.table import lookup_table
from tests.export.fits import compiled, fitted, read_csv


def exact(formula, x, y):
    return cf.fit({"x": x, "y": y}, formula)


def dense(fit):
    x = np.linspace(fit.curve.inputs[0].low, fit.curve.inputs[0].high, 100_003)
    return x, fit.predict(x)


@given(st.lists(st.integers(-20, 20) | st.floats(-20, 20), min_size=2, max_size=40), st.sampled_from([0.01, 0.5, 1, 7]))
def test_any_polyline_is_followed_with_no_more_corners(levels, tolerance):
    x, y = np.arange(float(len(levels))), np.array(levels, float)
    corners, values = fewest_corners(x, y, tolerance)
    at = np.union1d(x, corners)
    assert np.abs(np.interp(at, corners, values) - np.interp(at, x, y)).max() <= tolerance * (1 + 1e-6)
    assert len(corners) <= len(x)


@pytest.mark.parametrize("error", [0.2, 0.01, 0.0009, 3e-6])
def test_a_parabola_gets_the_fewest_points_possible(error):
    # No line is closer to x² over a width h than h²/8.
    x = np.linspace(0, 1, 20)
    table = lookup_table(exact("y ~ poly(x, 2)", x, x**2), error)
    assert len(table.x) - 1 == pytest.approx(np.ceil(1 / np.sqrt(8 * error)), rel=0.006)


@pytest.mark.parametrize(
    "formula",
    ["y ~ poly(stamp, 5)", "y ~ spline(x, n=60, degree=5)", "y ~ x + abs(x - 3)", "y ~ 1/(1 + exp(300*(x - 5)))"],
)
def test_the_table_is_within_the_error_everywhere(formula, tmp_path):
    fit = fitted(formula)
    fit.export(tmp_path / "table.csv", format="lookup", max_error=0.002)
    table = np.array([list(row.values()) for row in read_csv(tmp_path / "table.csv")], float)
    x, y = dense(fit)
    assert np.abs(np.interp(x, *table.T) - y).max() <= 0.002
    assert (table[0, 0], table[-1, 0]) == (x[0], x[-1])


def test_a_straight_line_is_its_two_ends():
    fit = fitted("y ~ x")
    table = lookup_table(fit, 0.5)
    assert_allclose(table.y, fit.predict(table.x[[0, -1]]))


def test_a_narrow_peak_is_not_missed():
    x = np.r_[np.linspace(0, 1000, 50), 333.3]
    table = lookup_table(exact("y ~ rbf(x, centers=[333.3], width=0.001)", x, 1.0 * (x == 333.3)), 0.01)
    assert np.interp(333.3, table.x, table.y) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("precision", ["double", "float"])
def test_a_thermistor_table_compiles_and_stays_monotone(precision, tmp_path):
    x = np.geomspace(500, 3e5, 40)
    kelvin = 1 / (1.1e-3 + 2.4e-4 * np.log(x) + 9e-8 * np.log(x) ** 3)
    fit = exact("1/(y + 273.15) ~ poly(log(x), powers=[1, 3])", x, kelvin - 273.15)
    fit.export(tmp_path / "table.c", format="lookup", max_error=0.002, precision=precision)
    x = np.geomspace(500, 3e5, 20_000)
    found = compiled(tmp_path / "table.c", 1, "lookup", precision)(x)
    assert np.abs(found - fit.predict(x)).max() <= 0.002
    assert (np.diff(found) < 0).all()


@pytest.mark.parametrize(
    ("formula", "options", "named"),
    [
        ("y ~ x + z", {}, "one input"),
        ("y ~ 1", {}, "one input"),
        ("y ~ x + (x > 3)", {}, "jumps"),
        ("y ~ x + 1/(x - 3.0001)", {}, r"near x = (2\.99|3\.00)"),
        ("y ~ poly(x, 6)", {"max_error": 1e-15}, "larger"),
        ("y ~ poly(stamp, 5)", {"precision": "float", "max_error": 0.001}, "double"),
    ],
)
def test_what_no_table_can_hold_is_refused(formula, options, named):
    with pytest.raises(cf.Error, match=named):
        lookup_table(fitted(formula), **options)


def test_by_default_a_table_keeps_the_fit_within_its_tolerance(tmp_path):
    x = np.linspace(1, 10, 40)
    y = 10 * x**2 + 0.01 * np.cos(np.pi * np.arange(40))
    fit = cf.fit({"x": x, "y": y}, "y ~ poly(x, 2)", tolerance=0.05)
    table = lookup_table(fit)
    assert np.abs(np.interp(x, table.x, table.y) - y).max() <= 0.05
    assert fit.export(tmp_path / "a.csv", format="lookup").endswith("stay within ±0.05.")
    assert fit.export(tmp_path / "a.csv", format="lookup", max_error=0.05).endswith("can exceed ±0.05.")
    assert lookup_table(cf.fit({"x": x, "y": y}, "y ~ poly(x, 2)", tolerance=0.005)).allowed == 0.0005
