"""The signature of every line of a file, without looking at every line.

The first and last pieces are examined in full. The others are parsed as the rows that a sample of them shows, and only
lines that do not parse as such are examined. For the usual file, that parse is then already the result.
"""

from collections import Counter
from functools import cache
from itertools import groupby

import numpy as np
import polars as pl

from curvefit_gui.arrays import Mask
from curvefit_gui.data.text.blocks import Run
from curvefit_gui.data.text.body import Body, Numbers, ParsedPiece
from curvefit_gui.data.text.cells import BLANKS, ZEROED, signature, weight
from curvefit_gui.data.text.layout import Layout, infer_layout
from curvefit_gui.data.text.lines import Text
from curvefit_gui.progress import report

_KEPT_LINES = 150


class Survey:
    def __init__(self, text: Text, separator: str, decimal: str | None) -> None:
        self._text = text
        self._signature = cache(lambda zeroed: signature(zeroed.decode(), separator))
        self.runs: list[Run] = []
        self.typical: dict[int, str] = {}
        """Lines from all over the file, by index."""
        self.body: Body | None = None
        sample = [(line, signature(line, separator)) for line in text.middle_sample()]
        counts = Counter(letters for _, letters in sample)
        self._pattern = max(counts, key=lambda letters: weight(letters) * counts[letters], default="")
        if weight(self._pattern):
            rows = [
                line
                for line, letters in sample
                if len(letters) == len(self._pattern) and letters[0] == self._pattern[0]
            ]
            self.body = Body(text, infer_layout(rows, [], separator, decimal))
        for index in range(text.piece_count):
            report("Reading rows", index / text.piece_count)
            if self.body is None or index in (0, text.piece_count - 1):
                self._examine(index)
            else:
                self._presume(index, self.body)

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

    def _presume(self, index: int, body: Body) -> None:
        parsed, start = body.parse(index), self._text.start(index)
        rows = np.flatnonzero(_doubtful(parsed, body.layout))
        if len(rows):
            found = self._signatures(self._text.gather(index, rows))
            codes = {letters: code for code, letters in enumerate({self._pattern: 0} | dict.fromkeys(found))}
            coded = np.zeros(parsed.count, np.int32)
            coded[rows] = list(map(codes.__getitem__, found))
            spelt = list(codes)
            for last in np.flatnonzero(np.diff(coded, append=-1)).tolist():
                self._add(start + last + 1, spelt[coded[last]])
        self._add(start + parsed.count, self._pattern)
        for row, line in enumerate(self._text.piece(index)[:4000].split(b"\n")[:-1][:20]):
            self.typical[start + row] = line.decode().rstrip("\r")


def _doubtful(parsed: ParsedPiece, layout: Layout) -> Mask:
    """The lines that may be something other than rows: no first value, too many cells, or too few."""
    steady = [
        part
        for part, field in zip(parsed.fields, layout.fields, strict=True)
        if field.kind != "text" and field.filled > 0.5
    ]
    if not steady:
        return np.ones(parsed.count, bool)
    doubtful, unfinished = _lacking(steady[0]), _lacking(steady[-1])
    if unfinished.any():
        doubtful |= unfinished if layout.separator == BLANKS else _short_lines(unfinished)
    return doubtful if parsed.overlong is None else doubtful | parsed.overlong


def _lacking(part: Numbers | pl.Series) -> Mask:
    if isinstance(part, Numbers):
        return np.isnan(part.values)
    return ~part.str.contains(r"[0-9][-:/.T ]").fill_null(False).to_numpy()


def _short_lines(unfinished: Mask) -> Mask:
    """A lone gap in the last column is a missing reading. Several in a row may be a narrower table."""
    triple = unfinished[:-2] & unfinished[1:-1] & unfinished[2:]
    return np.convolve(triple, np.ones(3, bool)) if len(triple) else unfinished
