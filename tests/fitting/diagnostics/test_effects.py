import numpy as np
import pytest
import statsmodels.api as sm

import curvefit_gui as cf
from curvefit_gui.fitting.diagnostics.effects import standardised_coefficients
from tests.fitting.diagnostics.simulated import line


def test_standardised_coefficients_are_those_of_standardised_columns():
    data = line()
    columns = np.column_stack([data["y"], data["x"], data["x"] ** 2, data["z"]])
    scaled = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    peer = sm.OLS(scaled[:, 0], sm.add_constant(scaled[:, 1:])).fit()
    found = standardised_coefficients(cf.fit(data, "y ~ poly(x, 2) + z", intervals="analytic"))
    assert [row.basis for row in found] == ["x", "x^2", "z"]
    np.testing.assert_allclose([row.value for row in found], peer.params[1:], rtol=1e-8)
    np.testing.assert_allclose([(row.low, row.high) for row in found], peer.conf_int()[1:], rtol=1e-8)


def test_one_weighted_input_far_from_zero_gives_its_correlation():
    data = line()
    covariance = np.cov(data["x"], data["y"], aweights=data["w"])
    (found,) = standardised_coefficients(cf.fit(data | {"x": data["x"] + 1e8}, "y ~ x", weights="w"))
    assert found.value == pytest.approx(covariance[0, 1] / np.sqrt(np.prod(np.diag(covariance))))
