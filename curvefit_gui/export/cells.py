"""Values as spreadsheet cells: numbers that read back exactly, and text that no spreadsheet runs."""

import csv
import io
from collections.abc import Iterable
from math import isfinite

Value = str | float | None

FORMULA_MARKS = ("=", "+", "-", "@")


def starts_formula(text: str) -> bool:
    return text.lstrip().startswith(FORMULA_MARKS)


def cell_text(value: Value, decimal: str = ".") -> str:
    if not isinstance(value, str):
        number = "" if value is None or not isfinite(value) else repr(value if isinstance(value, int) else float(value))
        return number.replace(".", decimal)
    return "'" + value if starts_formula(value) else value


def expression_cell(text: str) -> str:
    """Brackets keep "-x" from being run by a spreadsheet and, unlike an apostrophe, leave it an expression."""
    return f"({text})" if starts_formula(text) else text


def tab_separated(rows: Iterable[Iterable[Value]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(cell_text, row) for row in rows)
    return text.getvalue()
