"""Bands and notices under noise and designs that defeat the simple rules. All data is simulated."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import curvefit_gui as cf

GRID = np.linspace(0.05, 0.95, 10)


def drift(random, rho, *shape):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=(shape[0] + 300, *shape[1:])), axis=0)[300:]


def hum(random, x):
    return 2 * np.sin(1.3 * np.arange(len(x)) + random.uniform(0, 7))


def at_levels(steps):
    return lambda random, x: (
        random.normal(size=steps + 1)[np.rint(steps * x).astype(int)] + 0.5 * random.normal(size=len(x))
    )


def fits(x, noise, runs, **options):
    random = np.random.default_rng(0)
    return [cf.fit({"x": x, "y": 2 * x + noise(random, x)}, "y ~ x", **options) for _ in range(runs)]


EVEN = np.linspace(0, 1, 2000)
MEASURED_LEVELS = np.tile(np.linspace(0, 1, 10), 30) + np.random.default_rng(1).normal(0, 1e-3, 300)
CASES = {
    "four channels in turn": (EVEN, lambda random, x: drift(random, 0.9, 500, 4).ravel()),
    "hum": (EVEN, lambda random, x: hum(random, x) + random.normal(size=len(x))),
    "drift under hum": (EVEN, lambda random, x: hum(random, x) + 0.5 * drift(random, 0.95, len(x))),
    "alternating": (EVEN, lambda random, x: drift(random, -0.6, len(x))),
    "sweeps": (np.abs(8 * EVEN % 2 - 1), lambda random, x: drift(random, 0.9, len(x))),
    "six set points": (np.repeat(np.linspace(0, 1, 6), [30, 3, 10, 3, 5, 20]), at_levels(5)),
    "measured set points": (MEASURED_LEVELS, at_levels(9)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_band_is_honest_and_narrow_and_the_model_is_not_blamed(case):
    found = fits(*CASES[case], 120)
    low, high = np.array([fit.band(GRID) for fit in found]).transpose(1, 0, 2)
    assert np.mean((low < 2 * GRID) & (high > 2 * GRID)) > 0.9
    assert np.median((high - low) / (2 * 1.96 * np.std((low + high) / 2, axis=0))) < 1.6
    assert sum(fit.missed_trend is not None for fit in found[:20]) <= 2


def test_a_few_set_points_get_the_intervals_of_their_means():
    x = np.tile(np.linspace(0, 1, 5), 8)
    (fit,) = fits(x, at_levels(4), 1)
    peer = sm.OLS(fit.table["y"].reshape(8, 5).mean(axis=0), sm.add_constant(x[:5])).fit()
    assert_allclose([(row.low, row.high) for row in fit.coefficients], peer.conf_int())


def test_a_curve_through_a_few_set_points_is_a_missed_trend():
    x = np.repeat(np.linspace(0, 1, 5), 5)
    (fit,) = fits(x, lambda random, x: 4 * x**2 + random.normal(0, 0.02, len(x)), 1)
    assert fit.missed_trend == "x"


def test_a_coefficient_that_one_row_decides_keeps_its_error_under_uneven_noise():
    x = np.linspace(0, 1, 100)
    data = {"x": x, "spike": np.arange(100) == 50, "y": (0.2 + 2 * x) * np.random.default_rng(0).normal(size=100)}
    fit = cf.fit(data, "y ~ x + spike")
    peer = sm.OLS(data["y"], np.column_stack([np.ones(100), x, data["spike"]])).fit()
    assert "uneven" in fit.interval_method
    assert_allclose((fit.coefficients[2].low, fit.coefficients[2].high), peer.conf_int()[2], rtol=0.1)


def test_a_robust_fit_under_uneven_noise_has_the_sandwich_errors():
    (fit,) = fits(EVEN, lambda random, x: (0.1 + 3 * x) * random.normal(size=len(x)), 1, robust="huber")
    design, limit = sm.add_constant(EVEN), 1.345 * fit.statistics["residual_sd"]
    gripped = design[np.abs(fit.residuals) <= limit]
    shifts = np.linalg.solve(gripped.T @ gripped, design.T * np.clip(fit.residuals, -limit, limit))
    assert_allclose(fit.covariance, shifts @ shifts.T, rtol=0.02)


def test_a_robust_prediction_band_allows_for_heavy_tails():
    (fit,) = fits(EVEN, lambda random, x: random.standard_t(4, len(x)), 1, robust="bisquare")
    low, high = fit.band([0.5], "prediction")
    readings = 1 + np.random.default_rng(1).standard_t(4, 100_000)
    assert np.mean((low < readings) & (readings < high)) == pytest.approx(0.95, abs=0.015)


def test_the_band_does_not_flare_at_the_ends_of_a_drifting_record():
    random, ends = np.random.default_rng(0), np.array([0.0, 1.0])
    found = [cf.fit({"x": EVEN, "y": drift(random, 0.9, 2000)}, "y ~ spline(x, n=12)") for _ in range(60)]
    low, high = np.array([fit.band(ends) for fit in found]).transpose(1, 0, 2)
    assert np.mean((low < 0) & (high > 0)) > 0.9
    assert np.median(high - low) < 2.5 * 2 * 1.96 * np.std((low + high) / 2)
