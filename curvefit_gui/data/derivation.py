"""Expressions over a table's rows, for derived columns and the row filter."""

from itertools import groupby
from typing import Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.data.corrections import typed_moment
from curvefit_gui.data.table import Column, Table
from curvefit_gui.errors import Error
from curvefit_gui.expression import evaluate, names
from curvefit_gui.expression.parsing import parse_tokens
from curvefit_gui.expression.tokens import Token, tokenise

_TESTS: dict[str | None, np.ufunc] = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip


def moving_mean(values: Floats, rows: Any) -> Floats:
    """The mean of the `rows` rows centred on each row, over those that are present. A missing row stays missing.

    Sums restart every `rows` rows, and a window is the end of one block plus the start of the next. Unlike
    differences of one running sum, that loses no digits after a large value.
    """
    if np.ndim(rows) or not np.isfinite(rows) or rows < 1 or rows != int(rows):
        raise Error("The window of a moving mean or RMS is a whole number of rows, such as moving_rms(emg, 50).")
    if not np.size(values) or not np.ndim(values):
        return values
    width = min(int(rows), 2 * len(values) + 1)
    present = np.isfinite(values)
    means = _window_sums(np.where(present, values, 0), width) / np.maximum(_window_sums(present, width), 1)
    means[~present] = np.nan
    return means


def moving_rms(values: Floats, rows: Any) -> Floats:
    return np.sqrt(moving_mean(np.square(values), rows))


def _window_sums(values: Any, width: int) -> Floats:
    blocks = np.zeros((len(values) // width + 2, width))
    blocks.ravel()[width // 2 : width // 2 + len(values)] = values
    sums = np.cumsum(blocks[:-1, ::-1], axis=1)[:, ::-1]
    sums[:, 1:] += np.cumsum(blocks[1:, :-1], axis=1)
    return sums.ravel()[: len(values)]


ROW_FUNCTIONS = {"moving_mean": moving_mean, "moving_rms": moving_rms}


def spell_text(text: str) -> str:
    """Text as a filter writes it, for a comparison such as `sensor == "A7"`."""
    return '"' + text.replace('"', '""') + '"'


def compute(table: Table, text: str, option: str) -> Floats:
    """One value per row. `row` counts from 1, unless a column has that name. Errors are laid at `option`."""
    try:
        tokens, values = _compare_texts(table, tokenise(text))
        tree = parse_tokens(tokens, dict.fromkeys(ROW_FUNCTIONS, 2))
        for name in names(tree):
            if name not in values:
                counting = name == "row" and name not in table
                values[name] = np.arange(1.0, len(table) + 1) if counting else table.column(name).numbers
        result = np.asarray(evaluate(tree, values, ROW_FUNCTIONS), float)
    except Error as error:
        raise Error(str(error), option) from None
    return result if result.ndim else np.full(len(table), result)


def _compare_texts(table: Table, tokens: list[Token]) -> tuple[list[Token], dict[str, Floats]]:
    """Expressions hold only numbers, so each `column == "text"` is worked out here and stands in as a name."""
    kept: list[Token] = []
    results: dict[str, Floats] = {}
    for is_text, group in groupby(tokens, lambda token: token.kind == "string"):
        parts = list(group)
        if not is_text or len(kept) < 2 or kept[-2].kind not in ("word", "quoted") or kept[-1].symbol not in _TESTS:
            kept += parts
            continue
        operator, name = kept.pop().text, kept.pop()
        # A doubled quotation mark arrives as two adjoining texts.
        wanted = parts[0].text[0].join(part.text[1:-1] for part in parts)
        spelt = f"{name.text} {operator} {spell_text(wanted)}"
        results[spelt] = _compare(table.column(name.text), operator, wanted)
        kept.append(Token("quoted", spelt, name.depth))
    return kept, results


def _compare(column: Column, operator: str, wanted: str) -> Floats:
    test, values = _TESTS[operator], column.values
    if column.kind == "time":
        return np.where(np.isnat(values), np.nan, test(values, typed_moment(wanted, column.origin)))
    if column.kind == "number":
        raise Error(f'Column "{column.name}" holds numbers. Compare it with a number, without quotation marks.')
    if operator not in ("==", "!="):
        raise Error(f'Column "{column.name}" holds text, which can only be compared with == or !=.')
    return test(values, wanted).astype(float)
