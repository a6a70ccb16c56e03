"""Simulated counts with a column of σ: a decay constant with its error, and no start values."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from tests.gui.jobs.user import CTRL


def decay(time, a, tau, c):
    return a * np.exp(-time / tau) + c


TIME = np.arange(0, 60, 0.5)
SIGMA = np.sqrt(decay(TIME, 1500, 12.5, 40))
COUNTS = np.round(decay(TIME, 1500, 12.5, 40) + SIGMA * np.random.default_rng(5).normal(size=len(TIME)))
COLUMNS = {"time (s)": TIME, "counts": COUNTS, "sigma": SIGMA}


def test_a_preset_and_the_offered_sigma_give_tau(user):
    user.open(COLUMNS)
    user.menu("Model", "Fit a preset", "Decay and growth", "Decay\t")
    user.click('Use "sigma" as known σ')
    values, covariance = curve_fit(decay, TIME, COUNTS, (1500, 12, 40), SIGMA, absolute_sigma=True)
    tau = next(row for row in user.table("Coefficients") if row["Basis"].text == "tau")
    assert tau["Value"].number == pytest.approx(values[1], rel=1e-6)
    assert tau["Std. error"].number == pytest.approx(np.sqrt(covariance[1, 1]), rel=1e-3)
    assert "reduced χ²" in user.window.status.scores.text()


def test_a_typed_equation_is_fitted_and_exported_from_the_keyboard_alone(user):
    user.open(COLUMNS)
    user.key("L", CTRL)
    user.key("A", CTRL)
    user.qtbot.keyClicks(user.window.focusWidget(), "counts = a*exp(-time/tau) + c\r")
    user.activate(user.window)
    user.key("F6")
    user.key("F6")
    for _ in range(30):
        if user.window.focusWidget() is user.bench.designer.sigma_offer.use:
            break
        user.key("Tab")
    user.key("Space")
    exported = {row["basis"]: float(row["value"]) for row in user.export_coefficients()}
    values, _ = curve_fit(decay, TIME, COUNTS, (1500, 12, 40), SIGMA)
    assert [exported[name] for name in ("a", "tau", "c")] == pytest.approx(values, rel=1e-6)
