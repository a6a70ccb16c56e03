import csv
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.batches.files import short_names
from curvefit_gui.data.preparation import Preparation, exclude_rows, prepare
from curvefit_gui.expression import evaluate, parse
from tests.batches.sensors import X, reading


def values(row):
    return [each.value for each in row.coefficients]


def test_a_folder_gives_one_row_for_each_file(folder):
    (folder / "photo.png").write_bytes(b"x")
    batch = cf.batch(folder, "y ~ x", tolerance=0.05)
    assert [row.path.name for row in batch] == ["s1.csv", "s2.csv", "s3.csv", "s4.csv", "s10.csv"]
    assert batch.to_dict()["result"] == ["pass", "error", "fail", "pass", "pass"]
    assert_allclose(values(batch[4]), np.polyfit(X, reading(10), 1)[::-1])
    assert batch[4].coefficients == cf.fit(folder / "s10.csv", "y ~ x").coefficients


def test_patterns_are_expanded_and_a_missing_file_is_a_row(folder, monkeypatch):
    monkeypatch.chdir(folder)
    batch = cf.batch(["s1*.csv", "gone.csv"], "y ~ x")
    assert [(row.file, bool(row.error)) for row in batch] == [("s1.csv", False), ("s10.csv", False), ("gone.csv", True)]


def test_the_table_is_not_taken_for_data_and_replaces_no_input(folder):
    batch = cf.batch(folder, "y ~ x")
    batch.export(folder / "summary.csv", decimal=",")
    assert len(cf.batch(folder, "y ~ x")) == 5
    with pytest.raises(cf.Error, match="input"):
        batch.export(folder / "s2.csv")


def test_each_row_rebuilds_its_curve_from_its_own_knots(tmp_path):
    tables = {"=near": {"x": X, "y": np.sin(X)}, "far": {"x": 2 * X, "y": np.cos(X)}}
    cf.batch(tables, "y ~ spline(x, n=2, degree=1)").export(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0]["file"] == "'=near"
    for row, table in zip(rows, tables.values(), strict=True):
        curve = float(row["constant"]) + float(row["x"]) * X
        for name in ("term 1 coefficient 2", "term 1 coefficient 3"):
            curve += float(row[name]) * evaluate(parse(row[f"{name} basis"]), {"x": X})
        assert_allclose(curve, cf.fit(table, "y ~ spline(x, n=2, degree=1)").predict(X), atol=1e-12)


def test_a_coefficient_does_not_displace_a_column_of_its_name():
    table = cf.batch([{"n": X, "error": X**2, "y": 2 * X + 3 * X**2}], "y ~ n + error").to_dict()
    assert (table["n"], table["error"]) == ([40], [None])
    assert_allclose([table["n value"], table["error value"]], [[2], [3]])


@pytest.mark.parametrize("labels", [["b10", 'b"2', ""], [7.0, 0.5, np.nan]])
def test_groups_match_their_filters(labels):
    data = {"x": np.repeat(X, 3), "y": np.column_stack([reading(n) for n in (1, 2, 4)]).ravel(), "id": labels * 40}
    batch = cf.batch(data, "y ~ x", by="id", where="x > 1")
    assert_allclose(sorted(values(row)[1] for row in batch), [1, 2], atol=0.01)
    for row in batch:
        assert_allclose(values(row), values(cf.fit(data, "y ~ x", where=f"x > 1 and {row.group_filter}")))
        assert "36 rows are in no group, because id is missing there." in row.notices


def test_y_columns_take_their_own_sigma():
    data = {"x": X, "a": reading(1), "b": reading(4)}
    batch = cf.batch(data, "log(a) ~ x", columns=["a", "b", "c"], sigma="sqrt(a)")
    assert batch[1].coefficients == cf.fit(data, "log(b) ~ x", sigma="sqrt(b)").coefficients
    assert 'no column "c"' in batch[2].error


def test_a_missing_column_is_not_fitted_as_a_parameter():
    good = {"x": X, "z": np.sin(X), "y": reading(1)}
    batch = cf.batch([good, {"x": X, "y": reading(1)}, good], "y = a*x + z")
    assert [bool(row.error) for row in batch] == [False, True, False]


def test_a_projects_exclusions_reach_only_its_own_file(folder, tmp_path):
    table = prepare(cf.read(folder / "s3.csv"), exclude_rows(Preparation(where="x > 0"), np.array([5, 6])))
    cf.fit(table, "y ~ x", tolerance=0.05).export(tmp_path / "a.curvefit")
    batch = cf.batch(folder, tmp_path / "a.curvefit")
    assert [row.statistics.get("n") for row in batch] == [39, None, 37, 39, 39]
    assert batch[0].passed


def test_any_executor_gives_the_same_table(folder):
    expected = cf.batch(folder, "y ~ poly(x, 2)").to_dict()
    for pool in (ThreadPoolExecutor(1), ProcessPoolExecutor(1, get_context("spawn"))):
        with pool:
            assert cf.batch(folder, "y ~ poly(x, 2)", executor=pool).to_dict() == expected
            assert not cf.batch(folder / "s1.csv", "y ~ x", columns="y", executor=pool)[0].error


def test_a_script_needs_no_main_guard(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, curvefit_gui as cf\nprint('top')\nprint(len(cf.batch(sys.argv[1], 'y ~ x')))")
    assert subprocess.check_output([sys.executable, script, folder], text=True).split() == ["top", "5"]


def test_cancelling_drops_the_fits_that_have_not_begun(folder):
    futures = []

    class Recording(ThreadPoolExecutor):
        def submit(self, *task):
            futures.append(super().submit(*task))
            return futures[-1]

    def cancel(activity, fraction):
        raise progress.Cancelled

    with Recording(1) as pool, progress.listening(cancel), pytest.raises(progress.Cancelled):
        cf.batch([folder] * 50, "y ~ x", executor=pool)
    assert sum(future.cancelled() for future in futures) > 100


@pytest.mark.parametrize(
    ("arguments", "message"), [({"model": "s1.csv"}, "neither"), ({"data": []}, "at least one"), ({"ridg": 1}, "ridge")]
)
def test_a_bad_request_is_refused(arguments, message, folder):
    with pytest.raises(cf.Error, match=message):
        cf.batch(**{"data": folder, "model": "y ~ x"} | arguments)


def test_short_names_tell_files_apart(tmp_path):
    assert short_names([tmp_path / "a/1.csv", tmp_path / "a/2.csv"]) == ["1.csv", "2.csv"]
    assert len(set(short_names([tmp_path / "a/1.csv", tmp_path / "b/1.csv"]))) == 2


def test_a_cut_off_file_does_not_pass_by_having_no_rows_to_spare():
    (row,) = cf.batch([{"x": [1, 2], "y": [3, 9]}], "y ~ x", tolerance=0.1)
    assert (row.passed, row.failed) == (None, True)


def test_a_file_in_other_units_is_not_judged(folder):
    (folder / "s4.csv").write_text((folder / "s4.csv").read_text().replace("(V)", "(kV)"))
    assert "in kV here, but in V" in cf.batch(folder, "y ~ x")[3].notices[0]
    assert cf.batch(folder, "y ~ x", tolerance=1).to_dict()["result"] == ["pass", "error", "pass", "error", "pass"]
