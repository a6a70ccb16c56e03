import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf

X = np.linspace(0, 1, 60)
NOISE = np.random.default_rng(4).normal(size=60)
DENSE = np.linspace(0, 1, 5001)
SHAPES = {
    "increasing": (1, 1, np.tanh(12 * (X - 0.5))),
    "decreasing": (1, -1, -np.maximum(X, 0.5)),
    "convex": (2, 1, np.abs(X - 0.4)),
    "concave": (2, -1, 0 * X),
    "positive": (0, 1, np.sin(9 * X)),
}
TERMS = [
    "spline(x, n=12)",
    "spline(x, n=7, degree=1)",
    'spline(log(x + 0.05), n=5, ends="natural")',
    "poly(x, 9)",
    "rbf(x, n=10, width=0.1)",
    "x + fourier(x, period=0.7, harmonics=2)",
    "x + poly(x, 3) + abs(x - 0.371) + (x > 0.8123)",
    "poly(x, powers=[0.5, 1, 2, 4])",
]


def data(y):
    return {"x": X, "y": y + 0.1 * NOISE}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("terms", TERMS)
def test_curve_ensemble_and_band_have_the_shape_between_the_points(terms, shape):
    order, sign, truth = SHAPES[shape]
    fit = cf.fit(data(truth), f"y ~ {terms}", shape=shape, replicates=40)
    assert (sign * np.diff(fit.predict(DENSE), order)).min() > -1e-11
    assert (sign * np.diff(fit.ensemble(DENSE), order)).min() > (-1e-7 if order else -1e-5)
    low, high = fit.band(DENSE)
    assert np.all(low < high)
    if order < 2:
        assert (sign * np.diff(np.array([low, high]), order)).min() > (-1e-7 if order else -1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fit_is_the_best_one_with_that_shape(shape):
    from scipy.optimize import nnls

    order, sign, truth = SHAPES[shape]
    y, vander = data(truth)["y"], np.polynomial.chebyshev.chebvander
    q, r = np.linalg.qr(vander(2 * X - 1, 7))
    rows = sign * np.diff(vander(2 * DENSE - 1, 7), order, axis=0) @ np.linalg.inv(r)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    expected = q @ (q.T @ y + rows.T @ nnls(rows.T, -q.T @ y)[0])
    assert_allclose(cf.fit(data(truth), "y ~ poly(x, 7)", shape=shape).predict(X), expected, atol=3e-4)


def test_a_shape_that_never_binds_changes_nothing():
    free, held = (cf.fit(data(30 * X), "y ~ poly(x, 2)", shape=shape) for shape in ((), "increasing"))
    assert_allclose(held.ensemble(X), free.ensemble(X), rtol=1e-12)
    assert any("of its own accord" in notice for notice in held.notices)


def test_a_shape_against_the_data_gives_the_mean_and_says_so():
    fit = cf.fit(data(-3 * X), "y ~ spline(x, n=5)", shape="increasing")
    assert_allclose(fit.predict(X), data(-3 * X)["y"].mean(), atol=1e-7)
    assert any("raises the residuals" in notice for notice in fit.notices)


@pytest.mark.parametrize("offset, unit, size", [(1.7e9, 3600, 1), (0, 1e-9, 1e12), (-5, 1e8, 1e-12)])
def test_units_do_not_matter(offset, unit, size):
    y = data(SHAPES["convex"][2])["y"]
    plain = cf.fit({"x": X, "y": y}, "y ~ spline(x, n=6)", shape="convex").predict(X)
    moved = cf.fit({"x": offset + unit * X, "y": size * y}, "y ~ spline(x, n=6)", shape="convex")
    assert_allclose(moved.predict(offset + unit * X) / size, plain, atol=1e-5)


def test_knots_in_a_gap_and_free_knots():
    x = np.where(X < 0.5, 0.6 * X, 0.4 + 0.6 * X)
    gap = {"x": x, "y": np.sign(x - 0.5) + 0.1 * NOISE}
    knots = np.linspace(0.1, 0.9, 17).round(2).tolist()
    fit = cf.fit(gap, f"y ~ spline(x, knots={knots})", shape="increasing", replicates=50)
    assert np.diff(fit.ensemble(DENSE)).min() > -1e-8
    assert fit.statistics["rmse"] < 0.12
    fit = cf.fit(data(SHAPES["increasing"][2]), "y ~ spline(x, n=3, free=True)", shape="increasing", replicates=50)
    assert np.diff(fit.ensemble(DENSE)).min() > -1e-6


def test_shapes_are_those_of_the_measured_curve():
    y = data(3 + SHAPES["increasing"][2])
    fit = cf.fit(y, "1/y ~ spline(x, n=10)", shape=["increasing", "positive"], replicates=20)
    assert np.diff(fit.predict(DENSE)).min() > -1e-11
    assert fit.statistics["rmse"] < 0.12
    dipping = cf.fit(data(np.sin(9 * X)), "1/(y + 273.15) ~ spline(x, n=6)", shape="positive").predict(DENSE)
    assert -1e-9 < dipping.min() < 1e-4
    assert np.diff(cf.fit(y, "5 - 2*y ~ poly(x, 5)", shape="convex").predict(DENSE), 2).min() > -1e-11
    with pytest.raises(cf.Error, match=r"cannot be kept convex.*log\(y\)") as raised:
        cf.fit(y, "log(y) ~ poly(x, 3)", shape="convex")
    assert raised.value.option == "shape"


def test_pinned_points_on_the_edge_of_a_shape():
    fit = cf.fit(data(X**4 - 0.1), "y ~ spline(x, n=4)", shape="positive", through=[(0, 0)], replicates=50)
    assert_allclose([fit.predict([0]), *fit.band([0])], 0, atol=1e-9)
    assert fit.predict(DENSE).min() > -1e-9
    level = cf.fit(data(X), "y ~ spline(x, n=9)", shape="increasing", through=[(0.4, 0.5), (0.6, 0.5)], replicates=50)
    assert_allclose(level.ensemble([0.45, 0.55]), 0.5, atol=1e-6)


def test_impossible_constraints_are_named_and_the_others_are_not():
    through = [(0.2, 1), (0.8, 0), (0.9, 2)]
    with pytest.raises(cf.Error, match=r"be increasing and also pass through \(0.2, 1\) and pass through \(0.8, 0\)\."):
        cf.fit(data(X), "y ~ spline(x, n=6)", shape=["positive", "increasing"], through=through)
    with pytest.raises(cf.Error, match=r"cannot be convex and also hold x\^2 at -1"):
        cf.fit(data(X), "y ~ poly(x, 2)", shape="convex", hold={"x^2": -1})
    with pytest.raises(cf.Error, match="bounds instead"):
        cf.fit(data(3 * np.exp(-3 * X)), "y = a*exp(-x/tau)", shape="increasing")
    with pytest.raises(cf.Error, match="A shape needs a model with one input"):
        cf.fit(data(X) | {"z": NOISE}, "y ~ x + z", shape="increasing")


@pytest.mark.parametrize("shape", ["increasing", "positive"])
def test_the_band_covers_a_truth_on_the_edge_of_the_shape(shape):
    random, at, hits = np.random.default_rng(0), np.linspace(0, 1, 9), []
    for seed in range(60):
        fit = cf.fit({"x": X, "y": random.normal(size=60)}, "y ~ spline(x, n=3)", shape=shape, replicates=99, seed=seed)
        low, high = fit.band(at)
        hits.append((low < 1e-9) & (high > -1e-9))
    assert np.mean(hits) > 0.92
