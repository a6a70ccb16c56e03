import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.fitting.converting.inversion import solve_for_input

X = np.linspace(-3, 3, 61)
NOISE = np.random.default_rng(3).normal(size=61)


def values(roots):
    return [root.value for root in roots]


def test_a_line_gives_fiellers_interval():
    from scipy.special import stdtrit

    y = 2 + 0.5 * X + 0.3 * NOISE
    slope, level = np.polyfit(X, y, 1)
    spread = np.sum((y - level - slope * X) ** 2) / 59 * stdtrit(59, 0.975) ** 2
    gap = 3.4 - level
    limits = np.roots([slope**2 - spread / (X @ X), -2 * slope * gap, gap**2 - spread * (1 + 1 / 61)])
    (root,) = cf.fit({"x": X, "y": y}, "y ~ x", intervals="analytic").inverse(3.4)
    assert_allclose([root.value, root.low, root.high], [gap / slope, *sorted(limits)], rtol=1e-10)
    assert root.high > 3


def test_a_slope_lost_in_the_noise_has_no_limits():
    fit = cf.fit({"x": X, "y": NOISE - np.polyval(np.polyfit(X, NOISE, 1), X) + 0.01 * X}, "y ~ x")
    (root,) = fit.inverse(0)
    assert (root.low, root.high) == (-np.inf, np.inf)


def test_tangencies_ends_and_close_pairs():
    fit = cf.fit({"x": X, "y": (X - 0.123) ** 2}, "y ~ poly(x, 2)")
    assert_allclose(values(fit.inverse(0)), [0.123], atol=1e-12)
    assert_allclose(values(fit.inverse(1e-10)), [0.123 - 1e-5, 0.123 + 1e-5], atol=1e-9)
    assert values(fit.inverse(fit.predict([-3])[0])) == [-3]
    assert_allclose(values(fit.inverse(fit.predict([3])[0])), [-2.754, 3], rtol=1e-14)
    assert fit.inverse(-1e-9) == ()


def test_every_cycle_and_a_narrow_peak_are_found():
    x = np.linspace(0, 1, 20_000)
    waves = cf.fit({"x": x, "y": np.sin(2 * np.pi * x * 300)}, "y ~ fourier(x, period=1/300)")
    assert len(waves.inverse(0.999)) == 600
    peak = cf.fit(
        {"x": x, "y": np.exp(-((x - 0.3001) ** 2) / (2 * 4e-5**2))}, "y ~ rbf(x, centers=[0.3001], width=4e-5)"
    )
    assert_allclose(values(peak.inverse(np.exp(-0.5))), [0.3001 - 4e-5, 0.3001 + 4e-5], rtol=1e-12)


def test_a_jump_or_a_pole_is_no_solution():
    step = cf.fit({"x": X, "y": X + 2 * (X > 0.55) + 0.01 * NOISE}, "y ~ x + (x > 0.55)")
    assert step.inverse(1.5) == ()
    pole = cf.fit({"x": X, "y": 1 / (X - 0.55)}, "y ~ 1/(x - 0.55)")
    assert pole.inverse(0) == ()
    assert_allclose(values(pole.inverse(2)), [1.05])


@pytest.mark.parametrize(
    "formula", ["1/(T + 273.15) ~ poly(log(R), powers=[1, 3])", "T ~ spline(log(R), n=4)", "T = a + b*R^c"]
)
def test_limits_lie_on_the_prediction_band(formula):
    resistance = np.geomspace(500, 3e5, 61)
    kelvin = 1 / (1.1e-3 + 2.3e-4 * np.log(resistance) + 9e-8 * np.log(resistance) ** 3)
    fit = cf.fit({"R": resistance, "T": kelvin - 273.15 + 0.05 * NOISE}, formula)
    (root,) = fit.inverse(25)
    low, high = fit.band([root.low, root.high], "prediction")
    assert_allclose([fit.predict([root.value])[0], low[0], high[1]], 25, rtol=1e-10)


def test_many_readings_agree_with_single_ones():
    fit = cf.fit({"x": X, "y": X**3 - 4 * X + 0.2 * NOISE}, "y ~ spline(x, n=3)")
    readings = np.append(np.random.default_rng(0).uniform(-17, 17, 40_000), np.nan)
    found = solve_for_input(fit, readings, most=2)
    assert set(found.count) == {0, 1, 3}
    assert found.count[-1] == 0
    for row in range(0, 40_000, 2500):
        roots = fit.inverse(readings[row])
        assert len(roots) == found.count[row]
        for slot, root in enumerate(roots[:2]):
            assert_allclose(found.value[row, slot], root.value, rtol=1e-13)
            assert_allclose([found.low[row, slot], found.high[row, slot]], [root.low, root.high], atol=1e-4)


def test_epoch_seconds_keep_their_digits():
    fit = cf.fit({"x": 1.7e9 + X, "y": X + 0.001 * NOISE}, "y ~ poly(x, 3)")
    assert_allclose(fit.inverse(1.2345)[0].value - 1.7e9, 1.2345, atol=1e-3)


def test_refusals():
    with pytest.raises(cf.Error, match="one input, but this one has 2: x, z"):
        cf.fit({"x": X, "z": NOISE, "y": X}, "y ~ x + z").inverse(1)
    with pytest.raises(cf.Error, match="finite"):
        cf.fit({"x": X, "y": X}, "y ~ x").inverse("warm")


def test_a_fast_sine_in_an_expression_has_all_its_solutions_counted():
    x = np.linspace(0, 10, 20_000)
    fit = cf.fit({"x": x, "y": np.sin(2 * np.pi * 150 * x)}, "y ~ 0 + sin(2*pi*150*x)")
    assert solve_for_input(fit, [0.5], most=1).count[0] == 3000


def test_a_line_narrower_than_the_grid_is_solved_in_an_equation():
    x = np.r_[np.linspace(0, 10, 20_000), np.linspace(3.33368, 3.33372, 5)]
    data = {"x": x, "y": np.exp(-(((x - 3.3337) / 2e-5) ** 2))}
    fit = cf.fit(data, "y ~ 0 + equation(a*exp(-((x - m)/w)^2), m=fixed(3.3337), w=fixed(2e-5))")
    assert [root.value - 3.3337 for root in fit.inverse(np.exp(-1))] == pytest.approx([-2e-5, 2e-5])
