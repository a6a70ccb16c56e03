"""A simulated load cell: the degree that the data supports, its coefficients, and a reading turned into a load."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import stdtrit

LOAD = np.tile(np.linspace(150, 3000, 20), 2)
SIGNAL = 7e-4 + 7.3e-4 * LOAD - 3.2e-9 * LOAD**2 + np.random.default_rng(1).normal(0, 2e-4, 40)


def textbook_inverse(reading):
    """Where the curve, and the edges of its 95% prediction band, cross the reading."""
    values, covariance = np.polyfit(LOAD, SIGNAL, 2, cov=True)
    variance = np.sum((SIGNAL - np.polyval(values, LOAD)) ** 2) / 37

    def miss(load, side):
        row = load ** np.array([2, 1, 0])
        return row @ values + side * stdtrit(37, 0.975) * np.sqrt(variance + row @ covariance @ row) - reading

    return [brentq(miss, 150, 3000, args=(side,)) for side in (0, 1, -1)]


def test_the_degree_is_chosen_and_a_reading_is_converted(user):
    user.open({"load (N)": LOAD, "signal (mV)": SIGNAL})
    user.tab("Sweep")
    user.click("Use the simplest good model")
    values = [float(row["value"]) for row in user.export_coefficients()]
    np.testing.assert_allclose(values, np.polyfit(LOAD, SIGNAL, 2)[::-1], rtol=1e-8)

    user.tab("Convert")
    user.control("What to work out").setFocus()
    user.key("Down")
    user.type("Values to convert", "1.5 2.5")
    inside, beyond = user.table("Converted values")
    found = [inside[header].number for header in ("load (N)", "95% low", "95% high")]
    assert found == pytest.approx(textbook_inverse(1.5), abs=1e-3)
    assert beyond["Remark"].text.startswith("No solution")
    assert user.bench.convert.explanation.text().startswith("2.5: No solution")
