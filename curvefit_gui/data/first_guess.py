"""Which columns to plot when a file is opened."""

import re
from dataclasses import dataclass

import numpy as np

from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.units import is_unit
from curvefit_gui.errors import Error

_SAMPLE_ROWS = 2_000
_X_NAME = re.compile(r"(x|t|time|zeit|temps|tiempo|tempo|elapsed|seconds|millis)s?($|[\W_]|stamp)", re.IGNORECASE)
_TIME_WORD = re.compile(r"time|zeit|date|datum|epoch", re.IGNORECASE)
_COUNTER_NAME = re.compile(
    r"(#|no?|nr|i|id|idx|index|rows?|rownames|record|pt|point|sample|scan|n?seq|sequence|count|obs)([\W_]+\w*)?\.?",
    re.IGNORECASE,
)
_CALENDAR_NAME = re.compile(r"year|yr|month|mo|jahr|monat", re.IGNORECASE)
_ERROR_NAME = re.compile(
    r"(σ|sigma|s[dexy]?|std\w*|err\w*|unc\w*|w|weights?|d[xy])|.*[ _](err(or)?|sd|std|sigma)\.?", re.I
)


@dataclass(frozen=True)
class _Profile:
    column: Column
    position: int
    filled: float
    levels: int
    counter: bool
    year: bool
    month: bool
    ordered: bool
    """It only rises, or only falls."""
    ramp: bool
    """It changes at one rate, as a programmed temperature or a crosshead does."""

    @property
    def named_as_axis(self) -> bool:
        name = self.column.name
        return bool(_X_NAME.match(name) or (self.ordered and _TIME_WORD.search(name) and self.ramp))


def guess_axes(table: Table) -> tuple[str | None, str]:
    """The names of X and Y. X is None if only one column can be plotted. Looks at a sample of the rows."""
    profiles = [_profile(column, position) for position, column in enumerate(table.columns) if column.kind != "text"]
    profiles = [profile for profile in profiles if profile.filled]
    responses = [profile for profile in profiles if profile.column.kind == "number"]
    if not responses:
        raise Error("No column holds numbers to fit. Check the separator, the decimal mark and the columns' kinds.")
    fullest = max(profile.filled for profile in profiles)
    years = {profile.position for profile in profiles if profile.year}

    def flaws(profile: _Profile) -> tuple[bool, bool]:
        return profile.levels <= 1, profile.filled < 0.1 * fullest

    def bookkeeping(profile: _Profile) -> bool:
        return profile.counter or profile.year or (profile.month and profile.position - 1 in years)

    def as_y(profile: _Profile, x: _Profile | None = None) -> tuple[bool, ...]:
        name = profile.column.name
        wrong_role = profile.named_as_axis, bookkeeping(profile), bool(_ERROR_NAME.fullmatch(name))
        left_of_x = (
            x is not None and x.column.kind == "number" and not x.named_as_axis and profile.position < x.position
        )
        driven = x is not None and profile.ramp
        return *flaws(profile), name.lower() != "y", *wrong_role, profile.levels <= 2, left_of_x, driven

    def as_x(profile: _Profile) -> tuple[bool, ...]:
        column = profile.column
        named_x = column.name.lower() == "x" and not (profile.counter and any(map(timely, profiles)))
        # A sweep is written with its swept quantity first, and the clock further along.
        swept = profile.position == 0 and profile.ordered and bool(column.unit) and not bookkeeping(profile)
        leading = swept and len(responses) > 2 and not any(other.column.kind == "time" for other in profiles)
        return *flaws(profile), not named_x, not leading, not timely(profile), profile.levels <= 2, bookkeeping(profile)

    def timely(profile: _Profile) -> bool:
        return profile.column.kind == "time" or (profile.column.name.lower() != "x" and profile.named_as_axis)

    # A column that is far the best Y, such as the one signal beside a counter, is not spent on X.
    best = min(map(as_y, responses))
    sole = [profile for profile in responses if as_y(profile) == best]
    inputs = [profile for profile in profiles if len(sole) > 1 or profile is not sole[0]]
    x = min(inputs, key=as_x, default=None)
    y = min((profile for profile in responses if profile is not x), key=lambda profile: as_y(profile, x))
    return (None if x is None or x.levels <= 1 < y.levels else x.column.name), y.column.name


def _profile(column: Column, position: int) -> _Profile:
    values = column.values
    sample = np.concatenate([values[:_SAMPLE_ROWS], values[_SAMPLE_ROWS :: len(values) // _SAMPLE_ROWS | 1]])
    present = sample[~np.isnan(sample)]
    levels = np.unique(present)
    whole = column.kind == "number" and len(levels) > 0 and not (levels % 1).any()
    repeats = whole and 3 * len(levels) < len(present)
    year = repeats and (
        bool(_CALENDAR_NAME.fullmatch(column.name))
        or (column.name.startswith("col") and 1850 < levels[0] <= levels[-1] < 2100)
    )
    month = repeats and 1 <= levels[0] <= levels[-1] <= 12
    filled, counter = len(present) / max(len(sample), 1), whole and _counts_rows(column)
    return _Profile(column, position, filled, len(levels), counter, year, month, *_course(column))


def _course(column: Column) -> tuple[bool, bool]:
    """Whether the values keep one direction, and whether they also stay near a straight line."""
    values = column.values[:: len(column.values) // _SAMPLE_ROWS + 1]
    values = values[np.isfinite(values)]
    if column.kind != "number" or len(values) < 5:
        return False, False
    if not ((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all()):
        return False, False
    halves = values / 2
    straight = np.linspace(halves[0], halves[-1], len(halves))
    return True, bool(np.abs(halves - straight).max() < 0.005 * abs(halves[-1] - halves[0]))


def _counts_rows(column: Column) -> bool:
    """Whole numbers that rise by one, from the start or under a counter's name. Counters may wrap around."""
    head = column.values[:_SAMPLE_ROWS]
    if len(head) < 3 or is_unit((column.unit or "").strip("#")):
        return False
    ones = np.mean(np.diff(head) == 1)
    return bool(ones > 0.9 if _COUNTER_NAME.fullmatch(column.name) else ones == 1 and head[0] in (0, 1))
