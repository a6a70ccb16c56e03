import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

import curvefit_gui as cf
from tests.fitting.search.signals import bell, decay, doublet, found, kinks, noisy

DECAY = "y = a*exp(-x/tau) + c"


def test_a_pin_is_met_at_the_least_cost():
    data = noisy(decay, 0.03)
    fit = cf.fit(data, DECAY, through=[(0, 4.2)])

    def rss(tau):
        column = np.exp(-data["x"] / tau)[:, None] - 1
        return np.linalg.lstsq(column, data["y"] - 4.2)[1][0]

    assert fit.predict([0]) == pytest.approx(4.2, abs=1e-9)
    assert found(fit)["tau"] == pytest.approx(minimize_scalar(rss, (0.1, 0.3)).x, rel=1e-6)


def test_a_pin_that_only_a_nonlinear_parameter_can_meet():
    fit = cf.fit(noisy(decay, 0.03), "y = 1 + 3*exp(-x/tau)", through=[(0.2, 2)])
    assert found(fit)["tau"] == pytest.approx(brentq(lambda tau: 3 * np.exp(-0.2 / tau) - 1, 0.1, 1), rel=1e-8)


def test_pins_that_cannot_be_met_are_refused():
    with pytest.raises(cf.Error, match="pass through"):
        cf.fit(noisy(decay, 0.03), DECAY, through=[(0, 4), (0.5, 1), (1, 5)])


@pytest.mark.parametrize(
    "term, options",
    [
        ("spline(x, knots=[{}], degree=2, smooth=1e-3", {}),
        ("spline(x, knots=[{}], degree=2", {"hold": {"x": 0.5}}),
        ("spline(x, knots=[{}], degree=2", {"through": [(0.5, 0.1)]}),
        ("spline(x, knots=[{}], degree=2", {"weights": "1 + 20*x"}),
        ("rbf(x, centers=[{}], width=0.3, lock_width=[1]", {"ridge": 100}),
    ],
)
def test_a_free_place_minimises_what_the_options_ask_for(term, options):
    data = noisy(lambda x: 4 * np.maximum(x - 0.4, 0) ** 2 if "spline" in term else bell(x, 0.4, 0.2), 0.02)

    def cost(place):
        solution = cf.fit(data, f"y ~ {term.format(place)})", **options).estimate.solution
        misfit = solution.problem.columns @ solution.coefficients - solution.problem.target
        return misfit @ misfit + (
            0 if solution.penalty is None else np.sum((solution.penalty @ solution.coefficients) ** 2)
        )

    (place,) = cf.fit(data, f"y ~ {term.format(0.6)}, free=True)", **options).model.terms[0].free_parameters
    best = minimize_scalar(cost, bounds=(0.1, 0.9), options={"xatol": 1e-7})
    assert cost(place.value) == pytest.approx(best.fun, rel=1e-5)


@pytest.mark.parametrize("loss", ["huber", "bisquare"])
@pytest.mark.parametrize(
    "truth, formula",
    [(decay, DECAY), (doublet, "y ~ x + rbf(x, n=2, free=True)"), (kinks, "y ~ spline(x, n=3, degree=1, free=True)")],
)
def test_a_robust_search_ignores_spikes(truth, formula, loss):
    data = noisy(truth, 0.02)
    data["y"] += 30 * (np.random.default_rng(1).random(400) < 0.06)
    assert cf.fit(data, formula, robust=loss).predict(data) == pytest.approx(truth(data["x"]), abs=0.04)


def test_a_robust_result_solves_hubers_equations():
    data = noisy(decay, 0.03)
    data["y"][::17] += 1
    fit = cf.fit(data, DECAY, robust="huber")
    limit = 1.345 * np.median(np.abs(fit.residuals)) / 0.6745
    falling = np.exp(-data["x"] / found(fit)["tau"])
    pulls = np.array([falling, falling * data["x"], falling**0]) @ np.clip(fit.residuals, -limit, limit)
    assert pulls == pytest.approx(0, abs=1e-4)


def test_a_burst_of_outliers_does_not_take_a_clicked_peak():
    data = noisy(doublet, 0.03)
    data["y"][300:308] += 9
    fit = cf.fit(data, "y ~ x + rbf(x, centers=[0.3, 0.39], free=True)", robust="bisquare")
    assert fit.model.terms[1].centers == pytest.approx([0.31, 0.38], abs=0.002)
