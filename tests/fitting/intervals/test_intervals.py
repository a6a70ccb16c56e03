"""Bands and statistics against statsmodels and refit loops, and their coverage by simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import curvefit_gui as cf

GRID = np.linspace(0.05, 0.95, 10)


def sample(rows, noise=lambda random, x: random.normal(size=len(x)), seed=0, x=None):
    x = np.linspace(0, 1, rows) if x is None else x
    return {"x": x, "y": 5 + 2 * x + 0.1 * noise(np.random.default_rng(seed), x)}


def drifting(rho):
    return lambda random, x: lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=len(x) + 2000))[2000:]


def fan(random, x):
    return (0.2 + 3 * x) * random.normal(size=len(x))


def set_points(random, x):
    levels, which = np.unique(x, return_inverse=True)
    return random.normal(size=len(levels))[which] + 0.5 * random.normal(size=len(x))


def quadratic(x):
    return np.vander(x, 3, increasing=True)


def test_textbook_results_match_statsmodels():
    data = sample(30) | {"w": np.linspace(1, 4, 30)}
    fit = cf.fit(data, "y ~ poly(x, 2)", intervals="analytic", weights="w", level=0.9)
    peer = sm.WLS(data["y"], quadratic(data["x"]), data["w"]).fit()
    frame = peer.get_prediction(quadratic(GRID), weights=2.0).summary_frame(alpha=0.1)
    assert_allclose(fit.band({"x": GRID}), [frame.mean_ci_lower, frame.mean_ci_upper])
    assert_allclose(fit.band({"x": GRID, "w": 2.0}, "prediction"), [frame.obs_ci_lower, frame.obs_ci_upper])
    assert_allclose([(row.low, row.high) for row in fit.coefficients], peer.conf_int(0.1))
    assert_allclose(fit.covariance, peer.cov_params())
    found = [fit.statistics[name] for name in ("rss", "r_squared", "adj_r_squared", "aic", "bic")]
    assert_allclose(found, [peer.ssr, peer.rsquared, peer.rsquared_adj, peer.aic + 2, peer.bic + np.log(30)])


def test_uneven_noise_gets_hc3_errors():
    data = sample(200, fan, seed=1)
    fit = cf.fit(data, "y ~ poly(x, 2)")
    assert "uneven" in fit.interval_method
    assert_allclose(fit.covariance, sm.OLS(data["y"], quadratic(data["x"])).fit(cov_type="HC3").cov_params())


def test_blocks_give_the_jackknife_and_its_held_out_error():
    data = sample(400, drifting(0.8))
    fit = cf.fit(data, "y ~ poly(x, 2)")
    labels, design, y = fit.estimate.noise.memory.labels, quadratic(data["x"]), data["y"]
    refits = np.array([np.linalg.lstsq(design[labels != g], y[labels != g])[0] for g in np.unique(labels)])
    shifts = refits - np.linalg.lstsq(design, y)[0]
    assert_allclose(fit.covariance, shifts.T @ shifts, rtol=0.01)
    held_out = y - np.sum(design * refits[labels], axis=1)
    assert fit.statistics["cv_rmse"] == pytest.approx(np.sqrt(np.mean(held_out**2)), rel=1e-3)


def test_leave_one_out_is_in_the_measured_units():
    data = sample(25)
    x, y = data["x"], data["y"]
    errors = [
        y[i] - np.exp(np.polyval(np.polyfit(np.delete(x, i), np.log(np.delete(y, i)), 1), x[i])) for i in range(25)
    ]
    assert cf.fit(data, "log(y) ~ x").statistics["loo_rmse"] == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_rescaling_the_left_side_changes_neither_aic_nor_the_band():
    data = sample(40) | {"s": np.full(40, 0.1)}
    for options in ({}, {"sigma": "s"}):
        plain, flipped = (cf.fit(data, f"{left} ~ x", **options) for left in ("y", "3 - 1000*y"))
        assert flipped.statistics["aic"] == pytest.approx(plain.statistics["aic"])
        assert_allclose(flipped.band({"x": GRID}, "prediction"), plain.band({"x": GRID}, "prediction"))


@pytest.mark.parametrize(
    ("loss", "norm"), [("huber", sm.robust.norms.HuberT()), ("bisquare", sm.robust.norms.TukeyBiweight())]
)
@pytest.mark.parametrize("rows", [60, 60_000])
def test_robust_fits_match_statsmodels(loss, norm, rows):
    data = sample(rows)
    data["y"][::9] += 3
    fit = cf.fit(data, "y ~ poly(x, 2)", robust=loss, intervals="analytic")
    peer = sm.RLM(data["y"], quadratic(data["x"]), norm).fit(tol=1e-12, conv="coefs")
    assert_allclose([row.value for row in fit.coefficients], peer.params, atol=0.01 * peer.bse.min())
    assert_allclose([row.std_error for row in fit.coefficients], peer.bse, rtol=0.02)
    assert any("less than half" in notice for notice in fit.notices)


@pytest.mark.parametrize("rows", [60, 9000])
def test_the_row_bootstrap_matches_a_refit_loop(rows):
    data, random = sample(rows, fan), np.random.default_rng(5)
    design, y = quadratic(data["x"]), data["y"]
    counts = random.multinomial(rows, np.full(rows, 1 / rows), 1000)
    loop = np.array([np.linalg.solve((design.T * c) @ design, (design.T * c) @ y) for c in counts]) @ quadratic(GRID).T
    fit = cf.fit(data, "y ~ poly(x, 2)", intervals="bootstrap", replicates=2000)
    assert_allclose(fit.ensemble({"x": GRID}).std(axis=0), loop.std(axis=0), rtol=0.1)
    assert_allclose(fit.band({"x": GRID}), np.percentile(fit.ensemble({"x": GRID}), [2.5, 97.5], axis=0))


@pytest.mark.parametrize(
    ("x", "noise", "terms", "options"),
    [
        (np.linspace(0, 1, 8), lambda random, x: random.normal(size=8), "x", {}),
        (np.linspace(0, 1, 150), fan, "poly(x, 2)", {}),
        (np.linspace(0, 1, 1500), drifting(0.9), "poly(x, 2)", {}),
        (np.linspace(0, 1, 1500), drifting(0.8), "x", {"robust": "huber"}),
        (np.tile(np.linspace(0, 1, 12), 20), set_points, "x", {}),
        (np.tile(np.linspace(0, 1, 12), 1000), set_points, "x", {}),
        (np.random.default_rng(0).uniform(0, 1, 20_000), drifting(0.99), "spline(x, n=3)", {}),
        (
            np.linspace(0, 1, 20_000),
            lambda random, x: 0.2 * drifting(0.995)(random, x) + random.normal(size=len(x)),
            "x",
            {},
        ),
        (np.linspace(0, 1, 100), fan, "poly(x, 2)", {"ridge": 300}),
    ],
    ids=[
        "few",
        "fan",
        "drift",
        "robust drift",
        "set points",
        "many at set points",
        "many shuffled",
        "faint slow drift",
        "heavy ridge",
    ],
)
def test_the_default_band_holds_the_truth(x, noise, terms, options):
    bands = np.array(
        [cf.fit(sample(0, noise, seed, x), f"y ~ {terms}", **options).band({"x": GRID}) for seed in range(150)]
    )
    assert np.mean((bands[:, 0] < 5 + 2 * GRID) & (bands[:, 1] > 5 + 2 * GRID)) > 0.9
    if "ridge" not in options:
        ideal = 2 * 1.96 * bands.mean(axis=1).std(axis=0)
        assert np.median((bands[:, 1] - bands[:, 0]) / ideal) < 1.6


def test_a_simultaneous_band_for_a_line_is_close_to_working_hotelling():
    fit = cf.fit(sample(500), "y ~ x", intervals="analytic")
    ratio = np.diff(fit.band({"x": GRID}, "simultaneous"), axis=0) / np.diff(fit.band({"x": GRID}), axis=0)
    assert_allclose(ratio, np.sqrt(5.991) / 1.96, rtol=0.04)


def test_a_prediction_band_widens_with_the_noise():
    low, high = cf.fit(sample(2000, fan), "y ~ x").band({"x": [0.1, 0.9]}, "prediction")
    assert_allclose(high - low, 2 * 1.96 * 0.1 * np.array([0.5, 2.9]), rtol=0.2)


def test_a_band_at_very_many_points_is_the_same_band():
    fit, x = cf.fit(sample(300, fan), "y ~ spline(x, n=4)"), np.random.default_rng(1).uniform(0, 1, 60_000)
    assert_allclose(np.array(fit.band({"x": x}))[:, :50], fit.band({"x": x[:50]}), rtol=1e-7)


def test_a_missed_trend_is_told_from_correlated_noise():
    curved = sample(400)
    curved["y"] += (curved["x"] - 0.5) ** 2 * 3
    assert cf.fit(curved, "y ~ x").missed_trend == "x"
    assert cf.fit(curved, "y ~ poly(x, 2)").missed_trend is None
    drifts = [cf.fit(sample(2000, drifting(0.9), seed), "y ~ x") for seed in range(10)]
    assert all("correlated noise" in fit.interval_method for fit in drifts)


def test_correlated_noise_does_not_fool_automatic_smoothing():
    fits = [cf.fit(sample(2000, drifting(0.9), seed), 'y ~ spline(x, n=25, smooth="auto")') for seed in range(10)]
    assert np.median([fit.statistics["parameters"] for fit in fits]) < 4


def test_known_sigma_is_kept_until_the_residuals_contradict_it():
    data = sample(100)
    generous, mean = (cf.fit(data | {"s": np.full(100, sigma)}, "y ~ 1 + x", sigma="s") for sigma in (0.5, 0.01))
    assert generous.coefficients[1].std_error == pytest.approx(0.5 / np.sqrt(100 * data["x"].var()))
    assert mean.coefficients[1].std_error > 5 * 0.01 / np.sqrt(100 * data["x"].var())
    assert any("widened" in notice for notice in mean.notices)


def test_amplitude_and_phase_have_errors():
    x = np.linspace(0, 5, 1000, endpoint=False)
    y = 3 * np.sin(2 * np.pi * x + 0.7) + 0.1 * np.random.default_rng(0).normal(size=1000)
    amplitude, phase = cf.fit({"x": x, "y": y}, "y ~ fourier(x, period=1)", intervals="analytic").quantities
    assert (amplitude.value, phase.value) == pytest.approx((3, 0.7), abs=0.02)
    assert (amplitude.std_error, 3 * phase.std_error) == pytest.approx((0.1 / np.sqrt(500),) * 2, rel=0.05)


def test_a_few_ties_in_uneven_noise_are_not_called_correlation():
    x = np.sort(np.r_[np.linspace(0, 1, 150), 0, 1 / 149])
    data = sample(0, fan, x=x)
    data["y"][:4] = 5
    assert "uneven" in cf.fit(data, "y ~ x").interval_method


def test_many_knots_on_shuffled_white_noise_are_not_taken_for_correlation():
    x = np.random.default_rng(3).uniform(0, 1, 60_000)
    assert cf.fit(sample(0, x=x), "y ~ spline(x, n=450)").estimate.noise.memory is None
