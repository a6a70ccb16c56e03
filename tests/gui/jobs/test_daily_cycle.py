"""A simulated temperature log: the first hours are left out, and a drift is split from a daily cycle."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

ROWS, DAY, MEMORY, NOISE = 1440, 86400, 0.8, 0.3
SECONDS = 600 * np.arange(ROWS)
DAYS = SECONDS / DAY
CORRELATION = MEMORY ** np.abs(np.subtract.outer(np.arange(ROWS), np.arange(ROWS)))


def simulated_log():
    noise = NOISE * np.linalg.cholesky(CORRELATION) @ np.random.default_rng(3).normal(size=ROWS)
    temperature = 18 + 0.12 * DAYS + 1.5 * np.sin(2 * np.pi * DAYS + 0.7) + noise + 8 * (DAYS < 0.3)
    return {"time": (np.datetime64("2025-03-02T18:00:00") + SECONDS).astype(str), "temperature (°C)": temperature}


def test_drift_per_day_and_amplitude_have_errors_that_allow_for_correlated_noise(user):
    user.open(log := simulated_log())
    user.click("Exclude")
    low, high = np.sort(log["temperature (°C)"])[[0, -1]]
    user.hand.drag(user.hand.pixel((0, high)) - QPoint(6, 3), (0.5 * DAY, low))
    kept = user.document.table.included
    assert not kept[DAYS < 0.45].any() and kept[DAYS > 0.55].all()

    user.type("Degree", "1\r")
    user.click("Time in")
    user.choose("days")
    user.menu("Model", "Add a term", "Harmonics")

    basis = np.column_stack([np.ones(ROWS), DAYS, np.sin(2 * np.pi * DAYS), np.cos(2 * np.pi * DAYS)])[kept]
    solver = np.linalg.pinv(basis)
    values = solver @ log["temperature (°C)"][kept]
    # The errors that the true noise gives: three times those of the textbook formula.
    errors = NOISE * np.sqrt(np.diag(solver @ CORRELATION[np.ix_(kept, kept)] @ solver.T))
    drift = user.table("Coefficients")[1]
    assert (drift["Value"].number, drift["Unit"].text) == (pytest.approx(values[1]), "°C/day")
    assert drift["Std. error"].number == pytest.approx(errors[1], rel=0.4)
    amplitude = user.document.current_fit.quantities[0]
    assert amplitude.value == pytest.approx(np.hypot(*values[2:]))
    assert amplitude.std_error == pytest.approx(errors[2], rel=0.4)
    assert user.bench.results.coefficients.quantities.cells.rows[0][1].number == amplitude.value
    assert any("correlated noise" in entry for entry in user.hand.legend)
