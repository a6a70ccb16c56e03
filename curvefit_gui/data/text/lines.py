"""A file's bytes as numbered lines of UTF-8, handed out in pieces so that no step copies or scans it all at once."""

import codecs
import locale
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from curvefit_gui import limits
from curvefit_gui.arrays import Indices, Mask
from curvefit_gui.data.source import LINE_CHARACTERS, Content, Line
from curvefit_gui.errors import Error
from curvefit_gui.progress import report

STRAY_QUOTE = "\x01"
"""Stands for a quotation mark that opens no cell, as in 5" or Z", and would otherwise swallow the following lines."""

WHOLE_BYTES = 2**17
EDGE_BYTES = 2**14
PIECE_BYTES = 2**23
_PIECES_KEPT = 5
_LINE_BYTES = 2**22
_QUOTED_LINES = 20
_LINE_END = re.compile(rb"\r*\n|\r")
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")
_FULL_WIDTH = re.compile(rb"\xef\xbc[\x8b\x8d\x8e\x90-\x99]")
"""The signs, point and digits that East Asian keyboards type."""
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])
_OPEN_CELL = re.compile(rb'(?:^|[,;\t| ])"(?:[^"]|"")*$')
_CLOSING_CELL = re.compile(rb'(?:[^"]|"")*"(?:$|[,;\t| \r])')
_BINARY = "this is a binary file, not a table. Export the data as text, or as xlsx, TDMS, MAT, NPY, HDF5 or Parquet."


def guess_encoding(content: Content) -> str:
    from charset_normalizer import from_bytes

    # All candidates agree on ASCII, so the library is shown the first stretch that holds anything else.
    starts = range(0, len(content), WHOLE_BYTES)
    codes = np.frombuffer(content, np.uint8)
    start = next((start for start in starts if codes[start : start + WHOLE_BYTES].max() > 127), 0)
    stops = range(start + WHOLE_BYTES, min(len(content), start + 2 * WHOLE_BYTES), 2)
    stop = next((stop for stop in stops if content[stop] < 0x40), start + 2 * WHOLE_BYTES)
    candidates = ["utf_8", "utf_16", "cp1252", locale.getencoding()]
    matches = from_bytes(content[start:stop], cp_isolation=candidates, threshold=10)
    # Text in a code page is almost never valid UTF-8 by chance, however plausible both readings look.
    best = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if best is None:
        raise Error(f"{_BINARY} If it is text, set its encoding.", "encoding")
    return best.encoding


class Text:
    """Lines are indexed from 0. A long file has a short first and last piece, where headers and footers are."""

    def __init__(self, content: Content, encoding: str = "utf-8") -> None:
        if b"\n0,".decode(encoding, "ignore") != "\n0,":
            content, encoding = _as_utf8(content, encoding), "utf-8"
        self._content, self._encoding = content, encoding
        head = content[:EDGE_BYTES]
        if len(head) - len(head.translate(None, _CONTROLS)) > 2 + 0.02 * len(head):
            raise Error(_BINARY)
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
            self._offsets[index] = np.r_[0, _line_feeds(self.piece(index)) + 1].astype(np.int32)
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
        start, stop = self.offsets(index)[row : row + 2]
        shift = self._cuts[index]
        found = (
            self._content[shift + int(start) : shift + int(stop)]
            if index in self._verbatim
            else self.piece(index)[start:stop]
        )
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
            lines += _tidy(self._content[start:stop], self._encoding).decode().split("\n")[:40]
        return [line.rstrip("\r") for line in lines]


def _as_utf8(content: Content, encoding: str) -> bytes:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    parts = []
    for start in range(0, len(content), PIECE_BYTES):
        report("Decoding", start / len(content))
        try:
            parts.append(decoder.decode(content[start : start + PIECE_BYTES]).encode(errors="replace"))
        except UnicodeError:
            raise Error(f"this is not {encoding} text. Choose another encoding.", "encoding") from None
    return b"".join(parts)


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


def _line_feeds(piece: bytes) -> Indices:
    return np.flatnonzero(np.frombuffer(piece, np.uint8) == 10)


def _tidy_piece(content: Content, cuts: list[int], encoding: str, verbatim: set[int], index: int) -> bytes:
    raw = content[cuts[index] : cuts[index + 1]]
    piece = _tidy(raw, encoding)
    if piece is raw:
        verbatim.add(index)
    return piece


def _tidy(piece: bytes, encoding: str) -> bytes:
    if not piece.isascii():
        piece = piece.decode(encoding, "replace").replace("\ufeff", "").encode()
        if b"\xef" in piece:
            piece = _FULL_WIDTH.sub(lambda found: bytes([found[0][2] - 0x60]), piece)
    if b"\0" in piece:
        piece = piece.replace(b"\0", b"")
    if b"\x1b" in piece:
        piece = _COLOUR_CODE.sub(b"", piece)
    probe = (piece[:WHOLE_BYTES] if len(piece) <= WHOLE_BYTES else piece[:2000]).removesuffix(b"\r")
    if b"\r" in probe and probe.count(b"\r") != probe.count(b"\r\n"):
        piece = _with_line_feeds(piece)
    if not piece.endswith(b"\n"):
        piece = piece.rstrip(b"\x1a\r") + b"\n"
    return _close_quotes(piece) if b'"' in piece else piece


def _with_line_feeds(piece: bytes) -> bytes:
    """CR, CR LF and CR CR LF each become LF. Unlike bytes.replace, numpy releases the GIL."""
    codes = np.frombuffer(piece, np.uint8)
    returns = codes == 13
    spare = np.r_[returns[:-1] & (codes[1:] == 10), False]
    spare[:-1] |= returns[:-1] & spare[1:]
    return kept_bytes(codes - np.uint8(3) * returns, ~spare)


def kept_bytes(codes: NDArray[np.uint8], keep: Mask) -> bytes:
    """polars filters bytes several times faster than numpy."""
    return pl.Series(codes).filter(pl.Series(keep)).to_numpy().tobytes()


def _close_quotes(piece: bytes) -> bytes:
    """Joins the lines of a quoted cell, leaving empty ones to keep the numbering, and disarms other odd quotes."""
    quotes = (np.frombuffer(piece, np.uint8) == ord('"')).view(np.uint8)
    odd = np.flatnonzero(np.bitwise_xor.reduceat(quotes, np.r_[0, _line_feeds(piece)[:-1] + 1])).tolist()
    if not odd:
        return piece
    lines = piece.split(b"\n")
    closed = -1
    for first, last in zip(odd, [*odd[1:], len(lines) + _QUOTED_LINES], strict=True):
        if first == closed:
            continue
        if last - first <= _QUOTED_LINES and _OPEN_CELL.search(lines[first]) and _CLOSING_CELL.match(lines[last]):
            joined = b" ".join(line.rstrip(b"\r") for line in lines[first : last + 1])
            lines[first : last + 1] = [joined] + [b""] * (last - first)
            closed = last
        else:
            lines[first] = lines[first].replace(b'"', STRAY_QUOTE.encode())
    return b"\n".join(lines)
