"""Coefficients and curves against exact arithmetic, numpy and scipy, for few rows and for many."""

import json
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_lsq_spline, make_smoothing_spline

import curvefit_gui as cf
from curvefit_gui.expression import evaluate, parse


def wave(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 1, rows)
    return {
        "x": x,
        "z": random.normal(size=rows),
        "w": random.uniform(0.5, 2, rows),
        "y": 300 + np.sin(8 * x) + 0.1 * random.normal(size=rows),
    }


def values(fit, field="value"):
    return np.array([getattr(row, field) for row in fit.coefficients])


def spelled_columns(fit, data):
    return np.column_stack(
        [np.broadcast_to(evaluate(parse(row.basis), data), len(data["x"])) for row in fit.coefficients]
    )


def exact_polynomial(x, y, degree):
    powers = [
        [Fraction(value) ** k for k in range(degree + 1)] + [Fraction(target)]
        for value, target in zip(x, y, strict=True)
    ]
    system = np.array(powers, object)[:, :-1].T @ np.array(powers, object)
    for pivot in range(degree + 1):
        system[pivot] /= system[pivot, pivot]
        for row in set(range(degree + 1)) - {pivot}:
            system[row] -= system[row, pivot] * system[pivot]
    return system[:, -1].astype(float)


@pytest.mark.parametrize(("low", "high", "degree", "noise"), [(-9, -3, 10, 0.003), (0, 20, 5, 1e4), (100, 140, 4, 0)])
def test_powers_of_x_keep_fourteen_digits(low, high, degree, noise):
    random = np.random.default_rng(1)
    x = random.uniform(low, high, 40)
    y = np.sin(x / (high - low) * 5) + noise * random.normal(size=40)
    fit = cf.fit({"x": x, "y": y}, f"y ~ poly(x, {degree})")
    assert_allclose(values(fit), exact_polynomial(x, y, degree), rtol=1e-14)


def test_many_rows_of_exact_data_keep_their_digits_too():
    x = np.tile(np.arange(21.0), 3000)
    assert_allclose(values(cf.fit({"x": x, "y": np.polyval(np.ones(6), x)}, "y ~ poly(x, 5)")), 1, rtol=1e-14)


def test_nist_linear_problems(shared_data):
    for name, case in json.loads((shared_data / "nist/certified.json").read_text())["linear"].items():
        terms = f"poly(x, {case['degree']})" if case["degree"] else " + ".join(case["inputs"])
        fit = cf.fit(
            shared_data / f"nist/linear/{name}.csv", f"y ~ {int(case['intercept'])} + {terms}", intervals="analytic"
        )
        assert_allclose(values(fit), np.array(case["coefficients"], float), rtol=1e-13, err_msg=name)
        assert_allclose(
            values(fit, "std_error"), np.array(case["std_errors"], float), rtol=1e-11, atol=1e-11, err_msg=name
        )


@pytest.mark.parametrize("rows", [150, 300_000])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    "terms",
    [
        "poly(x, 5) + z + x*z",
        "0 + poly(x, 3)",
        "poly(x, powers=[1, 3, 6])",
        "spline(x, knots=[0.7, 0.2, 0.5]) + spline(z, n=2, degree=1)",
        "0 + spline(x, n=3, degree=2)",
        "x + fourier(x, period=0.7, harmonics=3)",
        "rbf(x, n=9, width=0.3)",
    ],
)
def test_the_fit_is_least_squares_on_the_spelled_basis(terms, weights, rows):
    data = wave(rows)
    fit = cf.fit(data, f"y ~ {terms}", weights=weights, intervals="analytic")
    columns, roots = spelled_columns(fit, data), np.sqrt(data["w"]) if weights else np.ones(rows)
    orthogonal, factor = np.linalg.qr(columns * roots[:, None])
    fitted = orthogonal @ (orthogonal.T @ (data["y"] * roots)) / roots
    assert_allclose(fit.predict(data), fitted, atol=1e-7)
    assert_allclose(columns @ values(fit), fitted, atol=1e-7)
    variance = np.sum((roots * (data["y"] - fitted)) ** 2) / (rows - len(factor))
    assert_allclose(
        values(fit, "std_error"), np.sqrt(variance) * np.linalg.norm(np.linalg.inv(factor), axis=1), rtol=1e-6
    )


@pytest.mark.parametrize("ordered", [False, True])
def test_many_knots_match_scipy(ordered):
    data = wave(200_000)
    order = np.argsort(data["x"])
    x, y, knots = data["x"][order], data["y"][order], np.linspace(0, 1, 302)[1:-1]
    expected = make_lsq_spline(x, y, np.r_[[x[0]] * 4, knots, [x[-1]] * 4], method="norm-eq")
    fit = cf.fit({"x": x, "y": y} if ordered else data, f"y ~ spline(x, knots={knots.tolist()})")
    assert_allclose(fit.predict({"x": x[::50]}), expected(x[::50]), atol=1e-9)
    assert_allclose(fit.curve({"x": x[::50]}), expected(x[::50]), atol=1e-9)


def test_a_smoothed_spline_with_a_knot_at_every_row_is_scipys_smoothing_spline():
    x = np.linspace(0, 1, 40)
    y = np.sin(8 * x) + 0.2 * np.random.default_rng(2).normal(size=40)
    fit = cf.fit({"x": x, "y": y}, f"y ~ spline(x, knots={x[1:-1].tolist()}, smooth=1e-4)")
    assert_allclose(fit.predict({"x": x}), make_smoothing_spline(x, y, lam=1e-4)(x), atol=1e-9)
    assert np.all(np.isfinite(fit.band({"x": x})))


def test_a_column_that_only_one_row_sets_is_found_among_many():
    data = wave(100_000)
    data["z"] = data["x"].copy()
    data["z"][777] += 1e-3
    assert cf.fit(data, "y ~ x + z").residuals[777] == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("rows", [100, 100_000])
def test_repeated_columns_share_their_coefficient(rows):
    data = wave(rows)
    fit = cf.fit(data | {"copy": 2 * data["x"] + 5}, "y ~ x + copy + z")
    alone = cf.fit(data, "y ~ x + z")
    assert_allclose(values(fit)[1:], values(alone)[[1, 1, 2]] * [0.5, 0.25, 1], rtol=1e-8)
    assert np.isnan(values(fit, "std_error")).tolist() == [True, True, True, False]
    assert any("x and copy" in notice for notice in fit.notices)


@pytest.mark.parametrize("rows", [80, 80_000])
def test_knots_in_a_gap_take_the_least_rough_curve(rows):
    x = np.r_[np.linspace(0, 3, rows // 2), np.linspace(6, 10, rows // 2)]
    fit = cf.fit({"x": x, "y": 50 + 2 * x}, "y ~ spline(x, knots=[3.5, 4, 4.5, 5, 5.2, 5.5])")
    gap = np.linspace(3, 6, 20)
    assert_allclose(fit.predict({"x": gap}), 50 + 2 * gap, atol=1e-7)
    assert any("least rough" in notice for notice in fit.notices)


@pytest.mark.parametrize("terms", ["poly(x, 9)", "spline(x, n=9)", "rbf(x, n=9)", "fourier(x, period=9, harmonics=5)"])
def test_more_coefficients_than_rows_interpolate_and_have_no_interval(terms):
    data = {"x": [1, 2, 4, 7], "y": [3, -1, 4, 1]}
    fit = cf.fit(data, f"y ~ {terms}")
    assert_allclose(fit.predict(data), data["y"], atol=1e-9)
    assert np.isnan(fit.band(data)).all()
    assert any("no interval" in notice for notice in fit.notices)


@pytest.mark.parametrize("intervals", ["auto", "analytic", "bootstrap"])
@pytest.mark.parametrize("options", [{}, {"ridge": "auto"}, {"robust": "bisquare"}])
@pytest.mark.parametrize(
    "terms", ["1", "poly(x, 2)", 'spline(x, n=2, smooth="auto")', "rbf(x, n=2)", "fourier(x, period=1)"]
)
@pytest.mark.parametrize(
    "data",
    [{"x": [3], "y": [5]}, {"x": [3] * 30, "y": [4, 6] * 15}, {"x": range(30), "y": [5] * 30}],
    ids=["one row", "one x", "one y"],
)
def test_degenerate_data_gives_its_mean(data, terms, options, intervals):
    fit = cf.fit(data, f"y ~ {terms}", intervals=intervals, replicates=20, **options)
    assert fit.predict({"x": [3]})[0] == pytest.approx(5)
    assert fit.contributions({"x": [3]}).sum() == pytest.approx(5)
    assert fit.statistics["n"] == len(data["y"])
    assert all(isinstance(notice, str) for notice in fit.notices)
    for kind in ("confidence", "prediction", "simultaneous"):
        low, high = fit.band({"x": [3]}, kind)
        assert not (low > 5 + 1e-9 or high < 5 - 1e-9)


def test_a_peak_far_from_the_data_does_not_blow_up():
    fit = cf.fit(wave(100), "y ~ x + rbf(x, centers=[2], width=0.1)")
    assert abs(fit.predict({"x": [2]})[0]) < 1000
    assert fit.notices


@pytest.mark.parametrize(
    ("x", "terms", "form"),
    [
        (1.7e9 + 60 * np.arange(200.0), "poly(x, 4)", "powers of x - "),
        (1.7e9 + 60 * np.arange(200.0), "spline(x, n=3)", "powers of x - "),
        (np.linspace(0, 1, 2000), "poly(x, 40)", "piecewise"),
        (np.linspace(0, 1, 2000), "spline(x, n=150, degree=5)", "piecewise"),
        (1e-9 * np.arange(200.0), "poly(x, 8)", None),
    ],
)
def test_the_spelling_always_rebuilds_the_curve(x, terms, form):
    data = {"x": x, "y": np.random.default_rng(3).normal(size=len(x))}
    fit = cf.fit(data, f"y ~ {terms}")
    curve = fit.predict(data)
    assert_allclose(spelled_columns(fit, data) @ values(fit), curve, atol=1e-6 * np.ptp(curve))
    assert [form in notice for notice in fit.spelled.notices] == ([True] if form else [])


def test_ridge_on_a_spline_shrinks_its_standardised_b_splines():
    from scipy.interpolate import BSpline

    data = wave(120)
    x, y = data["x"], data["y"]
    raw = BSpline.design_matrix(x, np.r_[[x.min()] * 4, 0.3, 0.6, [x.max()] * 4], 3).toarray()
    scaled = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    expected = y.mean() + scaled @ np.linalg.solve(scaled.T @ scaled + 7 * np.eye(6), scaled.T @ y)
    assert_allclose(cf.fit(data, "y ~ spline(x, knots=[0.3, 0.6])", ridge=7).predict(data), expected, atol=1e-9)


def test_held_coefficients_and_pinned_points_are_met_by_the_best_such_curve():
    data = wave(100)
    x, y = data["x"], data["y"]
    fit = cf.fit(data, "y ~ poly(x, 3)", hold={"x**2": 2}, through=[(0, 299)])
    free = np.linalg.lstsq(np.column_stack([x, x**3]), y - 299 - 2 * x**2)[0]
    assert_allclose(values(fit), [299, free[0], 2, free[1]], rtol=1e-10)
    assert [row.held for row in fit.coefficients] == [False, False, True, False]
    with pytest.raises(cf.Error, match=r"pass through \(0, 1\)"):
        cf.fit(data, "y ~ 0 + x", through=[(0, 1)])


def test_memory_does_not_grow_with_the_number_of_basis_functions():
    data = {name: column for name, column in wave(3_000_000).items() if name in "xy"}
    tracemalloc.start()
    cf.fit(data, "y ~ rbf(x, n=40)").band({"x": [0.5]})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 48e6


def test_reusing_an_array_does_not_change_an_earlier_fit():
    data = wave(50)
    fit, expected = cf.fit(data, "y ~ x"), cf.fit(data, "y ~ x").statistics["rmse"]
    data["y"][:] = 0
    assert fit.statistics["rmse"] == expected
