"""Each preset, on simulated data with no start values."""

import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui.expression import evaluate
from curvefit_gui.model import Equation
from curvefit_gui.model.presets import presets

BY_NAME = {preset.name: preset for preset in presets()}
TIME, DOSES = np.linspace(0, 10, 200), np.r_[0, np.geomspace(1e-3, 1e3, 39)]

# For each parameter: its true value, and the powers of the units of x and of y that it carries.
SCALABLE = {
    "Decay": (TIME, {"a": (3, 0, 1), "tau": (2, 1, 0), "c": (1, 0, 1)}),
    "Decay by half-life": (TIME, {"a": (3, 0, 1), "half_life": (1.3, 1, 0), "c": (1, 0, 1)}),
    "Double decay": (TIME, {"a1": (3, 0, 1), "tau1": (0.3, 1, 0), "a2": (2, 0, 1), "tau2": (3, 1, 0), "c": (1, 0, 1)}),
    "Stretched decay": (TIME, {"a": (3, 0, 1), "tau": (2, 1, 0), "beta": (0.6, 0, 0), "c": (1, 0, 1)}),
    "Rise to a limit": (TIME, {"y0": (20, 0, 1), "a": (5, 0, 1), "tau": (3, 1, 0)}),
    "Exponential growth": (TIME, {"a": (2, 0, 1), "k": (0.4, -1, 0)}),
    "Power law": (TIME[1:], {"a": (2, -1.5, 1), "b": (1.5, 0, 0)}),
    "Four-parameter logistic": (DOSES, {"d": (2, 0, 1), "a": (0.3, 0, 1), "ec50": (4, 1, 0), "hill": (1.4, 0, 0)}),
    "Sigmoid step": (TIME, {"y0": (3, 0, 1), "a": (-2, 0, 1), "x0": (6, 1, 0), "w": (0.3, 1, 0)}),
    "Gompertz growth": (TIME, {"a": (2, 0, 1), "k": (0.9, -1, 0), "x0": (3, 1, 0)}),
    "Michaelis–Menten": (DOSES, {"Vmax": (7, 0, 1), "Km": (0.8, 1, 0)}),
    "Hill": (TIME, {"top": (2, 0, 1), "n": (2.5, 0, 0), "K": (3, 1, 0)}),
    "Gaussian peak": (TIME, {"a": (2, 0, 1), "x0": (7, 1, 0), "sigma": (0.2, 1, 0), "c": (1, 0, 1)}),
    "Lorentzian peak": (TIME, {"a": (-2, 0, 1), "x0": (3, 1, 0), "gamma": (0.2, 1, 0), "c": (5, 0, 1)}),
    "Sine": (TIME, {"a": (2, 0, 1), "f": (3.7, -1, 0), "phase": (2.5, 0, 0), "c": (1, 0, 1)}),
    "Damped sine": (TIME, {"a": (2, 0, 1), "tau": (3, 1, 0), "f": (1.3, -1, 0), "phase": (-2, 0, 0), "c": (1, 0, 1)}),
    "Low-pass response": (DOSES, {"gain": (10, 0, 1), "fc": (5, 1, 0)}),
    "Arrhenius": (np.linspace(280, 360, 30), {"A": (1e6, 0, 1), "Ea": (4e4, 1, 0)}),
}
IN_CELSIUS = {
    "Thermistor beta": (np.linspace(-20, 100, 40), {"R25": (1e4, 0, 1), "beta": (3950, 0, 0)}),
    "Callendar–Van Dusen": (
        np.linspace(-200, 600, 60),
        {"R0": (100, 0, 1), "A": (3.9083e-3, 0, 0), "B": (-5.775e-7, 0, 0), "C": (-4.183e-12, 0, 0)},
    ),
    "Callendar–Van Dusen (from 0 °C)": (
        np.linspace(0, 600, 30),
        {"R0": (100, 0, 1), "A": (3.9083e-3, 0, 0), "B": (-5.775e-7, 0, 0)},
    ),
}
THERMISTORS = {"Steinhart–Hart (K)": 0, "Steinhart–Hart (°C)": 273.15}


def test_every_preset_is_tested_and_explains_its_parameters():
    assert {*SCALABLE, *IN_CELSIUS, *THERMISTORS} == set(BY_NAME)
    for preset in presets():
        (term,) = preset.model("x", "y").bind(["x", "y"]).terms
        fitted = [each.name for each in term.parameters] if isinstance(term, Equation) else []
        assert sorted(fitted) == sorted(preset.parameters)


@pytest.mark.parametrize("x_unit, y_unit", [(1, 1), (1e-9, 1e-12), (1e6, 1e9)])
@pytest.mark.parametrize("name", [*SCALABLE, *IN_CELSIUS])
def test_the_truth_is_recovered(name, x_unit, y_unit):
    x, parameters = (SCALABLE | IN_CELSIUS)[name]
    x = x * x_unit if name in SCALABLE else x
    truth = {key: value * x_unit**across * y_unit**up for key, (value, across, up) in parameters.items()}
    model = BY_NAME[name].model("t", "v")
    exact = evaluate(model.terms[0].expression, {"t": x, **truth})
    noisy = exact + (0.002 if name in SCALABLE else 1e-5) * np.ptp(exact) * np.random.default_rng(0).normal(size=len(x))
    fit = cf.fit({"t": x, "v": noisy}, model.text, intervals="analytic")
    assert fit.is_sound
    for row in fit.coefficients:
        assert abs(row.value - truth[row.basis]) < 4 * row.std_error < 2 * abs(truth[row.basis])


@pytest.mark.parametrize("name", THERMISTORS)
def test_steinhart_hart(name):
    resistance, truth = np.geomspace(500, 3e5, 30), [1.129e-3, 2.341e-4, 8.775e-8]
    kelvin = 1 / (truth[0] + truth[1] * np.log(resistance) + truth[2] * np.log(resistance) ** 3)
    fit = cf.fit({"R": resistance, "T": kelvin - THERMISTORS[name]}, BY_NAME[name].model("R", "T").text)
    assert [row.value for row in fit.coefficients] == pytest.approx(truth, rel=1e-8, abs=0)


def test_parameters_avoid_the_names_of_columns():
    data = {"tau": TIME, "a": 1 + 3 * np.exp(-TIME / 2), "c": TIME, "c_2": TIME}
    fit = cf.fit(data, BY_NAME["Decay"].model("tau", "a", data).text)
    assert {row.basis: row.value for row in fit.coefficients} == pytest.approx({"a_2": 3, "tau_2": 2, "c_3": 1})
    assert BY_NAME["Decay"].meanings(data)["tau_2"] == "time constant"


def test_columns_called_y_and_x_the_other_way_round():
    assert BY_NAME["Power law"].model("y", "x").text == "x = a*y^b"


def test_a_decay_in_epoch_seconds_counts_from_its_start():
    t = 1.7e9 + 100 * TIME
    model = BY_NAME["Decay"].model("t", "v", x_range=(t[0], t[-1]))
    fit = cf.fit({"t": t, "v": 1 + 3 * np.exp(-TIME / 2)}, model.text)
    assert [row.value for row in fit.coefficients] == pytest.approx([3, 200, 1], rel=1e-6)
