import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.export import export
from curvefit_gui.export.equation_text import equation_text
from curvefit_gui.export.workbook import book as workbook_file
from tests.export.fits import AWKWARD_NAMES, DATA, FORMULAS, X, fitted, input_values, unsound_fit

LONG = "y ~ x + rbf(x, n=180, width=0.02)"
TYPED_ROWS = 21


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """For each formula, its Curve sheet after LibreOffice has evaluated it at new inputs."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder, formulas = tmp_path_factory.mktemp("workbooks"), [*FORMULAS, LONG]
    for number, formula in enumerate(formulas):
        fit, path = fitted(formula), folder / f"{number}.xlsx"
        fit.export(path)
        # openpyxl drops the stored results, so LibreOffice has to compute them.
        book = openpyxl.load_workbook(path)
        assert all(len(str(cell.value)) <= 8192 for cell in book["Curve"][2])
        copied = book.create_sheet("Copied")
        for column, values in enumerate(input_values(fit), 1):
            copied.cell(2, column, values[0])
            for row in range(TYPED_ROWS):
                book["Curve"].cell(row + 2, column, values[row])
        if "n=60" not in formula and formula != LONG:
            copied["A1"] = equation_text(fit, "excel")
        book.save(path)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=300)
    return {
        formula: openpyxl.load_workbook(folder / "out" / f"{number}.xlsx", data_only=True)
        for number, formula in enumerate(formulas)
    }


@pytest.mark.parametrize("formula", [*FORMULAS, LONG])
def test_the_live_and_the_copied_formula_give_the_curve(formula, recalculated):
    fit, book = fitted(formula), recalculated[formula]
    rows = list(book["Curve"].values)[1:]
    expected = fit.predict(DATA)[: len(rows)]
    assert len(rows) == (TYPED_ROWS if fit.model.inputs else 1)
    assert_allclose([row[len(fit.model.inputs)] for row in rows], expected, rtol=1e-9)
    if "n=60" not in formula and formula != LONG:
        assert book["Copied"]["A1"].value == pytest.approx(expected[0], rel=1e-9)


def test_the_stored_results_are_the_curve(tmp_path):
    fit = fitted("y ~ poly(x, 6)")
    fit.export(tmp_path / "out.xlsx")
    x, y = np.array(
        [row[:2] for row in list(openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True)["Curve"].values)[1:]]
    ).T
    assert_allclose(y, fit.predict(x))


def test_rows_past_the_limit_continue_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_file, "SHEET_ROWS", 80)
    data = DATA | {"z": np.where(X > 5, np.nan, DATA["z"])}
    assert "3 Data sheets" in export(cf.fit(data, "y ~ days(t)"), tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True)
    x, z, _, t, *_ = zip(
        *(row for name in ("Data", "Data 2", "Data 3") for row in list(book[name].values)[1:]), strict=True
    )
    book.close()
    assert list(x) == X.tolist()
    assert [value is None for value in z] == (X > 5).tolist()
    assert list(t) == DATA["t"].tolist()


def test_names_and_cells_stay_text(tmp_path):
    texts = [*AWKWARD_NAMES, "bell\a"] * 10
    data = dict.fromkeys(AWKWARD_NAMES, X) | {"note": texts[:200], "y": DATA["y"]}
    cf.fit(data, "y ~ `=1+1` + sin(`<r>&</r>`)").export(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    formulas = [(sheet.title, cell.row) for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert all(title == "Curve" and row > 1 for title, row in formulas)
    header, *rows = book["Data"].values
    assert [name.strip() for name in header[: len(AWKWARD_NAMES)]] == AWKWARD_NAMES
    assert [row[len(AWKWARD_NAMES)] for row in rows[: len(AWKWARD_NAMES)]] == AWKWARD_NAMES


def test_an_unsound_fit_says_so_on_the_first_sheet(tmp_path):
    unsound_fit().export(tmp_path / "out.xlsx")
    assert "did not converge" in str(next(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values))
