"""CSV in UTF-8 that Excel opens correctly: exact numbers, empty cells where undefined, and text that stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import progress
from curvefit_gui.export.cells import FORMULA_MARKS, Value, cell_text
from curvefit_gui.export.options import ExportOptions

if TYPE_CHECKING:
    import polars as pl

CHUNK_CELLS = 400_000
_FORMULA_START = rf"^(\s*[{re.escape(''.join(FORMULA_MARKS))}])"


def write_rows(file: BinaryIO, rows: Iterable[Iterable[Value]], options: ExportOptions | None = None) -> None:
    """A small table, its header first."""
    options, text = options or ExportOptions(), io.StringIO()
    writer = csv.writer(text, delimiter=options.delimiter)
    writer.writerows((cell_text(value, options.decimal) for value in row) for row in rows)
    file.write(codecs.BOM_UTF8 + text.getvalue().encode(errors="replace"))


def write_columns(
    file: BinaryIO, header: Sequence[str], columns: Sequence[NDArray[Any]], options: ExportOptions | None = None
) -> None:
    """A table of any length, from arrays of numbers, dates or text."""
    parts = chunks(len(columns[0]), len(columns))
    write_chunks(file, header, ([column[part] for column in columns] for part in parts), options)


def chunk_rows(width: int) -> int:
    return min(max(CHUNK_CELLS // width, 1), 65_536)


def chunks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows to write at a time. Reports progress."""
    length = chunk_rows(width)
    for start in range(0, rows, length):
        progress.report("Writing rows", start / rows)
        yield slice(start, min(start + length, rows))


def write_chunks(
    file: BinaryIO,
    header: Sequence[str],
    parts: Iterable[Sequence[NDArray[Any]]],
    options: ExportOptions | None = None,
) -> None:
    """A table whose columns are computed a run of rows at a time."""
    import polars as pl

    options = options or ExportOptions()
    write_rows(file, [header], options)
    for columns in parts:
        # Written through memory, so that a full disk is an OSError from `file` and not polars' own exception.
        text = io.BytesIO()
        pl.DataFrame({str(number): _series(values) for number, values in enumerate(columns)}).write_csv(
            text,
            include_header=False,
            separator=options.delimiter,
            decimal_comma=options.decimal == ",",
            line_terminator="\r\n",
            datetime_format="%Y-%m-%d %H:%M:%S%.f",
        )
        file.write(text.getbuffer())


def _series(values: NDArray[Any]) -> "pl.Series":
    import polars as pl

    if values.dtype.kind == "f":
        return pl.Series(np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
    if values.dtype.kind == "M":
        return pl.Series(values if values.dtype == "M8[ns]" else values.astype("M8[us]"))
    if values.dtype.kind in "iub":
        return pl.Series(values)
    return pl.Series(values.tolist(), dtype=pl.String).str.replace(_FORMULA_START, "'${1}").replace("", None)
