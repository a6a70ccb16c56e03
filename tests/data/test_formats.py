import zipfile
from datetime import datetime
from pathlib import Path

import h5py
import numpy as np
import polars as pl
import pytest
import xlsxwriter
from nptdms import ChannelObject, TdmsWriter
from numpy.testing import assert_array_equal
from scipy.io import savemat

from curvefit_gui import limits
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_file
from curvefit_gui.errors import Error

SAMPLES = Path(__file__).parent / "samples"
"""Simulated values, written by xlwt, pyxlsbwriter and hdf5storage."""

X, Y = np.arange(50.0), np.sin(np.arange(50) / 4).round(9)


def write_xlsx(path):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        book.add_worksheet("Empty")
        notes = book.add_worksheet("Log")
        for row, cells in enumerate([("when", "v"), (datetime(2024, 1, 2), "1,5"), (datetime(2024, 1, 2, 6), 2.5)]):
            notes.write_row(row, 0, cells)
        sheet = book.add_worksheet("Run")
        sheet.write("B2", 'A 5" title\non two lines')
        sheet.write_column("C4", ["x", *X])
        sheet.write_column("D4", ["y", *Y])


def write_ods(path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{cell(x)}{cell(y)}</table:table-row>" for x, y in ["xy", *zip(X, Y, strict=True)])
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="Run">{rows}</table:table></office:body>'
        )


def write_hdf5(path):
    with h5py.File(path, "w") as root:
        root["run/x"], root["run/y"], root["other/z"], root["image"] = X, Y, X[:5], np.zeros((3, 3, 3))
        root["run/y"].attrs["units"] = "V"


def write_tdms(path):
    with TdmsWriter(path) as writer:
        settings = {"wf_increment": 0.5, "wf_start_offset": 2.0, "unit_string": "V"}
        writer.write_segment([ChannelObject("run", "x", X, settings), ChannelObject("run", "y", Y, settings)])


WRITERS = {
    "xlsx": write_xlsx,
    "ods": write_ods,
    "h5": write_hdf5,
    "tdms": write_tdms,
    "mat": lambda path: savemat(path, {"run": {"x": X, "y": Y[:, None]}, "note": "simulated", "gain": 2}),
    "npz": lambda path: np.savez_compressed(path, x=X.astype(int), y=Y, short=X[:3]),
    "npy": lambda path: np.save(path, np.rec.fromarrays([X, Y], names="x,y")),
    "parquet": lambda path: pl.DataFrame({"x": X, "y": Y, "nested": [[1]] * 50}).write_parquet(path),
}


def written(suffix, folder):
    WRITERS[suffix](folder / f"run.{suffix}")
    return folder / f"run.{suffix}"


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_is_read(suffix, tmp_path):
    table = read_file(written(suffix, tmp_path))
    assert_array_equal(table["x"], X)
    assert_array_equal(table["y"], Y)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_cut_off_file_is_refused_by_name(suffix, tmp_path):
    path = written(suffix, tmp_path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    with pytest.raises(Error, match=f"{path.name}.*cut off"):
        read_file(path)


def test_sheets_are_on_offer_and_keep_their_row_numbers(tmp_path):
    source = read_file(written("xlsx", tmp_path)).source
    assert [offer.key for offer in source.tables] == ["Run", "Log"]
    assert source.data_lines == range(5, 55)
    log = read_file(source.path, ReadOptions(table="log"))
    assert list(log.column("when").numbers) == [0, 21_600]
    assert list(log["v"]) == [1.5, 2.5]


@pytest.mark.parametrize("name", ["simulated.xls", "simulated.xlsb"])
def test_binary_workbooks(name):
    table = read_file(SAMPLES / name)
    assert [column.label for column in table.columns] == ["when", "x (s)", "y"]
    assert_array_equal(table["when"], np.datetime64("2024-01-02T00") + np.arange(12))
    assert_array_equal(table["y"], np.where(X[:12] == 5, np.nan, X[:12] + 1.125))
    assert "line 9" in table.notices[0]


def test_mat_7_3():
    table = read_file(SAMPLES / "simulated.mat")
    assert table.names == ("time", "x", "z_real", "z_imag")
    assert_array_equal([table["time"], table["z_imag"]], [X[:12] / 4, 2 * X[:12]])
    assert [offer.key for offer in table.source.tables] == ["run"]


@pytest.mark.parametrize("name", ["simulated.xls", "simulated.xlsb", "simulated.mat"])
def test_a_cut_off_sample_is_refused_by_name(name, tmp_path):
    content = (SAMPLES / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(Error, match=f"{name}.*cut off"):
        read_file(tmp_path / name)


def test_a_number_in_a_workbook_is_never_taken_for_grouped_thousands(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "typed.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", "0,5", "1,5", "2,5"])
        sheet.write_column("B1", ["y", 1.234, 987, 2.345])
    assert list(read_file(tmp_path / "typed.xlsx")["y"]) == [1.234, 987, 2.345]


def test_a_workbook_is_limited_by_its_unpacked_size(tmp_path, monkeypatch):
    path = written("xlsx", tmp_path)
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", path.stat().st_size)
    with pytest.raises(Error, match="unpacked"):
        read_file(path)


def test_groups_units_and_intervals(tmp_path):
    assert read_file(written("h5", tmp_path)).column("y").unit == "V"
    assert read_file(tmp_path / "run.h5", ReadOptions(table="other")).names == ("z",)
    assert_array_equal(read_file(written("tdms", tmp_path))["time"], 2 + X / 2)
    savemat(tmp_path / "rate.mat", {"emg": Y, "fs": 4})
    assert_array_equal(read_file(tmp_path / "rate.mat")["time"], X / 4)


@pytest.mark.parametrize("matrix", [np.array([X, Y]), np.array([X, Y]).T])
def test_the_long_side_of_a_matrix_is_its_rows(matrix, tmp_path):
    np.save(tmp_path / "m.npy", matrix)
    assert_array_equal(read_file(tmp_path / "m.npy")["col2"], Y)


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "p.npy", np.array([{}, 1], object))
    with pytest.raises(Error, match="pickled"):
        read_file(tmp_path / "p.npy")


def test_a_declared_size_is_refused_before_it_is_loaded(tmp_path):
    with h5py.File(tmp_path / "huge.h5", "w") as root:
        root.create_dataset("x", (10**11,), float, chunks=(1000,))
    with pytest.raises(Error, match="limit"):
        read_file(tmp_path / "huge.h5")


def test_text_is_read_whatever_its_suffix(tmp_path):
    (tmp_path / "export.xls").write_text("x\ty\n1\t2\n")
    assert read_file(tmp_path / "export.xls").names == ("x", "y")
