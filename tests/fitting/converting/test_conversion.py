import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.converting import conversion

X = np.linspace(0.5, 3, 80)
DATA = {"x": X, "y": 3 * np.exp(-X) + 1 + 0.02 * np.random.default_rng(1).normal(size=80)}
FORMULAS = [
    "y ~ poly(x, 4)",
    "y ~ 0 + poly(x, 3)",
    "y ~ poly(x, powers=[-1, 0.5, 2])",
    "y ~ spline(log(x), n=3)",
    'y ~ spline(x, n=3, degree=5, ends="natural")',
    'y ~ rbf(x, n=4) + rbf(x, centers=[1], width=0.4, shape="lorentzian")',
    "y ~ abs(x - 1.3) + fourier(sqrt(x), period=2, harmonics=2)",
    "1/y ~ poly(x, 3)",
    "y = a*exp(-x/tau) + c",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_slope_bend_and_area_match_differences_and_quadrature(formula):
    from scipy.integrate import quad

    fit, at, step = cf.fit(DATA, formula), np.array([0.7, 1.6, 2.9]), 1e-5
    assert_allclose(fit.slope(at).value, (fit.predict(at + step) - fit.predict(at - step)) / (2 * step), rtol=1e-6)
    axis = Axis(fit.estimate.design, "A bend")
    differences = (axis.derivatives(at + step, 1) - axis.derivatives(at - step, 1)) / (2 * step)
    assert_allclose(axis.derivatives(at, 2), differences, rtol=1e-5, atol=1e-7)
    expected = quad(lambda x: fit.predict([x])[0], 0.6, 2.5, points=[1.3], epsabs=1e-10)[0]
    assert_allclose(fit.area([0.6, 2.5, 1], [2.5, 0.6, 1]).value, [expected, -expected, 0], rtol=1e-8)


def test_a_lines_slope_and_area_have_the_textbook_intervals():
    fit = cf.fit(DATA, "y ~ x", intervals="analytic")
    slope, area, row = fit.slope([1.0]), fit.area(1, 3), fit.coefficients[1]
    assert_allclose([slope.value[0], slope.low[0], slope.high[0]], [row.value, row.low, row.high])
    assert_allclose([area.low, area.high], 2 * np.array(fit.band([2])))


@pytest.mark.parametrize("formula", ["log(y) ~ poly(x, 3)", "y = a*exp(-x/tau) + c"])
def test_intervals_match_the_ensemble(formula):
    fit, x = cf.fit(DATA, formula, intervals="analytic", replicates=8000), np.linspace(1, 2, 201)
    curves = fit.ensemble(x)
    for found, drawn in (
        (fit.area(1, 2), np.trapezoid(curves, x)),
        (fit.slope([1.5]), np.gradient(curves, x, axis=1)[:, 100]),
    ):
        assert_allclose(found.high - found.low, np.ptp(np.quantile(drawn, [0.025, 0.975])), rtol=0.05)


def test_singular_curves():
    x = np.linspace(0, 4, 30)
    assert_allclose(cf.fit({"x": x, "y": x**0.5}, "y ~ sqrt(x)").area(0, 4).value, 16 / 3, rtol=1e-9)
    pole = cf.fit({"x": X, "y": 1 / X}, "y ~ 1/x")
    assert np.isnan(pole.area(-1, 2).value[0])
    assert np.isnan(cf.fit(DATA, "y ~ log(x)").slope([-1]).value[0])


def test_values_outside_the_calibrated_range_are_flagged():
    fit = cf.fit(DATA, "y ~ x")
    assert conversion.predict(fit, [0.4, 0.5, 3, 3.1]).outside.tolist() == [True, False, False, True]
    assert fit.area([1, 1], [2, 4]).outside.tolist() == [False, True]


def test_several_inputs_convert_forwards_only():
    fit = cf.fit(DATA | {"z": np.sin(9 * X)}, "y ~ x + z")
    assert conversion.predict(fit, {"x": [1, 1], "z": [0, 2]}).outside.tolist() == [False, True]
    with pytest.raises(cf.Error, match="A slope needs a model with one input"):
        fit.slope([1])
