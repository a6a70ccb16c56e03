import numpy as np
import pytest
from scipy.signal import lfilter

import curvefit_gui as cf
from curvefit_gui.fitting.choosing.comparison import compare
from curvefit_gui.fitting.choosing.held_out import held_out_errors


def cubic(rows=120, noise=0.2, rho=0.0, seed=0):
    random = np.random.default_rng(seed)
    x = np.linspace(-1, 1, rows)
    errors = lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=rows))
    return {"x": x, "y": 10 + x**2 + 4 * x**3 + noise * errors, "w": random.uniform(0.2, 3, rows)}


def refitted_errors(data, labels, degree, weighted=False, forward=lambda y: y, back=lambda y: y):
    x, y, errors = data["x"], data["y"], np.empty(len(labels))
    for label in np.unique(labels):
        out = labels == label
        weights = np.sqrt(data["w"][~out]) if weighted else None
        errors[out] = y[out] - back(np.polynomial.Chebyshev.fit(x[~out], forward(y[~out]), degree, w=weights)(x[out]))
    return errors


@pytest.mark.parametrize("block", [1, 20])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("degree", [2, 9])
def test_held_out_errors_match_refitting(block, weighted, degree):
    data, labels = cubic(), np.arange(120) // block
    fit = cf.fit(data, f"y ~ poly(x, {degree})", weights="w" if weighted else None)
    found = held_out_errors(fit, None if block == 1 else labels)
    np.testing.assert_allclose(found, refitted_errors(data, labels, degree, weighted), rtol=1e-5, atol=2e-4)


def test_held_out_errors_are_in_the_measured_units():
    data = cubic()
    expected = refitted_errors(data, np.arange(120), 3, forward=np.log, back=np.exp)
    np.testing.assert_allclose(held_out_errors(cf.fit(data, "log(y) ~ poly(x, 3)")), expected, rtol=1e-8)


def test_many_rows_get_nearly_the_refitted_errors():
    data, labels = cubic(40_000, rho=0.99), np.arange(40_000) // 2000
    fit, expected = cf.fit(data, "y ~ poly(x, 4)"), refitted_errors(data, labels, 4)
    missed = held_out_errors(fit, labels) - expected
    assert np.linalg.norm(missed) < 0.02 * np.linalg.norm(expected - fit.residuals)


def test_a_block_that_alone_decides_part_of_the_curve_has_no_held_out_error():
    fit = cf.fit(cubic(), "y ~ spline(x, knots=[0.8], degree=1)")
    undefined = np.isnan(held_out_errors(fit, np.arange(120) // 20))
    assert undefined.tolist() == [False] * 100 + [True] * 20


def test_the_true_degree_is_the_simplest_as_good():
    data = cubic()
    comparison = compare([cf.fit(data, f"y ~ poly(x, {degree})") for degree in (6, 1, 3, 2, 4)])
    assert comparison.simplest == 2
    assert not {1, 3} & set(comparison.as_good)
    assert comparison.method == "leaves out one row at a time"
    stiff = np.sqrt(np.mean(refitted_errors(data, np.arange(120), 1) ** 2))
    assert comparison.scores[1].validation == pytest.approx(stiff)


def test_pontius_supports_a_quadratic(shared_data):
    table = cf.read(shared_data / "nist/linear/Pontius.csv")
    assert compare([cf.fit(table, f"y ~ poly(x, {degree})") for degree in range(1, 6)]).simplest == 1


def test_correlated_noise_is_validated_in_blocks():
    data = cubic(1500, rho=0.9)
    comparison = compare([cf.fit(data, formula) for formula in ("y ~ poly(x, 3)", "y ~ spline(x, n=20)")])
    assert "blocks" in comparison.method
    assert comparison.simplest == 0


def test_one_badly_missed_row_is_not_excused_by_its_own_scatter():
    data = cubic(noise=0.01)
    data["pulse"] = np.zeros(120)
    data["pulse"][[20, 90]] = 1, 0.2
    data["y"] = data["y"] + 5 * data["pulse"]
    assert compare([cf.fit(data, "y ~ poly(x, 3)"), cf.fit(data, "y ~ poly(x, 3) + pulse")]).as_good == (1,)


def test_exact_data_is_not_ranked_by_rounding():
    data = cubic(noise=0)
    assert compare([cf.fit(data, f"y ~ poly(x, {degree})") for degree in range(1, 9)]).simplest == 2


def test_a_fit_through_every_row_is_not_the_best():
    data = cubic(6)
    comparison = compare([cf.fit(data, f"y ~ poly(x, {degree})") for degree in (3, 5)])
    assert comparison.best == 0
    assert np.isnan(comparison.scores[1].validation)


@pytest.mark.parametrize("rho", [0, 0.9])
def test_fits_are_scored_on_the_rows_that_they_share(rho):
    data = cubic(400, rho=rho)
    data["w"][100:250] = np.nan
    everywhere, partly = cf.fit(data, "y ~ poly(x, 3)"), cf.fit(data, "y ~ poly(x, 3) + w")
    comparison = compare([everywhere, partly])
    shared = everywhere.residuals[np.isfinite(data["w"])]
    assert comparison.scores[0].training == pytest.approx(np.sqrt(np.mean(shared**2)))
    assert all(score.training < score.validation < 0.4 for score in comparison.scores)


def test_rows_of_little_weight_do_not_decide():
    data = cubic(noise=0.05)
    data["w"][::7], data["y"][::7] = 1e-9, 500
    comparison = compare([cf.fit(data, f"y ~ poly(x, {degree})", weights="w") for degree in (1, 3)])
    assert comparison.weighted
    assert comparison.as_good == (1,)


def test_fits_of_other_columns_are_refused():
    with pytest.raises(cf.Error, match="same column"):
        compare([cf.fit(cubic(), "y ~ x"), cf.fit(cubic(), "w ~ x")])
