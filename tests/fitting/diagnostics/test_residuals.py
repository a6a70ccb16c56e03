import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import ndtri
from statsmodels.tsa.stattools import acf

import curvefit_gui as cf
from curvefit_gui.fitting.diagnostics.residuals import cooks_distances, diagnose
from tests.fitting.diagnostics.simulated import line


def test_cooks_distances_agree_with_r(shared_data):
    cases = json.loads((shared_data / "r/expected.json").read_text(encoding="utf-8"))
    expected = next(case for case in cases if case["name"] == "cars_quadratic")["cooks_distances"]
    fit = cf.fit(shared_data / "r/cars.csv", "dist ~ poly(speed, 2)")
    np.testing.assert_allclose(cooks_distances(fit), expected, rtol=1e-9)


def test_weighted_cooks_distances_agree_with_statsmodels():
    data = line()
    root = np.sqrt(data["w"])
    peer = sm.OLS(root * data["y"], root[:, None] * np.vander(data["x"], 3)).fit()
    found = cooks_distances(cf.fit(data, "y ~ poly(x, 2)", weights="w"))
    np.testing.assert_allclose(found, peer.get_influence().cooks_distance[0], rtol=1e-8)


def test_only_the_steering_row_is_marked_under_its_table_position():
    data = line()
    data["x"][40], data["y"][3] = 25, np.nan
    found = diagnose(cf.fit(data, "y ~ x"))
    assert found.table_rows[found.influential].tolist() == [40]
    assert diagnose(cf.fit(data, "y ~ x", robust="bisquare")).influential_count == 0


@pytest.mark.parametrize("rows", [80, 70_000])
def test_distribution_and_autocorrelation_use_every_row(rows):
    fit = cf.fit(line(rows), "y ~ x")
    found = diagnose(fit)
    np.testing.assert_allclose(
        found.autocorrelation, acf(fit.residuals, nlags=int(10 * np.log10(rows)))[1:], atol=1e-12
    )
    assert found.histogram.counts.tolist() == np.histogram(fit.residuals, found.histogram.edges)[0].tolist()
    normal, ordered = found.quantiles
    ranks = np.searchsorted(np.sort(fit.residuals), ordered)
    np.testing.assert_allclose(normal, ndtri((ranks + 0.5) / rows))
    assert ranks[[0, -1]].tolist() == [0, rows - 1]
    intercept, slope = found.quantile_line
    np.testing.assert_allclose(intercept + slope * ndtri([0.25, 0.75]), np.quantile(fit.residuals, [0.25, 0.75]))


def test_the_drawn_rows_are_few_and_keep_the_extremes():
    data = line(100_000)
    data["x"][[7, 8]], data["y"][[7, 8]] = (2000, 2001), (4000, 4008)
    fit = cf.fit(data, "y ~ x")
    drawn, order = set(diagnose(fit).table_rows.tolist()), np.argsort(fit.residuals)
    assert len(drawn) < 3000
    assert drawn >= {*order[:50], *order[-50:], 7, 8}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[5.0], [1.0, 2.0], [4.0] * 9, list(range(9))])
def test_exact_fits_mark_nothing(y):
    found = diagnose(cf.fit({"x": np.arange(len(y)), "y": y}, "y ~ x"))
    assert found.influential_count == 0
    assert found.histogram.counts.sum() == len(y)
