"""Which columns to plot when a file is opened."""

import re
from dataclasses import dataclass

import numpy as np

from curvefit_gui.data.table import Column, Table
from curvefit_gui.errors import Error

_SAMPLE_ROWS = 2_000
_X_NAME = re.compile(r"(x|t|time|zeit|temps|tiempo|tempo|elapsed|seconds|millis)s?($|[\W_]|stamp)", re.IGNORECASE)
_COUNTER_NAME = re.compile(
    r"(#|no?|nr|i|id|idx|index|rows?|rownames|record|pt|point|sample|scan|n?seq|sequence|count|obs)([\W_]+\w*)?\.?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Profile:
    column: Column
    filled: float
    constant: bool
    counter: bool
    levels: int


def guess_axes(table: Table) -> tuple[str | None, str]:
    """The names of X and Y. X is None if only one column can be plotted. Looks at a sample of the rows."""
    profiles = [_profile(column) for column in table.columns if column.kind != "text"]
    profiles = [profile for profile in profiles if profile.filled]
    if not any(profile.column.kind == "number" for profile in profiles):
        raise Error("No column holds numbers to fit. Check the separator, the decimal mark and the columns' kinds.")
    fullest = max(profile.filled for profile in profiles)

    def flaws(profile: _Profile) -> tuple[bool, ...]:
        return profile.constant, profile.filled < 0.1 * fullest

    def as_x(profile: _Profile) -> tuple[bool, ...]:
        column = profile.column
        timely = column.kind == "time" or bool(_X_NAME.match(column.name))
        named_x = column.name.lower() == "x" and not profile.counter
        return *flaws(profile), not named_x, not timely, profile.counter, profile.levels <= 2

    def as_y(profile: _Profile) -> tuple[bool, ...]:
        name = profile.column.name
        return *flaws(profile), name.lower() != "y", profile.counter, bool(_X_NAME.match(name)), profile.levels <= 2

    responses = [profile for profile in profiles if profile.column.kind == "number"]
    y = min(responses, key=as_y)
    inputs = [profile for profile in profiles if profile is not y or (len(responses) > 1 and y.column.name != "y")]
    if not inputs:
        return None, y.column.name
    x = min(inputs, key=as_x)
    if x is y:
        y = min((profile for profile in responses if profile is not x), key=as_y)
        if y.counter or any(flaws(y)):
            x, y = y, x
    return (None if x.constant and not y.constant else x.column.name), y.column.name


def _profile(column: Column) -> _Profile:
    values = column.values
    stride = len(values) // _SAMPLE_ROWS | 1
    sample = np.concatenate([values[:_SAMPLE_ROWS], values[_SAMPLE_ROWS::stride]])
    present = sample[~np.isnan(sample)]
    levels = len(np.unique(present))
    counter = column.kind == "number" and _counts_rows(column)
    return _Profile(column, len(present) / max(len(sample), 1), levels <= 1, counter, levels)


def _counts_rows(column: Column) -> bool:
    """Whole numbers that rise by one, from the start or under a counter's name. Counters may wrap around."""
    head = column.values[:_SAMPLE_ROWS]
    if len(head) < 3 or column.unit not in (None, "#", "RN") or head[0] % 1:
        return False
    ones = np.mean(np.diff(head) == 1)
    return bool(ones > 0.9 if _COUNTER_NAME.fullmatch(column.name) else ones == 1 and head[0] in (0, 1))
