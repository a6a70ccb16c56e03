"""What each column of a table holds and how it is spelt, from a sample of its rows."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

import numpy as np

from curvefit_gui.data.numerals import QUANTITY, decimal_mark, other_mark
from curvefit_gui.data.stamps import shape_of
from curvefit_gui.data.table import Kind
from curvefit_gui.data.text.cells import BLANKS, TOKEN, kind_of, split, unquote
from curvefit_gui.data.units import is_unit

_SAMPLE_CELLS = 6_000


@dataclass(frozen=True)
class Field:
    """One column. A time stamp can span several cells."""

    first: int
    stop: int
    kind: Kind
    decimal: str = "."
    unit: str = ""
    """Written after each number."""
    filled: float = field(default=1.0, compare=False)
    """The share of the sampled rows that have a value."""
    doubt: str | None = field(default=None, compare=False)
    """A number such as 1,234, if nothing in its column shows whether its mark is a decimal one."""
    settled: bool = field(default=True, compare=False)
    """False if neither the separator nor the other columns show it either."""


@dataclass(frozen=True)
class Layout:
    separator: str
    fields: tuple[Field, ...]
    cuts: tuple[int, ...] = ()
    """Where the cells begin, for aligned columns in which blanks alone do not tell them apart."""
    spans: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    """The characters that each cell covers, if the columns are aligned."""

    @property
    def width(self) -> int:
        return self.fields[-1].stop


def infer_layout(lines: list[str], rare_lines: list[str], separator: str, decimal: str | None) -> Layout:
    """`lines` are typical rows. `rare_lines` show each other form of row, and count only where `lines` are empty."""
    most = max(_SAMPLE_CELLS // max(len(split(lines[0], separator)), 1), 12)
    lines = lines[:: len(lines) // min(most, 200) + 1]
    rows = [split(line, separator) for line in (*lines, *rare_lines)]
    spans = _aligned_spans([*lines, *rare_lines], rows) if separator == BLANKS else ()
    cuts: tuple[int, ...] = ()
    if spans and any(len(row) != len(spans) for row in rows):
        cuts = (0, *(stop for _, stop in spans[:-1]))
        rows = [[unquote(line[a:b]) for a, b in pairwise((*cuts, None))] for line in (*lines, *rare_lines)]
    columns = list(zip_longest(*rows, fillvalue=""))
    while len(columns) > 1 and not any(columns[-1]):
        columns.pop()
    kinds = ["".join(map(kind_of, column)) for column in columns]
    numbers = [_numbers(column, letters) for column, letters in zip(columns, kinds, strict=True)]
    marks = [decimal_mark(column) for column in numbers]
    usual = next((mark for mark, _ in Counter(filter(None, marks)).most_common(1)), None)
    fields: list[Field] = []
    first = 0
    while first < len(columns):
        stop = _end_of_stamp(columns, kinds, first, separator)
        if stop > first + 1:
            fields.append(Field(first, stop, "time"))
        else:
            kind, unit = _kind(columns[first], kinds[first], len(lines))
            mark, doubt = (decimal or marks[first]), None
            if mark is None and kind == "number":
                mark, doubt = _unproven_mark(numbers[first], usual, separator)
            typical = kinds[first][: len(lines)]
            filled = 1 - (typical.count("e") + typical.count("m")) / len(typical)
            settled = doubt is None or usual == "." or (separator == ";" and usual is None)
            fields.append(Field(first, stop, kind, (kind == "number" and mark) or ".", unit, filled, doubt, settled))
        first = stop
    return Layout(separator, tuple(fields), cuts, spans)


def _numbers(cells: tuple[str, ...], letters: str) -> list[str]:
    plain = [cell for cell, letter in zip(cells, letters, strict=True) if letter == "n"]
    return plain + [found["number"] for cell in cells if "q" in letters and (found := QUANTITY.fullmatch(cell))]


def _kind(cells: tuple[str, ...], letters: str, typical: int) -> tuple[Kind, str]:
    if letters[:typical].strip("em") and ("n" in letters[:typical] or "n" not in letters):
        cells, letters = cells[:typical], letters[:typical]
    counts = Counter(letters)
    if counts["t"] > counts["n"] and 2 * counts["t"] >= counts["s"]:
        return "time", ""
    if counts["q"] > max(counts["n"], counts["s"]):
        units = Counter(found["unit"] for cell in cells if (found := QUANTITY.fullmatch(cell)))
        unit, count = units.most_common(1)[0]
        if len(units) == 1 or (is_unit(unit) and all(map(is_unit, units)) and 2 * count > counts["q"]):
            return "number", unit
    words = [cell for cell, letter in zip(cells, letters, strict=True) if letter in "sq"]
    if counts["n"] >= len(words) or (counts["n"] and len(set(words)) <= 2):
        return "number", ""
    return "text", ""


def _unproven_mark(numbers: list[str], usual: str | None, separator: str) -> tuple[str, str | None]:
    """The decimal mark of a column whose numbers are all whole or like 1,234, and one of them if doubt remains."""
    marked = [number for number in numbers if "," in number or "." in number]
    if not marked:
        return usual or ".", None
    mark = "," if "," in marked[0] else "."
    if mark == usual:
        return mark, None
    # An instrument writes three decimals on every row. 987 beside 1,234 is a grouped count.
    mixed = any(len(number.lstrip("+-")) == 3 and number not in marked for number in numbers)
    if mark == ".":
        return (",", None) if usual == "," and mixed else (".", marked[0] if usual == "," else None)
    if usual or mixed:
        return other_mark(mark), None if mixed else marked[0]
    return "." if separator == "," else ",", marked[0]


def _end_of_stamp(columns: list[tuple[str, ...]], kinds: list[str], first: int, separator: str) -> int:
    """The end of the longest row of cells from `first` that spell one stamp: a date, its time, AM or PM, a zone."""
    for stop in range(min(first + (7 if separator == BLANKS else 3), len(columns)), first + 1, -1):
        leading = "".join(letters[0] + letters[-1] for letters in kinds[first:stop])
        if "t" not in leading and (separator != BLANKS or "s" not in leading):
            continue
        rows = [row for row in zip(*(column[:20] for column in columns[first:stop]), strict=True) if all(row)]
        whole = [row for row in rows if shape_of(" ".join(row)) and not _is_reading(row, separator)]
        if 2 * len(whole) > len(rows):
            return stop
    return first + 1


def _is_reading(row: tuple[str, ...], separator: str) -> bool:
    """Whether the last cell only happens to fit the stamp, as -12 after a time fits a zone."""
    if kind_of(row[-1]) == "m" or kind_of(row[0]) == "m":
        return True
    return kind_of(row[-1]) == "n" and (separator != BLANKS or shape_of(" ".join(row[:-1])) is not None)


def _aligned_spans(lines: list[str], rows: list[list[str]]) -> tuple[tuple[int, int], ...]:
    """The stretches of characters that the columns cover, if blank gutters run between them down all the lines."""
    longest = max(map(len, lines))
    if longest > 2000 or not any("  " in line for line in lines) or any("\t" in line for line in lines):
        return ()
    padded = "".join(line.ljust(longest) for line in lines).encode("ascii", "replace")
    inked = (np.frombuffer(padded, np.uint8).reshape(len(lines), longest) != 32).any(axis=0)
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    spans = tuple(zip(edges[::2], edges[1::2], strict=True))
    if all(len(row) == len(spans) for row in rows):
        return spans
    for line in lines:
        places = [
            int(np.searchsorted(edges, token.start(), "right"))
            for token in TOKEN.finditer(line)
            if kind_of(token[0]) in "nq"
        ]
        if len(set(places)) < len(places):
            return ()
    widest = max(sum(kind_of(cell) in "nt" for cell in row) for row in rows)
    return spans if widest <= len(spans) <= max(map(len, rows)) else ()
