"""Parsing the rows, a piece at a time, through polars. Every line gives one row, so a row's line is always known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.data.draft import DraftColumn
from curvefit_gui.data.numerals import parse_numbers, unreadable
from curvefit_gui.data.text.cells import BLANKS, split
from curvefit_gui.data.text.layout import Field, Layout
from curvefit_gui.data.text.lines import EDGE_BYTES, Text
from curvefit_gui.data.text.tidying import STRAY_QUOTE, kept_bytes
from curvefit_gui.progress import report
from curvefit_gui.spans import in_order

_MANY_LINES = 100


@dataclass(frozen=True)
class Numbers:
    values: Floats
    bad_rows: Indices = field(default_factory=lambda: np.zeros(0, int))
    bad_cells: pl.Series | None = None


@dataclass(frozen=True)
class ParsedPiece:
    count: int
    fields: list[Numbers | pl.Series]
    overlong: Mask | None
    """The lines with more cells than the layout, if any."""


class Body:
    def __init__(self, text: Text, layout: Layout) -> None:
        self.text, self.layout = text, layout
        self._parsed: dict[int, ParsedPiece] = {}
        numbers = [field for field in layout.fields if field.kind == "number" and not field.unit]
        self._decimal = "," if any(field.decimal == "," for field in numbers) and layout.separator != "," else "."
        self._direct = {field.first for field in numbers if field.decimal == self._decimal and field.filled > 0.8}
        """The cells that polars can turn into floats as it reads."""

    def parse(self, index: int, wanted: Mask | None = None) -> ParsedPiece:
        """Safe to call from several threads. Lines that are not `wanted` get no second look."""
        if index not in self._parsed:
            self._parsed[index] = self._parse(index, wanted)
        return self._parsed[index]

    def _parse(self, index: int, wanted: Mask | None) -> ParsedPiece:
        piece = self.text.piece(index)
        # polars would also take a point for the decimal mark, where it may group thousands.
        direct = set() if self.layout.cuts or (self._decimal == "," and b"." in piece) else set(self._direct)
        cells = self._split(piece, direct)
        failed = {cell: cells[cell].is_null().to_numpy() for cell in direct if cells[cell].has_nulls()}
        if failed and min(cells[cell].null_count() for cell in direct) > _MANY_LINES:
            written = ~self.text.empty_lines(index)
            wanted = written if wanted is None else wanted & written
        if wanted is not None:
            failed = {cell: rows for cell, nulls in failed.items() if (rows := nulls & wanted).any()}
        if failed:
            again_rows = np.flatnonzero(np.any(list(failed.values()), axis=0))
            retried = self._split(self.text.gather(index, again_rows), set())
        fields: list[Numbers | pl.Series] = []
        for column in self.layout.fields:
            if column.kind != "number":
                fields.append(_joined(cells, column))
            elif column.first not in direct:
                fields.append(_numbers(_joined(cells, column), column))
            elif column.first not in failed:
                fields.append(Numbers(cells[column.first].to_numpy()))
            else:
                again, values = _numbers(_joined(retried, column), column), cells[column.first].to_numpy(writable=True)
                values[again_rows] = again.values
                fields.append(Numbers(values, again_rows[again.bad_rows], again.bad_cells))
                if np.count_nonzero(failed[column.first]) > _MANY_LINES + 0.2 * len(values):
                    self._direct = self._direct - {column.first}
        extra = cells[-1]
        overlong = (
            None if extra.null_count() == len(extra) else (extra.str.strip_chars().fill_null("") != "").to_numpy()
        )
        return ParsedPiece(len(extra), fields, overlong)

    def _split(self, piece: bytes, direct: set[int]) -> list[pl.Series]:
        """One series per cell, and a last one for whatever follows."""
        separator, width = self.layout.separator, self.layout.width
        if self.layout.cuts:
            lines = lines_of(piece)
            cut = [lines.str.slice(start, stop - start) for start, stop in pairwise((*self.layout.cuts, len(piece)))]
            return [*cut[:width], pl.Series([None], dtype=pl.String).new_from_index(0, len(lines))]
        if separator == BLANKS:
            piece = _single_spaced(piece)
        elif b'"' in piece and b" " in piece and f"{separator} ".encode() in piece[:EDGE_BYTES]:
            # polars takes a quotation mark after padding for part of the cell.
            piece = re.sub(re.escape(separator).encode() + b' +"', separator.encode() + b'"', piece)
        try:
            return self._read(piece, direct)
        except pl.exceptions.ComputeError:
            # polars refuses a cell that only begins with a quotation, such as "Load" in kN.
            return self._read(_requoted(piece, separator), direct)

    def _read(self, piece: bytes, direct: set[int]) -> list[pl.Series]:
        separator, width = self.layout.separator, self.layout.width
        schema = {str(cell): pl.Float64 if cell in direct else pl.String for cell in range(width + 1)}
        # A header keeps polars from taking a piece that starts with x for zlib data, or blank lines for no data.
        headed = piece.startswith((b"x", b"\n", b"\r"))
        return pl.read_csv(
            (separator.join(schema) + "\n").encode() + piece if headed else piece,
            has_header=headed,
            missing_columns="insert",
            extra_columns="ignore",
            separator=separator,
            schema=schema,
            quote_char='"' if b'"' in piece else None,
            decimal_comma=self._decimal == ",",
            ignore_errors=True,
            truncate_ragged_lines=True,
        ).get_columns()

    def _pieces(self, is_row: Mask, first_line: int) -> Iterator[tuple[int, Mask]]:
        """Each piece that holds rows, and which of its lines they are."""
        last = self.text.piece_of(first_line + len(is_row) - 1)
        for index in range(self.text.piece_of(first_line), last + 1):
            start = self.text.start(index) - first_line
            keep = np.zeros(self.text.start(index + 1) - self.text.start(index), bool)
            inside = is_row[max(start, 0) : start + len(keep)]
            keep[max(-start, 0) :][: len(inside)] = inside
            yield index, keep

    def columns(self, is_row: Mask, first_line: int) -> list[DraftColumn]:
        """Unnamed columns of the lines from `first_line` on that `is_row` marks."""
        wanted = list(self._pieces(is_row, first_line))
        pending = [(index, keep) for index, keep in wanted if index not in self._parsed]
        for _ in in_order(lambda piece: self.parse(*piece), pending, "Reading rows", threaded=len(pending) > 2):
            pass
        pieces = [(self._parsed[index], None if keep.all() else keep) for index, keep in wanted]
        self._parsed.clear()

        def assemble(position: int) -> DraftColumn:
            column = self.layout.fields[position]
            parts = [(parsed.fields[position], keep) for parsed, keep in pieces]
            if column.kind != "number":
                texts = [
                    part if keep is None else part.filter(keep) for part, keep in parts if isinstance(part, pl.Series)
                ]
                return DraftColumn("", column.kind, cells=pl.concat(texts).clone)
            values, bad, example = _collect([(part, keep) for part, keep in parts if isinstance(part, Numbers)])
            cells = partial(self.cells, column, is_row, first_line)
            # A column that was empty in the sample, and holds only words after all, is text.
            if len(bad) and not column.filled and np.isnan(values).all():
                return DraftColumn("", "text", cells=cells)
            return DraftColumn("", "number", values, column.unit or None, cells, bad, example)

        report("Reading rows")
        return list(in_order(assemble, range(len(self.layout.fields)), "Reading rows", threaded=len(is_row) > 100_000))

    def cells(self, column: Field, is_row: Mask, first_line: int) -> pl.Series:
        pieces = self._pieces(is_row, first_line)
        return pl.concat(
            [_joined(self._split(self.text.piece(index), set()), column).filter(keep) for index, keep in pieces]
        )


def lines_of(piece: bytes) -> pl.Series:
    """A tidy piece holds no NUL, so each line is one cell."""
    cells = pl.read_csv(b"line\n" + piece, separator="\0", quote_char=None, schema={"line": pl.String})
    return cells["line"].fill_null("")


def _collect(parts: list[tuple[Numbers, Mask | None]]) -> tuple[Floats, Indices, str]:
    """The kept values of all pieces, the rows among them that were unreadable, and the first such cell."""
    values, bad, example, offset = [], [], "", 0
    for part, keep in parts:
        values.append(part.values if keep is None else part.values[keep])
        kept = np.arange(len(part.bad_rows)) if keep is None else np.flatnonzero(keep[part.bad_rows])
        rows = part.bad_rows[kept]
        bad.append(
            offset + (rows if keep is None or not len(rows) else rows - np.searchsorted(np.flatnonzero(~keep), rows))
        )
        if len(kept) and not example and part.bad_cells is not None:
            example = part.bad_cells[int(kept[0])]
        offset += len(values[-1])
    return np.concatenate(values), np.concatenate(bad), example


def _joined(cells: list[pl.Series], column: Field) -> pl.Series:
    if cells[column.first].null_count() == len(cells[column.first]):
        return cells[column.first]
    joined = cells[column.first].str.strip_chars()
    for part in cells[column.first + 1 : column.stop]:
        joined = joined + " " + part.str.strip_chars()
    return joined.str.replace_all(STRAY_QUOTE, '"', literal=True) if column.kind == "text" else joined


def _numbers(cells: pl.Series, column: Field) -> Numbers:
    if cells.null_count() == len(cells):
        return Numbers(np.full(len(cells), np.nan))
    values = parse_numbers(cells, column.decimal, column.unit)
    bad = unreadable(cells, values)
    return Numbers(values, bad, cells.gather(bad) if len(bad) else None)


def _requoted(piece: bytes, separator: str) -> bytes:
    def requote(line: str) -> str:
        return separator.join('"' + cell.replace('"', STRAY_QUOTE) + '"' for cell in split(line, separator))

    return "\n".join(requote(line) if '"' in line else line for line in piece.decode().split("\n")).encode()


def _single_spaced(piece: bytes) -> bytes:
    """Each run of blanks becomes one space, and none is left at the start of a line."""
    if b"\t" in piece:
        piece = piece.replace(b"\t", b" ")
    codes = np.frombuffer(piece, np.uint8)
    keep = codes != 32
    keep[1:] |= codes[:-1] > 32
    return piece if keep.all() else kept_bytes(codes, keep)
