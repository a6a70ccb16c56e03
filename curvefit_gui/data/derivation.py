"""Expressions over a table's rows, for derived columns and the row filter."""

from typing import Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.expression import evaluate, names, parse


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


def compute(table: Table, text: str, option: str) -> Floats:
    """One value per row. `row` counts from 1, unless a column has that name. Errors are laid at `option`."""
    try:
        tree = parse(text, functions=dict.fromkeys(ROW_FUNCTIONS, 2))
        values = {
            name: np.arange(1.0, len(table) + 1) if name == "row" and name not in table else table.column(name).numbers
            for name in names(tree)
        }
        result = np.asarray(evaluate(tree, values, ROW_FUNCTIONS), float)
    except Error as error:
        raise Error(str(error), option) from None
    return result if result.ndim else np.full(len(table), result)
