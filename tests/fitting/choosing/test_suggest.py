import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.fitting.choosing.suggest import smallest_model, suggest_knots
from curvefit_gui.fitting.fit import fit_model

X = np.linspace(0, 10, 300)
NOISE = np.random.default_rng(5).normal(size=300)
BENT = np.abs(X - 3) - 2 * np.maximum(X - 7, 0)


def refitted(fit, suggestion):
    return fit_model(fit.table, suggestion.model, suggestion.options)


def knots(fit):
    return suggest_knots(fit).model.terms[0].knots


def thermistor(noise):
    resistance = np.geomspace(500, 3e5, 40)
    kelvin = 1 / (1.1e-3 + 2.3e-4 * np.log(resistance) + 9e-8 * np.log(resistance) ** 3)
    return {"R": resistance, "T": kelvin - 273.15 + noise * NOISE[:40]}


def test_true_knots_are_recovered_as_short_numbers_and_again_the_same():
    fit = cf.fit({"x": X, "y": BENT + 0.1 * NOISE}, "y ~ spline(x, n=9, degree=1)")
    found = knots(fit)
    assert_allclose(found, [3, 7], atol=0.06)
    assert all(len(repr(knot)) <= 4 for knot in found)
    assert knots(fit) == found


@pytest.mark.parametrize("memory", [0.0, 0.85])
def test_noise_earns_no_knots(memory):
    from scipy.signal import lfilter

    random = np.random.default_rng(0)
    series = [lfilter([1], [1, -memory], random.normal(size=300)) for _ in range(4)]
    assert np.mean([len(knots(cf.fit({"x": X, "y": y}, "y ~ x"))) for y in series]) <= 1


def test_the_crash_test_gets_a_handful(shared_data):
    fit = cf.fit(shared_data / "r/mcycle.csv", "accel ~ poly(times, 3)")
    suggested = refitted(fit, suggest_knots(fit))
    assert 3 <= len(suggested.model.terms[0].knots) <= 7
    assert suggested.statistics["rmse"] < cf.fit(fit.table, "accel ~ spline(times, n=8)").statistics["rmse"] * 1.02


def test_other_terms_locks_and_holds_are_kept():
    z = np.cos(40 * X)
    data = {"x": X, "z": z, "y": BENT + 5 * z + 0.1 * NOISE}
    formula = "y ~ z + spline(x, knots=[1, 5], degree=1, lock=[2])"
    fit = cf.fit(data, formula, hold={"z": 5, "max(x - 5, 0)": 0})
    suggestion = suggest_knots(fit, "x")
    other, spline = suggestion.model.terms
    assert other == fit.asked.terms[0]
    assert_allclose(spline.knots, [3, 5, 7], atol=0.1)
    assert spline.locked == (1,)
    assert suggestion.options.hold == (("z", 5),)


def test_outliers_get_no_knots_in_a_robust_fit():
    y = BENT + 0.1 * NOISE + 30 * np.isin(np.arange(300), [20, 21, 150, 260])
    assert_allclose(
        knots(cf.fit({"x": X, "y": y}, "y ~ spline(x, n=1, degree=1)", robust="bisquare")), [3, 7], atol=0.1
    )


def test_a_large_table_is_pooled_without_losing_a_faint_bend():
    random = np.random.default_rng(1)
    x = random.uniform(0, 10, 200_000)
    fit = cf.fit({"x": x, "y": 0.02 * np.abs(x - 6) + random.normal(size=len(x))}, "y ~ spline(x, n=1, degree=1)")
    assert_allclose(knots(fit), [6], atol=0.6)


def test_the_smallest_polynomial_keeps_the_transforms():
    fit = cf.fit(thermistor(0.005), "1/(T + 273.15) ~ log(R)")
    assert smallest_model(fit, 0.05).model.text == "1/(T + 273.15) ~ poly(log(R), 3)"
    assert cf.fit(fit.table, "1/(T + 273.15) ~ poly(log(R), 2)").statistics["max_error"] > 0.05


def test_a_spline_wins_where_it_is_smaller_and_passes_with_its_shape():
    fit = cf.fit(thermistor(0), "T ~ poly(R, 3)", shape="decreasing")
    found = refitted(fit, smallest_model(fit, 0.05))
    assert found.formula.startswith("T ~ spline(R")
    assert np.abs(found.residuals).max() <= 0.05


def test_a_smaller_model_of_the_users_own_stays():
    fit = cf.fit(thermistor(0.005), "1/(T + 273.15) ~ poly(log(R), powers=[1, 3])")
    assert smallest_model(fit, 0.05).model == fit.asked


def test_noise_rules_a_tolerance_out():
    suggestion = smallest_model(cf.fit(thermistor(0.2), "T ~ log(R)"), 0.05)
    assert suggestion.model is None
    assert suggestion.sentence.startswith("The noise rules out 0.05")


def test_a_constraint_is_not_blamed_on_the_noise():
    fit = cf.fit(thermistor(0.005), "T ~ log(R)", through=[(1e4, 40)])
    assert "under the present constraints" in smallest_model(fit, 0.05).sentence


@pytest.mark.parametrize("rows", [3, 4, 6, 11])
def test_few_rows_get_an_answer(rows):
    fit = cf.fit({"x": X[:rows], "y": NOISE[:rows]}, "y ~ x")
    assert len(knots(fit)) <= rows // 3
    assert smallest_model(fit, 1e-6).model is None


def test_refusals_and_cancelling():
    with pytest.raises(cf.Error, match="too few different values"):
        suggest_knots(cf.fit({"x": X > 5, "y": NOISE}, "y ~ x"))
    fit = cf.fit({"x": X, "y": NOISE}, "y ~ x")
    with pytest.raises(cf.Error, match="above 0"):
        smallest_model(fit, 0)

    def cancel(activity, fraction):
        raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.listening(cancel):
        suggest_knots(fit)
