import io
import json
import os
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import curvefit_gui as cf
from curvefit_gui import progress
from curvefit_gui.data import preparation, read_options, source
from curvefit_gui.fitting import coefficients, curve, options
from curvefit_gui.model import Model, parse_formula
from curvefit_gui.project import batch_record, view
from curvefit_gui.project import file_schema as schema
from curvefit_gui.project.file import load, save
from curvefit_gui.project.workspace import NamedModel, Work
from tests.project.sample import sample

FORMAT_1 = Path(__file__).with_name("format1.curvefit")
X = np.linspace(1, 9, 50)
DATA = {"x": X, "y": 3 + np.sin(X) + 0.05 * np.random.default_rng(0).normal(size=50)}


def repacked(folder, changes, compression=zipfile.ZIP_STORED):
    """The sample with some entries changed: to bytes, to nothing, or by a function that edits their JSON."""
    path = folder / "changed.curvefit"
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(path, "w", compression) as new:
        for name in old.namelist():
            content = changes.get(name, old.read(name))
            if callable(content):
                content(parsed := json.loads(old.read(name)))
                content = json.dumps(parsed)
            if content is not None:
                new.writestr(name, content)
    return path


def npy(values):
    np.save(buffer := io.BytesIO(), values)
    return buffer.getvalue()


def test_everything_comes_back(tmp_path):
    before = sample()
    save(before, tmp_path / "a.curvefit")
    after = load(tmp_path / "a.curvefit")
    assert (after.work, after.view, after.batch.recipe) == (before.work, before.view, before.batch.recipe)
    assert after.batch.rows == before.batch.rows
    for name in ("source", "notices", "left_out"):
        assert getattr(after.table, name) == getattr(before.table, name)
    assert after.table.source.sha256 == before.table.source.sha256
    assert_array_equal(after.table.included, before.table.included)
    for old, new in zip(before.table.columns, after.table.columns, strict=True):
        assert (new.name, new.unit, new.origin, new.values.dtype) == (old.name, old.unit, old.origin, old.values.dtype)
        assert_array_equal(new.values, old.values)
    save(after, tmp_path / "b.curvefit")
    assert (tmp_path / "a.curvefit").read_bytes() == (tmp_path / "b.curvefit").read_bytes()


def test_the_sample_of_format_1_gives_its_numbers():
    with zipfile.ZipFile(FORMAT_1) as archive:
        x, y = (np.load(io.BytesIO(archive.read(f"columns/{number}.npy"))) for number in (2, 3))
    y[3] = 3.47
    used = (x > 0.1) & (x <= 9.5) & np.isfinite(y) & ~np.isin(np.arange(60), [11, 12, 20])
    fit = cf.load(FORMAT_1)
    assert fit.statistics["n"] == 53
    assert_allclose([row.value for row in fit.coefficients], np.polyfit(x[used], y[used], 2)[::-1], rtol=1e-10)
    assert_allclose(cf.load(FORMAT_1, "Spline").predict([0, 5]), [2, 14.5], atol=0.1)
    assert cf.load(FORMAT_1, "Equation").coefficients[0].value == 2
    assert cf.load(FORMAT_1, "Drift").curve.inputs[0].low == 3720
    workspace = load(FORMAT_1)
    assert [term.enabled for term in workspace.work.named.model.terms] == [True, False]
    assert [row.label for row in workspace.batch.rows] == ["A, signal", "µ, signal", "lost.csv"]
    assert workspace.view.reference == "2 + 3*x"


@pytest.mark.parametrize(
    ("struct", "value"),
    [
        (schema.View, view.View),
        (schema.Options, options.FitOptions),
        (schema.Reading, read_options.ReadOptions),
        (schema.Preparation, preparation.Preparation),
        (schema.DerivedColumn, preparation.DerivedColumn),
        (schema.Correction, preparation.Correction),
        (schema.FitRange, preparation.FitRange),
        (schema.LeftOut, source.LeftOut),
        (schema.OfferedTable, source.OfferedTable),
        (schema.Source, source.Source),
        (schema.Model, Model),
        (schema.NamedModel, NamedModel),
        (schema.Coefficient, coefficients.Coefficient),
        (schema.Variable, curve.Variable),
        (schema.Recipe, batch_record.Recipe),
        (schema.BatchRow, batch_record.BatchRow),
    ],
)
def test_no_field_is_left_out_of_the_format(struct, value):
    assert {"sha256" if field.name == "digest" else field.name for field in fields(value)} == {
        *struct.__struct_fields__
    }


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ 1",
        "y ~ 0 + (x + 1) + (-x) + (x > 2)",
        '1/(y + 273.15) ~ spline(log(x), n=3, ends="natural", smooth="auto")',
        "y ~ rbf(x, centers=[0.1, 0.30000000000000004], width=[1e-7, 2], free=True) + poly(`a b`, powers=[1, 3])",
        "y ~ fourier(x, period=6.3, harmonics=2, free=True) + equation(a*x^b, a=between(0, inf), b=fixed(2))",
    ],
)
def test_a_model_comes_back_equal(formula, tmp_path):
    work = Work((NamedModel("M", parse_formula(formula)),))
    save(replace(load(FORMAT_1), work=work), tmp_path / "a.curvefit")
    assert load(tmp_path / "a.curvefit").work == work


def test_a_fit_reopens_to_the_same_numbers(tmp_path):
    fit = cf.fit(DATA, "y ~ spline(x, n=3)", where="x > 2", intervals="bootstrap", seed=4)
    fit.export(tmp_path / "a.curvefit")
    assert_array_equal(cf.load(tmp_path / "a.curvefit").band(X), fit.band(X))
    assert load(tmp_path / "a.curvefit").view.x == "x"


def test_long_columns_cross_the_pieces(tmp_path):
    rows = np.arange(300_001)
    data = {"x": rows, "y": rows % 7, "t": rows.astype("M8[ns]"), "note": np.array(["a\nb", '"', ""])[rows % 3]}
    fit, heard = cf.fit(data, "y ~ x"), []
    with progress.listening(lambda activity, fraction: heard.append(fraction)):
        fit.export(tmp_path / "a.curvefit")
    table = load(tmp_path / "a.curvefit").table
    for name in data:
        assert_array_equal(table[name], fit.table[name])
    assert len(heard) > 8
    assert heard == sorted(heard)


def test_a_data_file_is_found_after_moving_with_its_project(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/run.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    cf.fit(tmp_path / "old/run.csv", "y ~ x").export(tmp_path / "old/a.curvefit")
    (tmp_path / "old").rename(tmp_path / "new")
    assert load(tmp_path / "new/a.curvefit").table.source.path == tmp_path / "new/run.csv"


def test_one_fit_cannot_replace_the_project_that_it_came_from(tmp_path):
    path = repacked(tmp_path, {})
    with pytest.raises(cf.Error, match="input"):
        cf.load(path).export(path)
    assert len(load(path).work.models) == 4


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = repacked(tmp_path, {})
    before = path.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(cf.Error, match="No space"):
        save(load(path), path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format.json": lambda header: header.update(version=2, written_by="9.0"), "work.json": b"?"}, "newer.*9.0"),
        ({"format.json": None}, "not a CurveFit project"),
        ({"columns/2.npy": None}, "damaged"),
        ({"columns/2.npy": npy(np.array([print] * 60 + ["x" * 500], object))}, "damaged"),
        ({"columns/2.npy": npy(np.zeros(61))}, "damaged"),
        ({"columns/5.jsonl": json.dumps(["a long text"] * 59).encode()}, "damaged"),
        ({"data.json": lambda data: data.update(rows=90_000_000)}, "too short"),
        ({"data.json": lambda data: data.update(rows=10**12)}, "limit"),
        ({"work.json": lambda work: work.update(current=9)}, "damaged"),
        ({"work.json": lambda work: work["models"][0]["options"].update(level="high")}, "level"),
        ({"work.json": lambda work: work["models"][0]["model"].update(response="__import__('os')")}, "damaged"),
        ({"work.json": b"[" * 100_000}, "damaged"),
    ],
)
def test_a_bad_project_gets_a_clear_message(changes, message, tmp_path):
    with pytest.raises(cf.Error, match=message):
        load(repacked(tmp_path, changes))


def test_oversized_contents_are_refused_unread(tmp_path):
    with pytest.raises(cf.Error, match="would unpack to"):
        load(repacked(tmp_path, {"work.json": b" " * 70_000_000}, zipfile.ZIP_DEFLATED))


def test_a_changed_or_missing_byte_is_noticed_or_harmless(tmp_path):
    whole, path, refused = FORMAT_1.read_bytes(), tmp_path / "a.curvefit", 0
    save(load(FORMAT_1), tmp_path / "expected.curvefit")
    for at in range(0, len(whole), 211):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                workspace = load(path)
            except cf.Error:
                refused += 1
            else:
                save(workspace, path)
                assert path.read_bytes() == (tmp_path / "expected.curvefit").read_bytes()
    assert refused > len(whole) / 211
