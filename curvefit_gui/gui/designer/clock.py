"""Positions along a time column, shown and typed as dates."""

from dataclasses import dataclass
from math import isnan

import numpy as np

from curvefit_gui.data.numerals import NUMBER
from curvefit_gui.data.stamps import shape_of
from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.typed_values import read_values
from curvefit_gui.data.wording import moment_text
from curvefit_gui.errors import Error
from curvefit_gui.expression import Expression, names
from curvefit_gui.gui.designer.inputs import SECONDS, time_unit
from curvefit_gui.gui.widgets.controls import number_text, read_number


@dataclass(frozen=True)
class Clock:
    table: Table
    column: Column
    unit_seconds: float

    def text(self, position: float, exact: bool = False) -> str:
        """To the minute after the first day, and finer before it."""
        seconds = position * self.unit_seconds
        if (moment := self.column.moment(seconds)) is None:
            return number_text(position)
        step = 1 if exact else 60_000_000 if abs(seconds) >= SECONDS["days"] else 1_000_000 if seconds > 600 else 1000
        nearest = np.datetime64((int(moment.astype(np.int64)) + step // 2) // step * step, "us")
        return moment_text(nearest).removesuffix(":00")


def clock_of(argument: Expression, table: Table) -> Clock | None:
    """None unless the argument is plainly a time."""
    unit = time_unit(argument, table)
    return Clock(table, table.column(names(argument)[0]), SECONDS[unit]) if unit else None


def read_position(text: str, what: str, clock: Clock | None) -> float:
    """A number in the input's own unit; or, along a time column, a date."""
    if clock is None or NUMBER.fullmatch(text) or not shape_of(text):
        return read_number(text, what)
    seconds = float(read_values([text], clock.column, clock.table)[0])
    if isnan(seconds):
        raise Error(f'"{text}" is not a date that exists. Write it like {clock.text(0)}.')
    return seconds / clock.unit_seconds
