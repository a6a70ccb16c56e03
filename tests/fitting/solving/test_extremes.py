"""Values and arguments at the edge of what a float or the API can take."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.expression import evaluate, parse

X = np.linspace(0, 1, 50)
DATA = {"x": X, "y": 2 + np.sin(3 * X) + np.random.default_rng(0).normal(0, 0.05, 50)}


def test_harmonics_of_epoch_seconds_keep_their_digits():
    ticks = np.arange(1000)
    angle = 2 * np.pi * ((1_700_000_000 * 1024 + ticks) % 21) / 21
    data = {"t": 1.7e9 + ticks / 1024, "y": np.sin(angle + 1) + 0.5 * np.cos(2 * angle)}
    fit = cf.fit(data, f"y ~ fourier(t, period={21 / 1024}, harmonics=2)")
    assert_allclose(fit.predict(data), data["y"], atol=1e-10)
    assert_allclose(sum(row.value * evaluate(parse(row.basis), data) for row in fit.coefficients), data["y"], atol=1e-9)
    assert [row.value for row in fit.quantities[:2]] == pytest.approx([1, 1])
    assert any("waves in t - " in notice for notice in fit.notices)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("intervals", ["auto", "bootstrap"])
def test_undefined_points_give_undefined_results_quietly(intervals):
    fit, at = cf.fit(DATA, "y ~ poly(x, 3)", intervals=intervals), {"x": [0.5, np.nan, np.inf, 1e300]}
    for values in (*fit.band(at, "prediction"), fit.ensemble(at)[0], fit.contributions(at)[:, -1]):
        assert np.isfinite(values).tolist() == [True, False, False, False]


@pytest.mark.parametrize("options", [{"where": X > 0.5}, {"where": 1}, {"ridge": np.ones(2)}])
def test_an_option_of_the_wrong_type_is_named(options):
    with pytest.raises(cf.Error, match=next(iter(options))):
        cf.fit(DATA, "y ~ x", **options)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_a_spline_whose_powers_overflow_is_refused(scale):
    with pytest.raises(cf.Error, match="other units"):
        cf.fit(DATA | {"x": scale * X}, "y ~ spline(x, n=2, degree=5)")


def test_a_knot_all_but_on_the_edge_is_idle():
    near, plain = (cf.fit(DATA, f"y ~ spline(x, knots={knots})") for knots in ([1e-300, 0.5], [0.5]))
    assert_allclose(near.predict(DATA), plain.predict(DATA))


def test_a_curve_that_swings_in_a_gap_is_reported():
    data = {name: np.delete(values, slice(15, 35)) for name, values in DATA.items()}
    wild, tame = (cf.fit(data, f"y ~ {term}") for term in ("rbf(x, n=20, width=0.04)", 'spline(x, n=8, smooth="auto")'))
    assert np.abs(wild.predict(X)).max() > 100 > np.abs(tame.predict(X)).max()
    assert ["swings" in " ".join(fit.notices) for fit in (wild, tame)] == [True, False]


@pytest.mark.parametrize(("left", "limit"), [("sqrt(y)", 0), ("y^2", 0), ("-sqrt(y)", 0), ("exp(y)", -np.inf)])
def test_a_band_stops_where_the_transform_does(left, limit):
    data = {"x": X, "y": np.random.default_rng(1).exponential(size=50) ** 2}
    low, high = cf.fit(data, f"{left} ~ x", intervals="analytic").band(X, "prediction", 0.999)
    assert_allclose(low, limit, atol=1e-5)
    assert np.all(high > 1)


def test_points_are_read_as_the_data_was():
    elapsed = np.arange(50).astype("timedelta64[ms]")
    fit = cf.fit({"t": elapsed, "y": X}, "y ~ t")
    assert_allclose(fit.predict({"t": elapsed}), X, atol=1e-12)
    assert_allclose(fit.predict({"t": np.ma.array([0.049, 1], mask=[False, True])}), [1, np.nan])


def test_a_lone_power_far_from_zero_has_coefficients_that_belong_together():
    x = np.linspace(1e6, 1e6 + 1, 5000)
    data = {"x": x, "y": np.random.default_rng(0).normal(size=5000)}
    fit = cf.fit(data, "y ~ poly(x, powers=[2])")
    assert_allclose(fit.contributions(data).sum(axis=1), fit.predict(data), atol=1e-9)
