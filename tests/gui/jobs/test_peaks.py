"""Two simulated, overlapping peaks on a falling baseline."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

FWHM_PER_SIGMA = np.sqrt(8 * np.log(2))
X = np.arange(1.0, 251)


def peak(x, centre, fwhm, area):
    sigma = fwhm / FWHM_PER_SIGMA
    return area / (sigma * np.sqrt(2 * np.pi)) * np.exp(-(((x - centre) / sigma) ** 2) / 2)


def spectrum(x, *values):
    return peak(x, *values[:3]) + peak(x, *values[3:6]) + np.polyval(values[6:], x / 100)


TRUTH = [112, 39, 4200, 148, 33, 2550, -7, 43, -102, 98]
Y = spectrum(X, *TRUTH) + np.random.default_rng(2).normal(0, 2.3, len(X))


def test_two_clicked_centres_are_refined_drawn_alone_and_measured(user):
    user.open({"x (nm)": X, "signal (V)": Y})
    user.click("Centre")
    for place in ((108, 60), (153, 60)):
        user.hand.click(place)
    user.click("Refine")
    user.click("Contributions")

    expected, covariance = curve_fit(spectrum, X, Y, TRUTH, xtol=1e-12, ftol=1e-12)
    headers = ("Centre (nm)", "FWHM (nm)", "Area (V·nm)")
    cells = [row[header] for row in user.table("Quantities") for header in headers]
    assert [cell.number for cell in cells] == pytest.approx(expected[:6], rel=1e-4)
    errors = [float(cell.text.split(" ± ")[1]) for cell in cells]
    assert errors == pytest.approx(np.sqrt(np.diag(covariance))[:6], rel=0.05)

    drawn = user.bench.canvas.presenter.trace
    for part, values in zip(drawn.contributions[-2:], expected[:6].reshape(2, 3), strict=True):
        np.testing.assert_allclose(part.values, peak(drawn.x, *values), atol=0.02)

    user.click("Show intervals")
    limits = map(float, user.table("Quantities")[0]["Centre (nm)"].text.split(" to "))
    assert list(limits) == pytest.approx(expected[0] + np.array([-1.97, 1.97]) * errors[0], abs=0.02)
