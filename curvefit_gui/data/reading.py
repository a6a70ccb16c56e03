"""The ways into a Table: a file, pasted text, or data in memory."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from curvefit_gui.data.in_memory import table_of
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Digest, Source
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error

FILE_PATTERNS = {
    "Text": ("*.csv", "*.tsv", "*.txt", "*.dat", "*.log", "*.lvm", "*.asc", "*.prn", "*.mpt", "*.dta", "*.xy"),
    "Workbooks": ("*.xlsx", "*.xlsm", "*.xlsb", "*.xls", "*.ods"),
    "Binary data": ("*.tdms", "*.mat", "*.npy", "*.npz", "*.h5", "*.hdf5", "*.parquet"),
}
"""For a file dialog, which should also offer all files: instruments use any suffix for text."""

_GUESS = ReadOptions()


def read_file(path: str | os.PathLike[str], options: ReadOptions = _GUESS) -> Table:
    path = Path(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Error(f"{path.name} cannot be opened: {error.strerror}.") from None
    return _read(content, options, path, path.name)


def read_text(text: str, options: ReadOptions = _GUESS, name: str = "pasted data") -> Table:
    return _read(text.encode(), options, None, name)


def _read(content: bytes, options: ReadOptions, path: Path | None, name: str) -> Table:
    import polars as pl

    try:
        frame = pl.read_csv(content, separator=options.separator or ",", infer_schema_length=None, try_parse_dates=True)
    except pl.exceptions.PolarsError as error:
        raise Error(f"{name} holds no table: {error}") from None
    lines = tuple(enumerate(content[:20_000].decode(errors="replace").splitlines(), 1))
    source = Source(
        path, name, options, options, Digest(content), "text", (), range(1, 2), range(2, len(frame) + 2), lines
    )
    return replace(as_table(frame), source=source)


def as_table(data: Any) -> Table:
    """A Table, a path, a mapping of arrays or lists, a record array, or a pandas or polars data frame."""
    if isinstance(data, Table):
        return data
    if isinstance(data, Mapping):
        return table_of(data.items())
    if isinstance(data, str | os.PathLike):
        return read_file(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return table_of((name, data[name]) for name in data.dtype.names)
    if hasattr(data, "get_columns"):
        return table_of((series.name, series) for series in data.get_columns())
    if hasattr(data, "columns") and hasattr(data, "items"):
        indexed = data.index.name is not None and data.index.name not in data.columns
        return table_of([*([(data.index.name, data.index)] if indexed else []), *data.items()])
    raise Error(
        f"A {type(data).__name__} is not a table. Pass a file's path, a DataFrame, "
        'or a dict of columns such as {"x": x, "y": y}.'
    )
