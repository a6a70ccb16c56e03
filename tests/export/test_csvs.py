from collections import defaultdict

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import curvefit_gui as cf
from curvefit_gui.export import ExportOptions, csv_table
from curvefit_gui.expression import evaluate, parse
from tests.export.fits import AWKWARD_NAMES, DATA, FORMULAS, X, fitted, named_fit, read_csv


def rebuilt(rows, values):
    total, parameters = 0, defaultdict(dict)
    for row in rows:
        if row["kind"] == "basis":
            total = total + float(row["value"]) * evaluate(parse(row["basis"]), values)
        else:
            parameters[row["term"], row["term_number"]][row["basis"]] = float(row["value"])
    return total + sum(evaluate(parse(term), values | own) for (term, _), own in parameters.items())


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


@pytest.mark.parametrize("formula", [*FORMULAS, "-y ~ (-x)"])
def test_the_coefficients_alone_rebuild_the_curve(formula, tmp_path):
    fit = fitted(formula)
    fit.export(tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    values = {name: DATA[name] for name in ("x", "z", "stamp")}
    if rows[0]["origin"]:
        values["t"] = (DATA["t"] - np.datetime64(rows[0]["origin"])) / np.timedelta64(1, "s")
    left = evaluate(parse(rows[0]["response"]), {"y": fit.predict(DATA)})
    assert_allclose(rebuilt(rows, values), left, rtol=1e-12, atol=1e-6 * np.ptp(left))
    assert not any(row[name].startswith("-") for row in rows for name in ("term", "basis", "response"))
    assert np.all(evaluate(parse(rows[0]["valid_range"] or "1"), values))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_no_name_becomes_a_formula(name, tmp_path):
    fit = named_fit(name)
    for kind in ("coefficients", "covariance", "curve", "rows"):
        fit.export(tmp_path / "out.csv", format=kind)
        first = read_csv(tmp_path / "out.csv")[0]
        for cell in (*first, *first.values()):
            assert not cell.startswith(("=", "+", "-", "@")) or np.isfinite(float(cell))


@pytest.mark.parametrize("kind", ["coefficients", "covariance", "curve", "rows", "lookup"])
def test_decimal_commas_give_the_same_numbers(kind, tmp_path):
    fit = fitted("y ~ poly(x, 6)")
    fit.export(tmp_path / "point.csv", format=kind)
    fit.export(tmp_path / "comma.csv", format=kind, decimal=",")
    name = {"coefficients": "value", "covariance": "x", "lookup": "y"}.get(kind, "fit")
    commas = [row[name] for row in read_csv(tmp_path / "comma.csv", ";")]
    assert commas == [row[name].replace(".", ",") for row in read_csv(tmp_path / "point.csv")]


def test_the_covariance_is_the_textbook_one(tmp_path):
    cf.fit(DATA, "y ~ x", intervals="analytic").export(tmp_path / "out.csv", format="covariance")
    rows = read_csv(tmp_path / "out.csv")
    assert_allclose([column(rows, "1"), column(rows, "x")], np.polyfit(X, DATA["y"], 1, cov=True)[1][::-1, ::-1])


def test_the_curve_lists_held_inputs_and_its_band(tmp_path):
    fit = fitted("y ~ x + z")
    fit.export(tmp_path / "out.csv", format="curve", points=7, band="prediction")
    rows = read_csv(tmp_path / "out.csv")
    at = {"x": np.linspace(X.min(), X.max(), 7), "z": np.median(DATA["z"])}
    assert_array_equal(column(rows, "z"), at["z"])
    assert_allclose(
        [column(rows, name) for name in ("fit", "low", "high")], [fit.predict(at), *fit.band(at, "prediction")]
    )


def test_every_row_is_written_with_its_use(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_table, "CHUNK_CELLS", 300)
    data = DATA | {"y": np.where(np.arange(200) == 3, np.nan, DATA["y"]), "fit": ["=A1"] * 200}
    fit = cf.fit(data, "y ~ x", where="x < 8", test_fraction=0.2)
    fit.export(tmp_path / "out.csv", format="rows")
    rows = read_csv(tmp_path / "out.csv")
    assert_array_equal(column(rows, "x"), X)
    assert_allclose(column(rows, "residual"), data["y"] - fit.predict(data))
    uses = np.array([row["use"] for row in rows])
    assert_array_equal(uses == "left out", (X >= 8) | np.isnan(data["y"]))
    assert (uses == "test").sum() == len(fit.test_rows)
    assert (rows[0]["fit"], np.datetime64(rows[0]["t"])) == ("'=A1", DATA["t"][0])
    assert_allclose(column(rows, "fit_2"), fit.predict(data))


def test_columns_keep_every_digit_and_leave_undefined_cells_empty(tmp_path):
    numbers = np.array([0.1 + 0.2, -1e-300, np.nan, -np.inf])
    with (tmp_path / "out.csv").open("wb") as file:
        texts = np.array(['a;"b"', " -1+2", "", "°C"])
        csv_table.write_columns(file, ["n", "=t"], [numbers, texts], ExportOptions(separator=";"))
    rows = read_csv(tmp_path / "out.csv", ";")
    assert_array_equal(column(rows, "n"), [*numbers[:3], np.nan])
    assert [row["'=t"] for row in rows] == ['a;"b"', "' -1+2", "", "°C"]
