"""Where a table came from, and what of its file did not become data."""

import hashlib
import mmap
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from curvefit_gui.data.read_options import ReadOptions

Content = bytes | mmap.mmap
Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""

LINES_SHOWN = 50
LINE_CHARACTERS = 400
_HASHED_AT_ONCE_BYTES = 2**18


class Digest:
    """The SHA-256 of some bytes. Large ones are hashed on a thread, so that reading never waits for it."""

    def __init__(self, content: Content) -> None:
        self._hash = hashlib.sha256()
        self._thread = None
        if len(content) <= _HASHED_AT_ONCE_BYTES:
            self._hash.update(content)
        else:
            self._thread = threading.Thread(target=self._hash.update, args=(content,), name="sha256", daemon=True)
            self._thread.start()

    def hex(self) -> str:
        if self._thread is not None:
            self._thread.join()
        return self._hash.hexdigest()


@dataclass(frozen=True)
class LeftOut:
    """Lines that became no row, or cells that became missing, for one reason."""

    reason: str
    count: int
    lines: tuple[Line, ...] = ()
    """The first LINES_SHOWN of them."""
    kind: Literal["lines", "cells", "sentinels"] = "lines"
    """`ReadOptions.keep_sentinels` restores the "sentinels"."""
    column: str | None = None


@dataclass(frozen=True)
class OfferedTable:
    key: int | str
    """The value of `ReadOptions.table` that opens it."""
    label: str
    rows: int
    columns: int


@dataclass(frozen=True)
class Source:
    path: Path | None
    name: str
    asked: ReadOptions
    used: ReadOptions
    """What was asked, with the guesses filled in. Options that mean nothing for this file stay None."""
    digest: Digest = field(compare=False, repr=False)
    format: str = "text"
    """One of text, workbook, tdms, mat, numpy, hdf5 and parquet. Only the first two have lines."""
    tables: tuple[OfferedTable, ...] = ()
    """Every table in the file, largest first. The open one has the key `used.table`."""
    header_lines: range = range(0)
    data_lines: range = range(0)
    excerpt: tuple[Line, ...] = ()
    """A few hundred lines at most: the file's start and end, and those around the table's."""

    @property
    def sha256(self) -> str:
        return self.digest.hex()
