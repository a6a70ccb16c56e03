"""Which rows are fitted, and what is said about the others."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf

X = np.arange(1.0, 101)
DATA = {"x": X, "y": 2 * X + np.sin(X * X), "run": np.repeat(list("abcde"), 20)}


def test_each_row_left_out_is_counted_once_under_its_cause():
    data = {"x": [1, np.nan, -1, 4, 5, 6, 7], "y": [1, 2, 3, np.nan, 5, 6, 8], "w": [1, 1, 1, 1, 0, 1, 1]}
    fit = cf.fit(data, "y ~ log(x)", weights="w")
    assert fit.statistics["n"] == 3
    for cause, row in (("y is missing", 4), ("x is missing", 2), ("log(x) is undefined", 3), ("w is 0", 5)):
        assert f"1 row is left out because {cause} there (data row {row})." in fit.notices


@pytest.mark.parametrize("split", [{"split": "random"}, {"split": "blocks"}, {"split": "last"}, {"split_by": "run"}])
def test_test_rows_are_kept_out_of_the_fit(split):
    fit = cf.fit(DATA, "y ~ x", test_fraction=0.2, **split)
    training, testing = fit.rows.index, fit.test_rows.index
    assert (len(testing), sorted([*training, *testing])) == (20, list(range(100)))
    line = np.polyfit(X[training], DATA["y"][training], 1)
    expected = np.sqrt(np.mean((np.polyval(line, X[testing]) - DATA["y"][testing]) ** 2))
    assert fit.statistics["test_rmse"] == pytest.approx(expected)
    assert fit.statistics["test_rmse_ensemble"] == pytest.approx(expected, rel=0.02)
    assert "split_by" not in split or len(set(DATA["run"][testing])) == 1


def test_dates_count_from_the_fits_origin_whatever_is_filtered_or_asked():
    days = np.datetime64("2025-01-01") + np.arange(20)
    fit = cf.fit({"t": days, "y": np.arange(20.0)}, "y ~ days(t)", where="days(t) > 9")
    for at in ({"t": days[15:16]}, {"t": ["2025-01-16"]}, {"t": 15 * 86400}, pd.DataFrame({"t": days[15:16]})):
        assert_allclose(fit.predict(at), [15])


@pytest.mark.parametrize(
    ("formula", "options", "named"),
    [
        ("y ~ X", {}, 'Did you mean "x"'),
        ("y ~ run", {}, "text"),
        ("y ~ y", {}, "both sides"),
        ("y ~ 0", {}, "no terms"),
        ("(y - 100)^2 ~ x", {}, "cannot be undone"),
        ("y ~ poly(x*1e30, 20)", {}, "other units"),
        ("y ~ x", {"where": "x < 0"}, "No rows"),
        ("y ~ x", {"sigma": "x - 1"}, "data row 1"),
        ("y ~ x", {"weights": "-x"}, "above 0"),
        ("y ~ x", {"weights": X}, "name of a column"),
        ("y ~ x", {"weights": "x", "sigma": "x"}, "not both"),
        ("y ~ x", {"level": 95}, "0.95"),
        ("y ~ x", {"ridge": -1}, "negative"),
        ("y ~ x", {"replicates": 10**9}, "limit"),
        ("y ~ x", {"robust": "tukey"}, "bisquare"),
        ("y ~ x", {"through": (0, 0)}, "[(0, 0)]"),
        ("y ~ x", {"hold": {"x^2": 0}}, "x^2"),
        ("y ~ x", {"rigde": 1}, "ridge"),
    ],
)
def test_a_bad_request_is_named(formula, options, named):
    with pytest.raises(cf.Error) as caught:
        cf.fit(DATA, formula, **options)
    assert named in str(caught.value)


@pytest.mark.parametrize("at", [{"z": [1]}, {"x": ["one"]}])
def test_bad_points_are_named(at):
    with pytest.raises(cf.Error, match='"x"'):
        cf.fit(DATA, "y ~ x").predict(at)
