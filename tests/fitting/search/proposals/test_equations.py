import json

import numpy as np
import pytest
from scipy.optimize import curve_fit

import curvefit_gui as cf
from curvefit_gui.expression import evaluate, parse
from tests.fitting.search.signals import bell, decay, found, noisy

EVEN = np.linspace(0, 10, 300)
UNEVEN = np.sort(np.random.default_rng(1).uniform(0, 10, 300))


@pytest.mark.parametrize("x_unit, y_unit", [(1, 1), (1e-9, 1e-12), (1e5, 1e7)])
@pytest.mark.parametrize(
    "equation, truth, x",
    [
        ("a*sin(w*x + p) + b*sin(v*x + q)", {"a": 2, "w": 5, "p": 1, "b": 0.5, "v": 31, "q": 2}, UNEVEN),
        ("a*sin(w*x + p)^2", {"a": 2, "w": 9.3, "p": 1}, EVEN),
        ("a*sin(w*x + k*x^2 + p)", {"a": 2, "w": 3, "k": 0.3, "p": 1}, EVEN),
        ("a/(1 + ((x - m)/g)^2) + b/(1 + ((x - n)/h)^2)", {"a": 2, "m": 3, "g": 0.1, "b": -1, "n": 7, "h": 0.3}, EVEN),
        ("c + a*(x > t)*(1 - exp(-(x - t)/tau))", {"c": 1, "a": 2, "t": 3.03, "tau": 1}, EVEN),
        ("A/sqrt((w^2 - x^2)^2 + (g*x)^2)", {"A": 5, "w": 4, "g": 0.3}, EVEN),
        ("a*(T - x)^b", {"a": 2, "T": 10.3, "b": 0.33}, EVEN),
        ("I*(exp(x/V) - 1)", {"I": 1e-6, "V": 0.6}, EVEN),
    ],
)
def test_no_start_is_needed_in_any_units(equation, truth, x, x_unit, y_unit):
    exact = evaluate(parse(equation), {"x": x, **truth})
    noise = 0.01 * np.ptp(exact) * np.random.default_rng(2).normal(size=len(x))
    fit = cf.fit({"x": x * x_unit, "y": (exact + noise) * y_unit}, f"y = {equation}")
    assert fit.is_sound
    assert fit.statistics["rss"] <= noise @ noise * y_unit**2


def test_places_are_found_in_epoch_seconds():
    data = noisy(lambda x: 2 * np.cos(2 * np.pi * (x - 0.01) / 0.077) + 3 * x + 4 * bell(x, 0.6, 0.02), 0.02)
    data["x"] = 1.7e9 + 1000 * data["x"]
    values = found(cf.fit(data, "y = a*cos(2*pi*(x - x0)/T) + c + d*x + h*exp(-(x - m)^2/(2*s^2))"))
    assert [values["x0"] - 1.7e9, values["T"], values["m"] - 1.7e9, values["s"]] == pytest.approx(
        [10, 77, 600, 20], abs=0.3
    )


def test_two_inputs():
    u, v = np.random.default_rng(0).uniform(1, 5, (2, 80))
    values = found(cf.fit({"u": u, "v": v, "y": 2 * u**1.5 * np.exp(-3 / v)}, "y = a*u^n*exp(-e/v)"))
    assert values == pytest.approx({"a": 2, "n": 1.5, "e": 3}, rel=1e-9)


def test_counts_with_known_errors_agree_with_curve_fit():
    t = np.linspace(0, 600, 120)
    counts = np.random.default_rng(3).poisson(5000 * np.exp(-t / 85) + 40).astype(float)
    data = {"t": t, "counts": counts, "s": np.sqrt(counts)}
    fit = cf.fit(data, "counts = a*exp(-t/tau) + c", sigma="s", intervals="analytic")
    values, covariance = curve_fit(
        lambda t, a, tau, c: a * np.exp(-t / tau) + c, t, counts, [5000, 85, 40], data["s"], True, xtol=1e-14, ftol=0
    )
    assert [each.value for each in fit.coefficients] == pytest.approx(values, rel=1e-6)
    assert [each.std_error for each in fit.coefficients] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)


@pytest.mark.parametrize("start", ["tau=1e-9", "tau=1e9", "tau=-1", "a=1", "tau=between(0, inf), a=between(0, 9)"])
def test_poor_starts_and_loose_bounds_change_nothing(start):
    data = noisy(decay, 0.03)
    fit = cf.fit(data, f"y ~ 0 + equation(a*exp(-x/tau) + c, {start})")
    assert fit.is_sound
    assert found(fit) == pytest.approx(found(cf.fit(data, "y = a*exp(-x/tau) + c")), rel=1e-7)


def test_a_start_on_the_smaller_peak_stays_there():
    data = noisy(lambda x: 3 * bell(x, 0.25, 0.03) + bell(x, 0.7, 0.03), 0.02)
    formula = "y ~ 0 + equation(a*exp(-(x - m)^2/(2*s^2)), m={}, s=0.02)"
    assert found(cf.fit(data, formula.format(0.68)))["m"] == pytest.approx(0.7, abs=0.003)
    assert found(cf.fit(data, formula.format(0.95)))["m"] == pytest.approx(0.25, abs=0.003)


@pytest.mark.parametrize("starts, expected", [("", [0.03, 0.3]), (", p=5, q=0.001", [0.3, 0.03])])
def test_like_summands_follow_their_starts_or_ascend(starts, expected):
    data = noisy(lambda x: 3 * np.exp(-x / 0.03) + 2 * np.exp(-x / 0.3), 0.001)
    values = found(cf.fit(data, f"y ~ 0 + equation(a*exp(-x/p) + b*exp(-x/q){starts})"))
    assert [values["p"], values["q"]] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("phase", [-3, -1.5, 0.2, 2.8])
def test_amplitude_and_frequency_are_positive_and_the_phase_is_within_half_a_turn(phase):
    values = found(cf.fit(noisy(lambda x: 2 * np.sin(50 * x + phase), 0.01), "y = a*sin(w*x + p)"))
    assert values == pytest.approx({"a": 2, "w": 50, "p": phase}, abs=0.01)


def test_nist_minima_need_no_starts_in_other_units(shared_data):
    cases = json.loads((shared_data / "nist/certified.json").read_text(encoding="utf-8"))["nonlinear"]
    del cases["ENSO"], cases["Lanczos1"]  # One has a period written in; the other's residuals are only rounding.
    for name, case in cases.items():
        table = cf.read(shared_data / f"nist/nonlinear/{name}.csv")
        data = {column: table[column] * (1 if column == "y" else 1e-6) for column in table.names}
        fit = cf.fit(data, f"{case['response']} = {case['equation']}")
        assert fit.statistics["rss"] == pytest.approx(float(case["rss"]), rel=1e-6), name


@pytest.mark.parametrize("seed", range(4))
def test_peaks_that_share_a_width_are_all_found(seed):
    x = np.linspace(-0.01, 0.01, 400)
    y = sum(a * np.exp(-((x - m) ** 2) / (2 * 4e-4**2)) for a, m in [(1, -5e-3), (0.6, -3.8e-3), (0.3, 2e-3)])
    summands = " + ".join(f"a{k}*exp(-(x - m{k})^2/(2*s^2))" for k in range(3))
    fit = cf.fit({"x": x, "y": y + np.random.default_rng(400 + seed).normal(0, 0.007, 400)}, f"y = {summands}")
    assert sorted(found(fit)[f"m{k}"] for k in range(3)) == pytest.approx([-5e-3, -3.8e-3, 2e-3], abs=3e-5)


@pytest.mark.parametrize("height", [1e-4, 1.8, 1e9])
def test_an_amplitude_that_also_sets_the_rate_is_found(height):
    t = np.linspace(0, 5e4, 24)
    y = height * (np.exp(-np.exp(3e-4 * (9000 - t) + 1)) + np.random.default_rng(0).normal(0, 0.003, 24))
    fit = cf.fit({"t": t, "y": y}, "y = A*exp(-exp(mu*2.718/A*(lag - t) + 1))")
    assert [found(fit)["A"], found(fit)["lag"]] == pytest.approx([height, 9000], rel=0.02)


@pytest.mark.parametrize(
    "formula, span, truth",
    [
        ("a*sin(w*x + b*sin(v*x))", (0, 1), lambda x: np.sin(200 * x + 1.5 * np.sin(17 * x))),
        ("a*sin(w*(exp(x/T) - 1))", (0, 2.3), lambda x: np.sin(31 * (np.exp(x) - 1))),
        ("a*sin(w*x + k*x^2 + phase)", (0, 0.02), lambda x: np.sin(6e3 * x + 5e5 * x**2 + 1)),
        ("a/sqrt(1 + Q^2*(x/f0 - f0/x)^2)", (9.997e6, 1.0002e7), lambda x: 1 / np.hypot(1, 4e4 * (x / 1e7 - 1e7 / x))),
        (
            "a*(exp(-((x - m)/w)^2) + 0.5*exp(-((x - m - split)/w)^2))",
            (586, 593),
            lambda x: np.exp(-(((x - 589) / 0.12) ** 2)) + 0.5 * np.exp(-(((x - 589.6) / 0.12) ** 2)),
        ),
    ],
)
def test_sweeps_resonances_and_doublets_need_no_start(formula, span, truth):
    x = np.linspace(*span, 1000)
    fit = cf.fit({"x": x, "y": truth(x) + np.random.default_rng(0).normal(0, 0.01, len(x))}, f"y = {formula}")
    assert fit.predict({"x": x}) == pytest.approx(truth(x), abs=0.01)
