"""A column's values in the project's archive: .npy for numbers and times, lines of JSON for text.

Both go a piece at a time, so that memory does not double, progress shows, and the window keeps painting.
"""

from collections.abc import Callable
from typing import IO, Any
from zipfile import ZipFile

import msgspec
import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

NUMBERS_AT_ONCE = 2**18
TEXTS_AT_ONCE = 2**15
Advance = Callable[[int], None]
"""Hears how many rows are done."""


def entry_name(position: int, kind: str) -> str:
    return f"columns/{position + 1}.{'jsonl' if kind == 'text' else 'npy'}"


def write_column(entry: IO[bytes], values: NDArray[Any], kind: str, advance: Advance) -> None:
    if kind == "text":
        for start in range(0, len(values), TEXTS_AT_ONCE):
            advance(start)
            entry.write(msgspec.json.encode(values[start : start + TEXTS_AT_ONCE].tolist()) + b"\n")
        return
    stored = values.dtype.newbyteorder("<") if kind == "time" else np.dtype("<f8")
    npy.write_array_header_1_0(entry, {"descr": stored.str, "fortran_order": False, "shape": values.shape})
    for start in range(0, len(values), NUMBERS_AT_ONCE):
        advance(start)
        entry.write(np.ascontiguousarray(values[start : start + NUMBERS_AT_ONCE], stored).view(np.uint8).data)


def read_column(archive: ZipFile, position: int, kind: str, rows: int, advance: Advance) -> NDArray[Any]:
    name = entry_name(position, kind)
    # Checked before any memory is set aside for the rows that the file claims to have.
    if archive.getinfo(name).file_size < rows * (3 if kind == "text" else 8):
        raise ValueError(f"{name} is too short")
    with archive.open(name) as entry:
        values = _read_texts(entry, rows, advance) if kind == "text" else _read_numbers(entry, kind, rows, advance)
        if entry.read(1):
            raise ValueError(f"{name} is too long")
    values.flags.writeable = False
    return values


def _read_numbers(entry: IO[bytes], kind: str, rows: int, advance: Advance) -> NDArray[Any]:
    npy.read_magic(entry)
    shape, _, stored = npy.read_array_header_1_0(entry)
    if shape != (rows,) or not stored.str.startswith("<f8" if kind == "number" else "<M8["):
        raise ValueError("a column is not what its description says")
    values = np.empty(rows, stored)
    for start in range(0, rows, NUMBERS_AT_ONCE):
        advance(start)
        part = values[start : start + NUMBERS_AT_ONCE]
        part[:] = np.frombuffer(entry.read(part.nbytes), stored, len(part))
    return values


def _read_texts(entry: IO[bytes], rows: int, advance: Advance) -> NDArray[Any]:
    values, done = np.empty(rows, np.dtypes.StringDType()), 0
    for line in entry:
        advance(done)
        texts = msgspec.json.decode(line, type=list[str])
        values[done : done + len(texts)] = texts
        done += len(texts)
    if done != rows:
        raise ValueError("a column has the wrong number of rows")
    return values
