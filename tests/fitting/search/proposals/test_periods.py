import numpy as np
import pytest

import curvefit_gui as cf
from tests.fitting.search.signals import noisy, says


def two_cycles(x):
    return x + np.sin(2 * np.pi * x / 0.073 + 1) + 0.4 * np.sin(2 * np.pi * x / 0.19)


def period(data, settings=""):
    return cf.fit(data, f"y ~ x + fourier(x, {settings}free=True)").model.terms[1].period


@pytest.mark.parametrize("start", ["", "period=0.082, ", "period=0.4, ", "period=0.01, "])
def test_the_strongest_cycle_is_found_from_anywhere(start):
    assert period(noisy(two_cycles, 0.2), start) == pytest.approx(0.073, rel=0.005)


def test_a_start_near_a_weaker_cycle_stays_with_it():
    assert period(noisy(two_cycles, 0.2), "period=0.2, ") == pytest.approx(0.19, rel=0.03)


def test_two_terms_find_two_cycles():
    fit = cf.fit(noisy(two_cycles, 0.2), "y ~ x + fourier(x, free=True) + fourier(x, free=True)")
    assert [term.period for term in fit.model.terms[1:]] == pytest.approx([0.073, 0.19], rel=0.01)


@pytest.mark.parametrize("first, third", [(1, 0), (0.3, 1)])
def test_harmonics_give_neither_a_multiple_nor_a_fraction_of_the_period(first, third):
    data = noisy(lambda x: first * np.sin(20 * np.pi * x) + third * np.sin(60 * np.pi * x), 0.2)
    assert period(data, "harmonics=3, ") == pytest.approx(0.1, rel=0.005)


def test_uneven_rows_show_a_cycle_shorter_than_two_mean_spacings():
    random = np.random.default_rng(0)
    t = random.uniform(0, 1e5, 150)
    data = {"x": 1.7e9 + t, "y": np.sin(2 * np.pi * t / 800) + 0.3 * random.normal(size=150)}
    assert period(data) == pytest.approx(800, rel=0.001)


def test_a_trend_is_not_passed_off_as_a_cycle():
    assert says(cf.fit(noisy(lambda x: x**2, 0.001), "y ~ fourier(x, free=True)"), "may be a trend")


def test_a_cycle_is_preferred_to_a_trend_that_the_model_lacks():
    assert period(noisy(lambda x: 9 * x**2 + 0.3 * np.sin(2 * np.pi * x / 0.05), 0.05)) == pytest.approx(0.05, rel=0.01)


@pytest.mark.parametrize("formula", ["y ~ fourier(x, free=True)", "y = a*sin(2*pi*x/P + phase) + c"])
def test_one_reading_a_night_shows_a_cycle_of_hours(formula):
    random = np.random.default_rng(1)
    x = random.integers(0, 300, 150) + random.uniform(0, 0.25, 150)
    truth = np.sin(2 * np.pi * x / 0.567)
    fit = cf.fit({"x": x, "y": truth + 0.2 * random.normal(size=150)}, formula)
    assert fit.predict({"x": x}) == pytest.approx(truth, abs=0.15)


@pytest.mark.parametrize("jitter, noise", [(1e-4, 1e-3), (0.003, 0.3), (0.05, 1)])
def test_a_jittered_clock_does_not_give_an_alias(jitter, noise):
    for seed in range(5):
        random = np.random.default_rng(seed)
        x = np.arange(200) + jitter * random.normal(size=200)
        assert period({"x": x, "y": np.sin(2 * np.pi * x / 7.3) + noise * random.normal(size=200)}) == pytest.approx(
            7.3, rel=0.02
        )
