"""Lines of UTF-8 made fit to parse: plain line ends and digits, no terminal codes, and no quote left open."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from curvefit_gui.arrays import Indices, Mask

STRAY_QUOTE = "\x01"
"""Stands for a quotation mark that opens no cell, as in 5" or Z", and would otherwise swallow the following lines."""

_QUOTED_LINES = 20
_SHORT_BYTES = 2**17
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")
_FULL_WIDTH = re.compile(rb"\xef\xbc[\x8b\x8d\x8e\x90-\x99]")
"""The signs, point and digits that East Asian keyboards type."""
_OPEN_CELL = re.compile(rb'(?:^|[,;\t| ])"(?:[^"]|"")*$')
_CLOSING_CELL = re.compile(rb'(?:[^"]|"")*"(?:$|[,;\t| \r])')


def tidy(piece: bytes) -> bytes:
    """The same lines, each ending in a line feed. A piece that needs nothing is returned as it is, not copied."""
    if b"\xef" in piece:
        # Files that were joined end to end have a byte-order mark at each seam.
        piece = _FULL_WIDTH.sub(lambda found: bytes([found[0][2] - 0x60]), piece.replace("\ufeff".encode(), b""))
    if b"\0" in piece:
        piece = piece.replace(b"\0", b"")
    if b"\x1b" in piece:
        piece = _COLOUR_CODE.sub(b"", piece)
    probe = (piece if len(piece) <= _SHORT_BYTES else piece[:2000]).removesuffix(b"\r")
    if b"\r" in probe and probe.count(b"\r") != probe.count(b"\r\n"):
        piece = _with_line_feeds(piece)
    if not piece.endswith(b"\n"):
        piece = piece.rstrip(b"\x1a\r") + b"\n"
    return _close_quotes(piece) if b'"' in piece else piece


def line_feeds(piece: bytes) -> Indices:
    return np.flatnonzero(np.frombuffer(piece, np.uint8) == 10)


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
    odd = np.flatnonzero(np.bitwise_xor.reduceat(quotes, np.r_[0, line_feeds(piece)[:-1] + 1])).tolist()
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
