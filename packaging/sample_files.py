"""One simulated table, written in each format that CurveFit reads and that its own libraries can write."""

import zipfile
from pathlib import Path

import h5py
import numpy as np
import polars
import xlsxwriter
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat

X = np.linspace(0, 1, 101)
Y = 5 * np.exp(-X / 0.4) + 1 + np.random.default_rng(0).normal(0, 0.01, len(X))
_ROWS = [("x", "y"), *zip(X.tolist(), Y.tolist(), strict=True)]


def write_samples(folder: Path) -> list[Path]:
    folder.mkdir()
    text = "".join(f"{x},{y}\n" for x, y in _ROWS)
    (folder / "run.csv").write_text(text, encoding="utf-8")
    german = "Prüfstand für Dehnung\n\n" + text.replace(",", ";").replace(".", ",")
    (folder / "run.dat").write_text(german, encoding="cp1252", newline="\r\n")
    (folder / "run.txt").write_text(text.replace(",", "\t"), encoding="utf-16")
    with xlsxwriter.Workbook(folder / "run.xlsx") as book:
        sheet = book.add_worksheet()
        for position, row in enumerate(_ROWS):
            sheet.write_row(position, 0, row)
    _write_ods(folder / "run.ods")
    with h5py.File(folder / "run.h5", "w") as root:
        root.create_dataset("x", data=X)
        root.create_dataset("y", data=Y, compression="gzip")
    with TdmsWriter(folder / "run.tdms") as writer:
        writer.write_segment([ChannelObject("run", "x", X), ChannelObject("run", "y", Y)])
    savemat(folder / "run.mat", {"x": X, "y": Y}, do_compression=True)
    np.save(folder / "run.npy", np.rec.fromarrays([X, Y], names="x,y"))
    np.savez_compressed(folder / "run.npz", x=X, y=Y)
    polars.DataFrame({"x": X, "y": Y}).write_parquet(folder / "run.parquet")
    return sorted(folder.iterdir())


def _write_ods(path: Path) -> None:
    def cell(value: str | float) -> str:
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{cell(x)}{cell(y)}</table:table-row>" for x, y in _ROWS)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="1">{rows}</table:table></office:body>')
