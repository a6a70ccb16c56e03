"""The signature of every line of a file, without looking at every line.

The first and last pieces are examined in full. The others are parsed as the rows that a sample of them shows, and only
lines that do not parse as such are examined. For the usual file, that parse is then already the result.
"""

from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from curvefit_gui.arrays import Indices, Mask
from curvefit_gui.data.text.blocks import Run, is_row
from curvefit_gui.data.text.body import Body, Numbers, ParsedPiece
from curvefit_gui.data.text.cells import BLANKS, ZEROED, count_values, signature, weight
from curvefit_gui.data.text.layout import Layout, infer_layout
from curvefit_gui.data.text.lines import Text
from curvefit_gui.progress import report
from curvefit_gui.spans import in_order

_KEPT_LINES = 150
_CHUNK_LINES = 10_000
_FEW_LINES = 100


class _Piece(NamedTuple):
    runs: list[tuple[int, str]]
    """Where each run stops, and its signature."""
    first_lines: list[str]
    holes: Indices
    remarks: Indices


class Survey:
    def __init__(self, text: Text, separator: str, decimal: str | None) -> None:
        self._text = text
        self._signature = lru_cache(2**16)(lambda zeroed: signature(zeroed.decode(), separator))
        self.runs: list[Run] = []
        self.typical: dict[int, str] = {}
        """Lines from all over the file, by index."""
        self.body: Body | None = None
        sample = [(line, self._signature(line.encode().translate(ZEROED))) for line in text.middle_sample()]
        counts = Counter(letters for _, letters in sample)
        self._pattern = max(counts, key=lambda letters: weight(letters) * counts[letters], default="")
        if weight(self._pattern):
            rows = [
                line
                for line, letters in sample
                if len(letters) == len(self._pattern) and letters[0] == self._pattern[0]
            ]
            self.body = Body(text, infer_layout(rows, [], separator, decimal))
        middle = range(1, text.piece_count - 1) if self.body else range(0)
        self._examine(0)
        holes, remarks = [np.zeros(0, int)], [np.zeros(0, int)]
        for index, found in zip(middle, in_order(self._presume, middle, "Reading rows"), strict=True):
            start = text.start(index)
            for stop, letters in found.runs:
                self._add(start + stop, letters)
            text.note_count(index, found.runs[-1][0])
            self.typical |= enumerate(found.first_lines, start)
            holes.append(start + found.holes)
            remarks.append(start + found.remarks)
        self.holes, self.remarks = np.concatenate(holes), np.concatenate(remarks)
        """Single lines within runs that are no rows, and those of them that are not blank. See `_absorb`."""
        for index in range(len(middle) + 1, text.piece_count):
            report("Looking for the table", index / text.piece_count)
            self._examine(index)

    def _add(self, stop: int, letters: str) -> None:
        """Lines up to `stop` that have no signature yet get this one."""
        start = self.runs[-1].stop if self.runs else 0
        if stop > start:
            if self.runs and self.runs[-1].letters == letters:
                start = self.runs.pop().start
            self.runs.append(Run(start, stop, letters))

    def _signatures(self, lines: bytes) -> list[str]:
        return list(map(self._signature, lines.translate(ZEROED).split(b"\n")[:-1]))

    def _examine(self, index: int) -> None:
        piece, start = self._text.piece(index), self._text.start(index)
        stop = start
        for letters, group in groupby(self._signatures(piece)):
            stop += len(list(group))
            self._add(stop, letters)
        self._text.note_count(index, stop - start)
        lines = piece.split(b"\n")[:-1]
        for row in range(0, len(lines), len(lines) // _KEPT_LINES + 1):
            self.typical[start + row] = lines[row].decode().rstrip("\r")

    def _presume(self, index: int) -> _Piece:
        assert self.body is not None
        parsed = self.body.parse(index)
        first_lines = [line.decode().rstrip("\r") for line in self._text.piece(index)[:4000].split(b"\n")[:-1][:20]]
        rows = np.flatnonzero(_doubtful(parsed, self.body.layout))
        if not len(rows):
            return _Piece([(parsed.count, self._pattern)], first_lines, rows, rows)
        codes = {self._pattern: 0}
        coded = np.zeros(parsed.count + 1, np.int32)
        coded[-1] = -1
        written = rows
        if len(rows) > _FEW_LINES:
            empty = self._text.empty_lines(index)
            coded[:-1] = empty * np.int32(codes.setdefault("", 1))
            written = rows[~empty[rows]]
        for first in range(0, len(written), _CHUNK_LINES):
            chunk = written[first : first + _CHUNK_LINES]
            found = self._signatures(self._text.gather(index, chunk))
            coded[chunk] = [codes.setdefault(letters, len(codes)) for letters in found]
        spelt = list(codes)
        holes, remarks = _absorb(coded, spelt) if len(rows) > _FEW_LINES else (rows[:0], rows[:0])
        runs = [(last + 1, spelt[coded[last]]) for last in np.flatnonzero(coded[1:] != coded[:-1]).tolist()]
        return _Piece(runs, first_lines, holes, remarks)


def _absorb(coded: Indices, spelt: list[str]) -> tuple[Indices, Indices]:
    """Merges lone odd lines into the run around them, where they can neither end nor widen its table.

    A double-spaced file would otherwise be millions of runs. Returns the merged lines that are no rows, and those of
    them that hold text.
    """
    pattern = spelt[0]
    lone = 1 + np.flatnonzero((coded[1:-1] != 0) & (coded[:-2] == 0) & (coded[2:] == 0))
    rows = np.array([is_row(letters, pattern) for letters in spelt])
    gaps = np.array([not count_values(letters) and len(letters) < max(len(pattern), 2) for letters in spelt]) & ~rows
    holes = lone[gaps[coded[lone]]]
    remarks = holes[np.array([bool(letters) for letters in spelt])[coded[holes]]]
    # The first of each kind of row stays, as an example for the layout.
    odd_rows = lone[rows[coded[lone]]]
    coded[np.delete(odd_rows, np.unique(coded[odd_rows], return_index=True)[1])] = 0
    coded[holes] = 0
    return holes, remarks


def _doubtful(parsed: ParsedPiece, layout: Layout) -> Mask:
    """The lines that may be something other than rows: no first value, too many cells, or too few."""
    steady = [
        part
        for part, field in zip(parsed.fields, layout.fields, strict=True)
        if field.kind != "text" and field.filled > 0.5
    ]
    numbers = [part.values for part in steady if isinstance(part, Numbers)]
    if not steady:
        return np.ones(parsed.count, bool)
    unfinished = np.isnan(numbers[-1]) if numbers else np.zeros(parsed.count, bool)
    doubtful = np.isnan(steady[0].values) if isinstance(steady[0], Numbers) else _not_stamps(steady[0], unfinished)
    if unfinished.any():
        doubtful |= unfinished if layout.separator == BLANKS else _short_lines(unfinished)
    return doubtful if parsed.overlong is None else doubtful | parsed.overlong


def _not_stamps(cells: pl.Series, unfinished: Mask) -> Mask:
    """A cell of the usual length on a finished line is taken on trust here; it is checked when it is converted."""
    lengths = cells.str.len_bytes().fill_null(0).to_numpy()
    doubtful = unfinished | (lengths != np.median(lengths[:: len(lengths) // 50 + 1])) | (lengths == 0)
    rows = np.flatnonzero(doubtful)
    doubtful[rows] = ~cells.gather(rows).str.contains(r"[0-9][-:/.T ]").fill_null(False).to_numpy()
    return doubtful


def _short_lines(unfinished: Mask) -> Mask:
    """A lone gap in the last column is a missing reading. Several in a row may be a narrower table."""
    triple = unfinished[:-2] & unfinished[1:-1] & unfinished[2:]
    return np.convolve(triple, np.ones(3, bool)) if triple.any() else np.zeros_like(unfinished)
