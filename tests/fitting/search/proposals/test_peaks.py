import json

import numpy as np
import pytest

import curvefit_gui as cf
from tests.fitting.search.signals import bell, doublet, found, noisy, says


@pytest.mark.parametrize("start", ["n=2", "centers=[0.7, 0.9]", "centers=[0.33, 0.34], width=0.2", "centers=[5, 6]"])
def test_overlapping_peaks_are_found_from_anywhere(start):
    peaks = cf.fit(noisy(doublet, 0.03), f"y ~ x + rbf(x, {start}, free=True)").model.terms[1]
    assert [*peaks.centers, *peaks.widths] == pytest.approx([0.31, 0.38, 0.02, 0.03], abs=0.001)


def test_each_click_keeps_its_peak():
    fit = cf.fit(noisy(doublet, 0.03), "y ~ x + rbf(x, centers=[0.4, 0.3], free=True)")
    assert fit.model.terms[1].centers == pytest.approx([0.38, 0.31], abs=0.001)
    assert not says(fit, "moved")


def test_clicked_peaks_are_not_given_up_for_a_larger_one():
    data = noisy(lambda x: bell(x, 0.15, 0.02) + 3 * bell(x, 0.5, 0.02) + bell(x, 0.8, 0.015), 0.03)
    fit = cf.fit(data, "y ~ rbf(x, centers=[0.16, 0.79], free=True)")
    assert fit.model.terms[0].centers == pytest.approx([0.15, 0.8], abs=0.002)


def test_a_centre_that_had_to_move_far_is_reported():
    assert says(cf.fit(noisy(doublet, 0.03), "y ~ x + rbf(x, centers=[0.31, 0.9], free=True)"), "moved peak 2 from 0.9")


def test_locks_hold():
    formula = "y ~ x + rbf(x, centers=[0.9, 0.311], width=[0.031, 0.1], free=True, lock=[2], lock_width=[1])"
    peaks = cf.fit(noisy(doublet, 0.03), formula).model.terms[1]
    assert (peaks.centers[1], peaks.widths[0]) == (0.311, 0.031)
    assert (peaks.centers[0], peaks.widths[1]) == pytest.approx((0.38, 0.02), abs=0.002)


def test_lorentzian_dips():
    data = noisy(lambda x: 5 - 2 / (1 + ((x - 0.3) / 0.01) ** 2) - 1 / (1 + ((x - 0.72) / 0.05) ** 2), 0.01)
    values = found(cf.fit(data, 'y ~ rbf(x, n=2, shape="lorentzian", free=True)'))
    assert [values["peak 1 FWHM"], values["peak 2 FWHM"]] == pytest.approx([0.02, 0.1], rel=0.03)


def test_a_peak_on_one_outlier_is_not_a_good_fit():
    data = noisy(np.zeros_like, 0.01)
    data["y"][123] = 5
    fit = cf.fit(data, "y ~ rbf(x, n=1, free=True)")
    assert fit.model.terms[0].widths[0] > 0.4 / 400
    assert not fit.is_sound and says(fit, "shrunk")


@pytest.mark.parametrize("start", ["centers=[108, 152]", "n=2"])
def test_peaks_on_a_decaying_baseline_match_nist(shared_data, start):
    certified = json.loads((shared_data / "nist/certified.json").read_text(encoding="utf-8"))["nonlinear"]["Gauss3"]
    formula = f"y ~ 0 + equation(a*exp(-b*x)) + rbf(x, {start}, free=True)"
    fit = cf.fit(shared_data / "nist/nonlinear/Gauss3.csv", formula, intervals="analytic")
    rows = {each.basis: each for each in fit.quantities}
    fwhm = 2 * np.sqrt(np.log(2))
    for name, parameter, factor in (("1 centre", "b4", 1), ("2 centre", "b7", 1), ("2 FWHM", "b8", fwhm)):
        assert rows[f"peak {name}"].value == pytest.approx(factor * float(certified["parameters"][parameter]), rel=1e-7)
        error = factor * float(certified["std_errors"][parameter])
        assert rows[f"peak {name}"].std_error == pytest.approx(error, rel=1e-5)
