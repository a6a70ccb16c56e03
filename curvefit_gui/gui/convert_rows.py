"""The Convert tab's table, from the text that was typed. This runs on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, isnan
from typing import Literal, NamedTuple

import numpy as np

from curvefit_gui import limits
from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Column
from curvefit_gui.data.typed_values import read_values, split_line
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.converting import conversion
from curvefit_gui.fitting.converting.inversion import solve_for_input
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import bracketed, with_unit
from curvefit_gui.gui.canvas.axis import written_moment
from curvefit_gui.gui.widgets.result_table import Cell
from curvefit_gui.model.points import Points
from curvefit_gui.rounding import UNDEFINED, percent, rounded, rounded_to_error

Mode = Literal["forward", "inverse", "slope", "area"]
MOST_SOLUTIONS = 100
"""Listed for one reading."""
TIME_UNITS = (("day", 86400.0), ("h", 3600.0), ("min", 60.0))
OUTSIDE = "Outside the calibrated range"
TOO_MANY = "Convert a whole file with the command curvefit apply."


class Question(NamedTuple):
    fit: Fit
    mode: Mode
    text: str


@dataclass(frozen=True)
class Answer:
    headers: list[str]
    """The last column holds remarks."""
    rows: list[list[Cell]]


def answer(question: Question) -> Answer:
    fit, mode, text = question
    if not fit.model.inputs:
        raise Error("The model has no input, so there is nothing to convert. Add a term.")
    if mode != "forward":
        Axis(fit.estimate.design, {"inverse": "Solving for the input", "slope": "A slope", "area": "An area"}[mode])
    inputs = [fit.table.column(name) for name in fit.model.inputs]
    columns = {"inverse": [fit.table.column(fit.model.target)], "area": inputs * 2}.get(mode, inputs)
    typed = _Typed(fit, columns, text)
    return _inverse(fit, typed) if mode == "inverse" else _along_curve(fit, mode, typed)


class _Typed:
    """One entry for each value, or for each line where several values belong together."""

    def __init__(self, fit: Fit, columns: Sequence[Column], text: str) -> None:
        dates, width = any(column.kind == "time" for column in columns), len(columns)
        lines = [cells for line in text.splitlines() if (cells := split_line(line, dates))]
        self.columns, self.entries = columns, lines if width > 1 else [[cell] for cells in lines for cell in cells]
        limits.require_within(len(self.entries), limits.TYPED_VALUES, "values", TOO_MANY)
        padded = [entry if len(entry) == width else [""] * width for entry in self.entries]
        self.values = np.array(
            [read_values([entry[at] for entry in padded], column, fit.table) for at, column in enumerate(columns)]
        )

    def fault(self, index: int) -> list[Cell] | None:
        """For an entry that cannot be read: its cells as typed, and then the reason."""
        entry, width = self.entries[index], len(self.columns)
        if len(entry) != width:
            reason = f"Give {width} values on a line, with a space, tab or semicolon between"
            return [Cell(" ".join(entry)), *[Cell("")] * (width - 1), _remark(reason)]
        for column, value in zip(self.columns, self.values[:, index], strict=True):
            if isnan(value):
                return [*map(Cell, entry), _remark("Not a date or time" if column.kind == "time" else "Not a number")]
        return None

    def echo(self, index: int) -> list[Cell]:
        return [_cell(value, 0, column) for column, value in zip(self.columns, self.values[:, index], strict=True)]


def _along_curve(fit: Fit, mode: Mode, typed: _Typed) -> Answer:
    level, target, across = percent(fit.options.level), fit.table.column(fit.model.target), typed.columns[0]
    headers = [column.label for column in typed.columns]
    points = Points(dict(zip(fit.model.inputs, typed.values, strict=False)), len(typed.entries))
    unit, seconds = _input_unit(fit, across)
    up = "s" if target.kind == "time" else target.unit
    more = np.empty((0, points.size))
    if mode == "forward":
        found, factor, more = conversion.predict(fit, points), 1.0, np.array(fit.band(points, "prediction"))
        headers += [target.label, f"{level} low", f"{level} high", "Reading low", "Reading high"]
    elif mode == "slope":
        found, factor = conversion.slope(fit, points), seconds
        ratio = f"{bracketed(up)}/{bracketed(unit)}" if up and unit else f"per {unit}" if unit else None
        headers += [with_unit("Slope", ratio), f"{level} low", f"{level} high"]
    else:
        found, factor = conversion.area(fit, *typed.values), 1 / seconds
        product = f"{bracketed(up or target.name)}·{bracketed(unit)}" if unit else None
        headers = [f"From {across.label}", "To", with_unit("Area", product), f"{level} low", f"{level} high"]
    rows, numbers = [], np.vstack([found.value, found.low, found.high, more]) * factor
    for index, own in enumerate(numbers.T):
        if fault := typed.fault(index):
            rows.append([*fault[:-1], *[Cell("")] * len(own), fault[-1]])
            continue
        remark = "The curve is undefined there" if not isfinite(own[0]) else OUTSIDE if found.outside[index] else ""
        rows.append([*typed.echo(index), *_cells(own, target if mode == "forward" else None), _remark(remark)])
    return Answer([*headers, "Remark"], rows)


def _inverse(fit: Fit, typed: _Typed) -> Answer:
    (target,), across, level = typed.columns, fit.table.column(fit.model.inputs[0]), percent(fit.options.level)
    most = min(MOST_SOLUTIONS, max(4 * limits.TYPED_VALUES // max(len(typed.entries), 1), 1))
    found, rows = solve_for_input(fit, typed.values[0], most), []
    start, end = fit.rows.points.extent(Name(across.name))
    reach = " to ".join(
        _cell(each, max(float(np.ptp(found.reach)), abs(each) / 1000) / 100, target).text for each in found.reach
    )
    for index, total in enumerate(found.count.tolist()):
        if not total:
            none = _remark(f"No solution: the calibrated range is {reach}")
            fault = typed.fault(index) or [*typed.echo(index), none]
            rows.append([fault[0], *[Cell("")] * 3, fault[-1]])
        for slot in range(min(total, most)):
            own = np.array([found.value[index, slot], found.low[index, slot], found.high[index, slot]])
            remarks = [f"Solution {slot + 1} of {total:,}"] if total > 1 else []
            if slot + 1 == most < total:
                remarks.append("The others are not listed")
            if np.isinf(own).any():
                remarks.append(f"The data sets no limit on {across.name}")
            elif own[1] < start or own[2] > end:
                remarks.append("The interval leaves the calibrated range")
            rows.append([*typed.echo(index), *_cells(own, across), _remark(". ".join(remarks))])
    return Answer([target.label, across.label, f"{level} low", f"{level} high", "Remark"], rows)


def _input_unit(fit: Fit, column: Column) -> tuple[str | None, float]:
    """What slopes and areas are stated in, and how many of the input's own units that is."""
    if column.kind != "time":
        return column.unit, 1.0
    span = float(np.ptp(fit.rows.points.extent(Name(column.name))))
    return next((unit for unit in TIME_UNITS if span >= 2 * unit[1]), ("s", 1.0))


def _cells(numbers: Floats, column: Column | None) -> list[Cell]:
    """A value and its limits, all shown to the digits that the first interval supports."""
    reaches = [reach for reach in np.abs(numbers[1:3] - numbers[0]).tolist() if isfinite(reach)]
    error = max(reaches) / 2 if reaches else abs(float(numbers[0])) / 1e4
    return [_cell(number, error, column) for number in numbers.tolist()]


def _cell(value: float, error: float, column: Column | None) -> Cell:
    if isnan(value):
        return Cell(UNDEFINED, value)
    if not isfinite(value):
        return Cell(rounded(value), value)
    if column is not None and column.origin is not None:
        return Cell(written_moment(column.origin, value, 1 if error > 10 or value == round(value) else 0))
    return Cell(rounded_to_error(value, error) if error else f"{value:.15g}", float(value))


def _remark(text: str) -> Cell:
    return Cell(text, tooltip=text or None)
