"""A simulated thermistor, linearised to 0.05 °C for firmware."""

import numpy as np

from tests.export.fits import compiled

TOLERANCE = 0.05
RESISTANCE = np.geomspace(700, 97_000, 49).round(2)
BETWEEN = np.geomspace(700, 97_000, 500)


def true_temperature(resistance):
    return 1 / (1.129148e-3 + 2.34125e-4 * np.log(resistance) + 8.76741e-8 * np.log(resistance) ** 3) - 273.15


TEMPERATURE = true_temperature(RESISTANCE) + np.random.default_rng(1).normal(0, 0.008, 49)
COLUMNS = {"Resistance (Ω)": RESISTANCE, "Temperature (°C)": TEMPERATURE}


def test_steinhart_hart_becomes_c_code_and_a_lookup_table(user):
    user.open(COLUMNS)
    user.menu("Model", "Fit a preset", "Temperature", "Steinhart–Hart (°C)")
    user.menu("Model", "Find smallest")
    user.type("Tolerance", str(TOLERANCE))
    user.key("Return")
    user.tab("Statistics")
    assert user.bench.results.statistics.verdict.text() == "✓ Pass: every fitted row is within ±0.05 °C."

    predict = compiled(user.export("C function", "curve.c"), 1)
    powers = np.log(RESISTANCE)[:, None] ** [0, 1, 3]
    expected = 1 / (powers @ np.linalg.lstsq(powers, 1 / (TEMPERATURE + 273.15))[0]) - 273.15
    np.testing.assert_allclose(predict(RESISTANCE), expected, atol=1e-8)

    lookup = compiled(user.export("Lookup table (C)", "table.c"), 1, "lookup")
    assert np.abs(lookup(RESISTANCE) - TEMPERATURE).max() <= TOLERANCE
    assert np.abs(lookup(BETWEEN) - true_temperature(BETWEEN)).max() <= TOLERANCE


def test_the_smallest_decreasing_spline_meets_the_tolerance(user):
    user.open(COLUMNS)
    user.click("Constraints")
    user.click("Decreasing")
    user.click("Suggest and tolerance")
    user.type("Tolerance", str(TOLERANCE))
    user.click("Find smallest model")
    predict = compiled(user.export("C function", "curve.c"), 1)
    assert np.abs(predict(RESISTANCE) - TEMPERATURE).max() <= TOLERANCE
    assert np.all(np.diff(predict(BETWEEN)) < 0)
