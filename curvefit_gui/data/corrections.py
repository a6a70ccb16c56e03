"""Cells retyped by the user."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, time

import numpy as np

from curvefit_gui.data.numerals import with_point
from curvefit_gui.data.table import Column
from curvefit_gui.data.wording import quoted
from curvefit_gui.errors import Error


def correct(column: Column, cells: Mapping[int, str]) -> Column:
    """A copy of the column with the typed text in the given rows. A time column keeps its origin."""
    values = column.values.astype(np.dtypes.StringDType()) if column.values.dtype.kind == "U" else column.values.copy()
    for row, typed in cells.items():
        if not 0 <= row < len(values):
            raise Error(f'"{column.name}" has no row {row + 1:,} to correct. Remove the correction.', "corrections")
        text = typed.strip()
        if column.kind == "number":
            values[row] = _number(text)
        elif column.kind == "time":
            values[row] = typed_moment(text, column.origin if np.isnat(values[row]) else values[row])
        else:
            values[row] = text
    return replace(column, values=values)


def _number(text: str) -> float:
    try:
        number = float(with_point(text).replace("−", "-") or "nan")
    except Error as error:
        raise Error(str(error), "corrections") from None
    except ValueError:
        number = np.inf
    if np.isinf(number):
        raise Error(f"{quoted(text)} is not a number. Type one, or leave the cell empty.", "corrections")
    return number


def typed_moment(text: str, day: np.datetime64 | None) -> np.datetime64:
    """An ISO time stamp, or a clock time on the given day."""
    if not text:
        return np.datetime64("NaT", "us")
    try:
        if text[2:3] == ":" and day is not None:
            moment = datetime.combine(day.astype("datetime64[us]").item(), time.fromisoformat(text))
        else:
            moment = datetime.fromisoformat(text)
    except ValueError:
        raise Error(f"{quoted(text)} is not a time. Type it as 2024-05-31 14:30:00.", "corrections") from None
    return np.datetime64(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)
