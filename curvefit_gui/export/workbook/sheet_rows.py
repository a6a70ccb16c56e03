"""Filling a workbook's data sheets. polars writes their XML, because XlsxWriter needs a Python call for every cell."""

import io
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray
from xlsxwriter.utility import xl_rowcol_to_cell

from curvefit_gui import progress
from curvefit_gui.export.csv_table import chunk_rows
from curvefit_gui.export.fitted_rows import FittedRows

if TYPE_CHECKING:
    import polars as pl

LONGEST_TEXT = 32_767
_DAY_ZERO, _FIRST_SAFE_DAY = np.datetime64("1899-12-30"), np.datetime64("1900-03-01")
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "_x": "_x005F_x"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}
_END = b"</sheetData>"
_LARGE_CELLS = 30_000_000
"""A sheet with more may pass 2 GB. Only then is Zip64 used, which some programs cannot read."""


def copy_with_rows(
    skeleton: BinaryIO, file: BinaryIO, sheets: Mapping[str, range], data: FittedRows, date_style: int
) -> None:
    """Copy a workbook, adding the given rows of `data` under the header of each named sheet."""
    width = len(data.header)
    with ZipFile(skeleton) as source, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            if name not in sheets:
                target.writestr(name, source.read(name))
                continue
            rows = sheets[name]
            head, tail = source.read(name).split(_END)
            extent = f'<dimension ref="A1:{xl_rowcol_to_cell(len(rows), width - 1)}"/>'.encode()
            with target.open(name, "w", force_zip64=len(rows) * width > _LARGE_CELLS) as sheet:
                sheet.write(re.sub(rb"<dimension [^>]*>", extent, head, count=1))
                for start in rows[:: chunk_rows(width)]:
                    progress.report("Writing rows", start / len(data.uses))
                    columns = data.columns(slice(start, min(start + chunk_rows(width), rows.stop)))
                    sheet.write(_rows_xml(columns, start - rows.start + 2, date_style))
                sheet.write(_END + tail)


def _rows_xml(columns: list[NDArray[Any]], first_row: int, date_style: int) -> bytes:
    import polars as pl

    numbers = pl.int_range(first_row, first_row + len(columns[0]), eager=True).cast(pl.String)
    cells = [_cells(values, date_style).fill_null("<c/>") for values in columns]
    parts = ['<row r="' + numbers + '">', *cells]
    frame = pl.DataFrame({str(position): part for position, part in enumerate(parts)})
    text = io.BytesIO()
    frame.write_csv(text, include_header=False, separator=" ", line_terminator="</row>", quote_style="never")
    return text.getvalue()


def _cells(values: NDArray[Any], date_style: int) -> "pl.Series":
    import polars as pl

    opening = "<c><v>"
    if values.dtype.kind == "M":
        if (values < _FIRST_SAFE_DAY).any():
            # Excel has no such dates.
            return _cells(np.where(np.isnat(values), "", np.datetime_as_string(values)), date_style)
        values, opening = (values - _DAY_ZERO) / np.timedelta64(1, "D"), f'<c s="{date_style}"><v>'
    if values.dtype.kind == "f":
        numbers = pl.Series(np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
        return opening + numbers.cast(pl.String) + "</v></c>"
    texts = pl.Series(values.tolist(), dtype=pl.String).replace("", None).str.slice(0, LONGEST_TEXT)
    return '<c t="inlineStr"><is><t xml:space="preserve">' + texts.str.replace_many(_XML_ESCAPES) + "</t></is></c>"
