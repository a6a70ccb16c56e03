"""A file's bytes as numbered lines of UTF-8, handed out in pieces so that no step copies or scans it all at once."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np

from curvefit_gui import limits
from curvefit_gui.arrays import Indices, Mask
from curvefit_gui.data.source import LINE_CHARACTERS, Content, Line
from curvefit_gui.data.text.encoding import BINARY, as_utf8
from curvefit_gui.data.text.tidying import STRAY_QUOTE, line_feeds, tidy
from curvefit_gui.errors import Error

WHOLE_BYTES = 2**17
EDGE_BYTES = 2**14
PIECE_BYTES = 2**23
_PIECES_KEPT = 5
_LINE_BYTES = 2**22
_LINE_END = re.compile(rb"\r*\n|\r")
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])


class Text:
    """Lines are indexed from 0. A long file has a short first and last piece, where headers and footers are."""

    def __init__(self, content: Content, encoding: str = "utf-8") -> None:
        # Lines are found in the bytes, which does not work in an encoding such as UTF-16.
        if b"\n0,".decode(encoding, "ignore") != "\n0,":
            content, encoding = as_utf8(content, encoding), "utf-8"
        self._content, self._encoding = content, encoding
        head = content[:EDGE_BYTES]
        if len(head) - len(head.translate(None, _CONTROLS)) > 2 + 0.02 * len(head):
            raise Error(BINARY)
        self._cuts = _cut_at_line_ends(content)
        self._starts = [0]
        self._offsets: dict[int, Indices] = {}
        self._verbatim: set[int] = set()
        # Not a cached method: that cycle would keep a large file in memory until the next collection.
        self._piece = lru_cache(_PIECES_KEPT)(partial(_tidy_piece, content, self._cuts, encoding, self._verbatim))
        self.piece_count = len(self._cuts) - 1
        self.ends_mid_line = content[-1:] not in (b"\n", b"\r")
        if len(content) * (head.count(b"\n") + 1) > 0.5 * limits.ROWS * len(head):
            for index in range(self.piece_count):
                self.note_count(index, int(np.count_nonzero(np.frombuffer(self.piece(index), np.uint8) == 10)))

    def piece(self, index: int) -> bytes:
        """Whole lines of valid UTF-8, each ending in a line feed and closing its quotes."""
        return self._piece(index)

    def offsets(self, index: int) -> Indices:
        """Where each line of a piece begins, and then where the last one ends."""
        if index not in self._offsets:
            self._offsets[index] = np.r_[0, line_feeds(self.piece(index)) + 1].astype(np.int32)
        return self._offsets[index]

    def empty_lines(self, index: int) -> Mask:
        """Which lines of a piece hold nothing but their line end."""
        starts = self.offsets(index)[:-1]
        firsts = np.frombuffer(self.piece(index), np.uint8)[starts]
        return (firsts == 10) | ((firsts == 13) & (np.diff(self.offsets(index)) == 2))

    def gather(self, index: int, rows: Indices) -> bytes:
        """The given lines of a piece, which are in rising order."""
        piece, offsets = self.piece(index), self.offsets(index)
        breaks = np.flatnonzero(np.diff(rows) != 1)
        starts, stops = offsets[rows[np.r_[0, breaks + 1]]], offsets[rows[np.r_[breaks, -1]] + 1]
        return b"".join([piece[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)])

    def note_count(self, index: int, count: int) -> None:
        """Whoever has parsed a piece knows its number of lines, which saves counting them."""
        if index + 1 == len(self._starts):
            self._starts.append(self._starts[-1] + count)
            limits.require_within(self._starts[-1], limits.ROWS, "rows", "Split the file.")

    def start(self, index: int) -> int:
        """The index of a piece's first line."""
        while len(self._starts) <= index:
            last = len(self._starts) - 1
            self.note_count(last, len(self.offsets(last)) - 1)
        return self._starts[index]

    def __len__(self) -> int:
        return self.start(self.piece_count)

    def piece_of(self, line: int) -> int:
        while self._starts[-1] <= line and len(self._starts) <= self.piece_count:
            self.start(len(self._starts))
        return bisect_right(self._starts, line) - 1

    def line(self, line: int) -> str:
        index = self.piece_of(line)
        row = line - self._starts[index]
        start, stop = self.offsets(index)[row : row + 2].tolist()
        shift = self._cuts[index]
        verbatim = index in self._verbatim
        found = self._content[shift + start : shift + stop] if verbatim else self.piece(index)[start:stop]
        return found.decode().rstrip("\r\n")

    def shown(self, lines: Iterable[int]) -> tuple[Line, ...]:
        return tuple((int(line) + 1, self.line(line)[:LINE_CHARACTERS].replace(STRAY_QUOTE, '"')) for line in lines)

    def sample(self, first: int = 0) -> list[str]:
        """A few hundred lines from `first` on, in stretches spread over the file."""
        index = self.piece_of(first) if first else 0
        if index >= self.piece_count:
            return []
        lines = self.piece(index).decode().split("\n")[first - self.start(index) : -1]
        count = min(max(20_000 * len(lines) // (sum(map(len, lines)) + 1), 40), 300)
        if len(lines) > count:
            starts = range(count // 2, len(lines), max((len(lines) - count // 2) // (count // 10), 5))
            lines = lines[: count // 2] + [line for start in starts for line in ("", *lines[start : start + 5])]
        return [line.rstrip("\r") for line in lines] + self.middle_sample(index + 1)

    def middle_sample(self, index: int = 1) -> list[str]:
        if index >= self.piece_count:
            return []
        lines = []
        for start in np.linspace(self._cuts[index], len(self._content), 10, endpoint=False).astype(int).tolist():
            start = _after_line_end(self._content, start)
            stop = _after_line_end(self._content, _after_line_end(self._content, start + 2000))
            lines += _readable(self._content[start:stop], self._encoding).decode().split("\n")[:40]
        return [line.rstrip("\r") for line in lines]


def _after_line_end(content: Content, position: int) -> int:
    found = _LINE_END.search(content, position, position + _LINE_BYTES)
    if found is None:
        limits.require_within(
            len(content) - position, _LINE_BYTES, "bytes without a line end", "Save one row per line."
        )
    return found.end() if found else len(content)


def _cut_at_line_ends(content: Content) -> list[int]:
    size = len(content)
    cuts = [0]
    if size > WHOLE_BYTES:
        for position in (*range(EDGE_BYTES, size - EDGE_BYTES, PIECE_BYTES), size - EDGE_BYTES):
            if position >= cuts[-1] and (cut := _after_line_end(content, position)) < size:
                cuts.append(cut)
    return [*cuts, size]


def _tidy_piece(content: Content, cuts: list[int], encoding: str, verbatim: set[int], index: int) -> bytes:
    raw = content[cuts[index] : cuts[index + 1]]
    piece = _readable(raw, encoding)
    if piece is raw:
        verbatim.add(index)
    return piece


def _readable(raw: bytes, encoding: str) -> bytes:
    return tidy(raw if raw.isascii() else raw.decode(encoding, "replace").encode())
