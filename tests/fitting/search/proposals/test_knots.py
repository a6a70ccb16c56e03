from itertools import combinations

import numpy as np
import pytest

import curvefit_gui as cf
from tests.fitting.search.signals import kinks, noisy, says


def rss_at(data, knots):
    x = data["x"]
    columns = np.column_stack([x**0, x, *(np.maximum(x - knot, 0) for knot in knots)])
    return np.sum((columns @ np.linalg.lstsq(columns, data["y"])[0] - data["y"]) ** 2)


@pytest.mark.parametrize("start", ["n=3", "knots=[0.7, 0.5, 0.6]", "knots=[-1, 2, 2]"])
def test_kinks_are_found_from_anywhere_and_listed_in_order(start):
    fit = cf.fit(noisy(kinks, 0.01), f"y ~ spline(x, {start}, degree=1, free=True)")
    assert fit.model.terms[0].knots == pytest.approx([0.12, 0.2, 0.83], abs=0.003)


@pytest.mark.parametrize("seed", range(4))
def test_no_pair_on_a_fine_grid_fits_better(seed):
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, 1, 30))
    data = {"x": x, "y": np.sin(7 * x) + 0.3 * random.normal(size=30)}
    fit = cf.fit(data, "y ~ spline(x, n=2, degree=1, free=True)")
    grid = np.r_[x[1:-1], (x[1:-2] + x[2:-1]) / 2]
    assert fit.statistics["rss"] <= min(rss_at(data, pair) for pair in combinations(grid, 2)) * (1 + 1e-9)


@pytest.mark.parametrize("degree", [1, 2, 3, 5])
def test_exact_data_gives_back_its_knots_in_epoch_seconds(degree):
    data = noisy(lambda x: x - 9 * np.maximum(x - 0.27, 0) ** degree + 30 * np.maximum(x - 0.66, 0) ** degree, 0)
    data["x"] = 1.7e9 + 1e5 * data["x"]
    knots = cf.fit(data, f"y ~ spline(x, n=2, degree={degree}, free=True)").model.terms[0].knots
    assert np.subtract(knots, 1.7e9) == pytest.approx([27000, 66000], abs=0.01)


def test_a_locked_knot_keeps_its_value_and_its_place():
    fit = cf.fit(noisy(kinks, 0.01), "y ~ spline(x, knots=[0.2, 0.5, 0.6], degree=1, free=True, lock=[1])")
    assert fit.model.terms[0].knots[0] == 0.2
    assert fit.model.terms[0].knots[1:] == pytest.approx([0.12, 0.83], abs=0.003)


def test_knots_drawn_to_a_corner_stay_apart_and_inside():
    fit = cf.fit(noisy(kinks, 0.01), "y ~ spline(x, n=8, free=True)")
    assert np.diff([0, *fit.model.terms[0].knots, 1]).min() > 1 / 400
    assert says(fit, "as close to another")
    assert fit.statistics["rmse"] < 0.011
