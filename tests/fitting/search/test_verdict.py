import numpy as np
import pytest

import curvefit_gui as cf
from tests.fitting.search.signals import decay, found, noisy, says


@pytest.mark.parametrize(
    "setting, name, value",
    [("a=between(0, 2)", "a", 2), ("tau=between(0.3, 1)", "tau", 0.3), ("c=between(-inf, 0.9)", "c", 0.9)],
)
def test_a_parameter_at_its_bound(setting, name, value):
    fit = cf.fit(noisy(decay, 0.03), f"y ~ 0 + equation(a*exp(-x/tau) + c, {setting})")
    assert found(fit)[name] == pytest.approx(value, rel=1e-6)
    assert not fit.is_sound and says(fit, f"{name} stopped at its")


def test_a_parameter_that_runs_off():
    fit = cf.fit(noisy(lambda x: x + 0.1 * x**2, 0.01), "y ~ 0 + equation(V*x/(K + x), K=between(0, inf))")
    assert not fit.is_sound and says(fit, "towards infinity")


@pytest.mark.parametrize("equation", ["a*b*exp(-x/tau) + c", "a*exp(-(x - b)/tau) + c"])
def test_redundant_parameters_give_the_right_curve_and_a_warning(equation):
    data = noisy(decay, 0.03)
    fit = cf.fit(data, f"y = {equation}")
    assert fit.predict(data) == pytest.approx(decay(data["x"]), abs=0.03)
    assert not fit.is_sound and says(fit, "cannot separate")


def test_an_undefined_start_is_replaced_and_reported():
    fit = cf.fit(noisy(lambda x: np.log(x + 0.1), 0.01), "y ~ 0 + equation(a*log(x - b), b=0.5)")
    assert found(fit)["b"] == pytest.approx(-0.1, rel=0.02)
    assert says(fit, "undefined at some rows with the given start")


def test_an_equation_that_is_never_defined():
    with pytest.raises(cf.Error, match="undefined"):
        cf.fit(noisy(decay, 0.03), "y = a*log(-1 - x - b^2)")


def test_a_decay_in_epoch_seconds_says_what_to_write():
    data = noisy(decay, 0.03)
    fit = cf.fit({"x": 1.7e9 + 1000 * data["x"], "y": data["y"]}, "y = a*exp(-x/tau) + c")
    assert not fit.is_sound and says(fit, "(x - 1700000000)")


@pytest.mark.parametrize(
    "formula",
    [
        "y = a*exp(-x/tau) + c",
        "y ~ spline(x, n=2, degree=1, free=True)",
        "y ~ rbf(x, n=2, free=True)",
        "y ~ fourier(x, free=True)",
    ],
)
@pytest.mark.parametrize("x, y", [([1], [2]), ([0, 1], [2, 5]), ([3] * 9, range(9)), (range(20), [0] * 20)])
def test_data_that_cannot_decide_is_never_a_good_fit(formula, x, y):
    assert not cf.fit({"x": np.array(x, float), "y": np.array(y, float)}, formula).is_sound
