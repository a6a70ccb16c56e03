from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import curve_fit
from threadpoolctl import threadpool_info

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.data.reading import as_table
from curvefit_gui.fitting.fit import fit_model
from curvefit_gui.model import parse_formula
from tests.fitting.search.signals import bell, decay, doublet, found, kinks, noisy

CASES = [
    (decay, "y = a*exp(-x/tau) + c"),
    (doublet, "y ~ x + rbf(x, n=2, free=True)"),
    (kinks, "y ~ spline(x, n=3, degree=1, free=True)"),
    (lambda x: np.sin(9 * x), "y ~ spline(x, n=3, free=True)"),
    (lambda x: np.sin(90 * x), "y ~ fourier(x, free=True)"),
]


def activities(data, formula):
    heard = []
    with progress.listening(lambda activity, fraction: heard.append(activity)):
        return cf.fit(data, formula), heard


@pytest.mark.parametrize("truth, formula", CASES)
def test_a_search_repeats_itself_and_its_result_needs_no_new_one(truth, formula):
    data = noisy(truth, 0.02)
    first, heard = activities(data, formula)
    assert cf.fit(data, formula).formula == first.formula
    again, heard_again = activities(data, first.formula)
    assert again.predict(data) == pytest.approx(first.predict(data), abs=1e-7)
    wide = {"Searching", "Moving knots"}
    assert wide & set(heard) and not wide & set(heard_again)


@pytest.mark.parametrize("truth, formula", CASES)
def test_a_search_can_be_cancelled_and_gives_back_its_threads(truth, formula):
    def cancel(activity, fraction):
        raise progress.Cancelled

    data = noisy(truth, 0.02)
    before = [pool["num_threads"] for pool in threadpool_info()]
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        cf.fit(data, formula)
    assert [pool["num_threads"] for pool in threadpool_info()] == before


def test_every_kind_of_term_at_once():
    def truth(x):
        return 3 * np.exp(-x / 0.1) + 2 * bell(x, 0.55, 0.015) + 0.3 * np.sin(130 * x) + 4 * np.maximum(x - 0.8, 0)

    formula = (
        "y ~ spline(x, n=1, degree=1, free=True) + fourier(x, free=True) + rbf(x, n=1, free=True)"
        " + equation(a*exp(-x/tau))"
    )
    values = found(cf.fit(noisy(truth, 0.02, 600), formula))
    expected = {"knot 1": 0.8, "period": 2 * np.pi / 130, "peak 1 centre": 0.55, "tau": 0.1}
    assert {name: values[name] for name in expected} == pytest.approx(expected, rel=0.02)


def test_a_term_that_is_switched_off_is_left_alone():
    model = parse_formula("y ~ rbf(x, n=3, free=True) + equation(a*exp(-x/tau))")
    model = model.with_term(0, replace(model.terms[0], enabled=False))
    fit = fit_model(as_table(noisy(decay, 0.01)), model)
    assert fit.model.terms[0] == model.terms[0]
    assert found(fit)["tau"] == pytest.approx(0.2, rel=0.01)


@pytest.mark.parametrize(
    "curve, truth, formula, names",
    [
        (lambda x, a, tau: a * np.exp(-x / tau), [3, 0.2], "y = a*exp(-x/tau)", ["a", "tau"]),
        (lambda x, a, w, p: a * np.sin(w * x + p), [1, 90000, 1], "y = a*sin(w*x + p)", ["a", "w", "p"]),
        (
            lambda x, height, centre, fwhm: height * bell(x, centre, fwhm / np.sqrt(8 * np.log(2))),
            [3, 0.31, 0.0005],
            "y ~ 0 + rbf(x, n=1, free=True)",
            ["peak 1 height", "peak 1 centre", "peak 1 FWHM"],
        ),
    ],
)
def test_many_rows_reach_the_minimum_of_all_of_them(curve, truth, formula, names):
    data = noisy(lambda x: curve(x, *truth), 0.5, 100_000)
    values = found(cf.fit(data, formula))
    expected, covariance = curve_fit(curve, data["x"], data["y"], truth, xtol=1e-14, ftol=1e-14)
    assert np.all(np.abs([values[name] for name in names] - expected) < 0.01 * np.sqrt(np.diag(covariance)))


def test_the_band_allows_for_the_free_parameters():
    at, held = {"x": np.array([0.29, 0.33, 0.41])}, []
    for seed in range(50):
        formula = "y ~ x + rbf(x, centers=[0.31, 0.38], width=[0.02, 0.03], free=True)"
        low, high = cf.fit(noisy(doublet, 0.1, 120, seed), formula).band(at)
        held.append((low < doublet(at["x"])) & (doublet(at["x"]) < high))
    assert 0.89 < np.mean(held) < 0.995


def test_many_precise_rows_keep_their_precision():
    data = noisy(lambda x: x**3 - 8 * np.maximum(x - 0.3, 0) ** 3, 1e-9, 100_000)
    (knot,) = cf.fit(data, "y ~ spline(x, n=1, free=True)").quantities
    assert abs(knot.value - 0.3) < 4 * knot.std_error < 1e-9
