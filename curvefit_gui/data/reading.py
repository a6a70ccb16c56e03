"""The ways into a Table: a file, pasted text, or data in memory."""

import mmap
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np

from curvefit_gui import limits
from curvefit_gui.data.finishing import finish
from curvefit_gui.data.in_memory import table_of
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Content
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.spans import in_order

FILE_PATTERNS = {
    "Text": ("*.csv", "*.tsv", "*.txt", "*.dat", "*.log", "*.lvm", "*.asc", "*.prn", "*.mpt", "*.dta", "*.xy"),
    "Workbooks": ("*.xlsx", "*.xlsm", "*.xlsb", "*.xls", "*.ods"),
    "Binary data": ("*.tdms", "*.mat", "*.npy", "*.npz", "*.h5", "*.hdf5", "*.parquet"),
}
"""For a file dialog, which should also offer all files: instruments use any suffix for text."""

_GUESS = ReadOptions()
_MAPPED_BYTES = 2**22


def read_file(path: str | os.PathLike[str], options: ReadOptions = _GUESS) -> Table:
    from curvefit_gui.data.formats.recognition import HEAD_BYTES, binary_format, read_binary
    from curvefit_gui.data.text.finder import read_delimited

    path = Path(path)
    with _naming(path.name or str(path)):
        try:
            with path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                limits.require_within(size, limits.FILE_BYTES, "bytes", "Split the file.")
                binary = binary_format(file.peek(HEAD_BYTES)[:HEAD_BYTES], path.suffix)
                content = _read_bytes(file) if binary or size < _MAPPED_BYTES else _read_large(file, size)
        except (OSError, ValueError) as error:
            cause = "It is a folder" if os.path.isdir(path) else getattr(error, "strerror", None) or error  # noqa: PTH112
            raise Error(f"it cannot be opened at {path}. {cause}.") from None
        _require_content(content)
        draft = read_binary(bytes(content), binary, options) if binary else read_delimited(content, options)
        return finish(draft, content, path.absolute(), path.name, options)


def read_text(text: str, options: ReadOptions = _GUESS, name: str = "pasted data") -> Table:
    from curvefit_gui.data.text.finder import read_delimited

    content = text.encode(errors="replace")
    with _naming(name):
        _require_content(content)
        return finish(read_delimited(content, options, "utf-8"), content, None, name, options)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Error(f"{name}: {error}", error.option) from error.__cause__
    except MemoryError:
        raise Error(
            f"{name}: there is not enough memory to read it. Close other programs, or split the file."
        ) from None


def _read_bytes(file: BufferedReader) -> bytes:
    """Also serves pipes, which declare no size."""
    parts, size = [], 0
    while part := file.read(_MAPPED_BYTES):
        parts.append(part)
        size += len(part)
        limits.require_within(size, limits.FILE_BYTES, "bytes", "Split the file.")
    return b"".join(parts)


def _read_large(file: BufferedReader, size: int) -> Content:
    """A copy in memory, which huge pages make cheap. Mapping the file itself would crash if a logger shortened it."""
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    if not hasattr(os, "preadv"):
        count = file.readinto(memory)
        return memory if count == size else memory[:count]

    def read_part(start: int) -> int:
        return os.preadv(file.fileno(), [memoryview(memory)[start : start + _MAPPED_BYTES]], start)

    count = sum(in_order(read_part, range(0, size, _MAPPED_BYTES), "Reading the file"))
    if count != size:
        raise Error("it became shorter while it was read. Open it again.")
    return memory


def _require_content(content: Content) -> None:
    if not len(content):
        raise Error("it is empty. Check that the recording was saved.")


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
