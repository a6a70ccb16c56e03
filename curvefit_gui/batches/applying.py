"""Converting every row of a new file with a fit, in either direction."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.batches.new_file import cells_to_copy
from curvefit_gui.data.table import Table, distinct_names
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.export import provenance
from curvefit_gui.expression import spell_number
from curvefit_gui.fitting.converting.conversion import predict
from curvefit_gui.fitting.converting.inversion import solve_for_input
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.rounding import percent

MOST_SOLUTIONS = 8
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Applied:
    columns: Columns
    """The file's own under their labels, then the results."""
    remarks: tuple[str, ...]


def needed_columns(fit: Fit, inverse: bool) -> tuple[str, ...]:
    if inverse and len(fit.model.inputs) != 1:
        raise Error(f"The inverse needs a model with one input; this one has {len(fit.model.inputs)}.", "inverse")
    return (fit.model.target,) if inverse else fit.model.inputs


def apply_fit(fit: Fit, table: Table, inverse: bool = False, kind: str = "confidence") -> Applied:
    """Every row is kept, whether or not it could be converted."""
    results, remarks = _backward(fit, table) if inverse else _forward(fit, table, kind)
    headers = distinct_names([*results, *(column.label for column in table.columns)])[len(results) :]
    for column, header in zip(table.columns, headers, strict=True):
        if column.label in results:
            remarks.append(f'The file\'s own column "{column.label}" is written as "{header}".')
    for name in needed_columns(fit, inverse):
        origin = fit.table.column(name).origin
        if origin is not None and table.column(name).kind == "number":
            remarks.append(f'"{name}" holds numbers here, taken as seconds since {provenance.moment(origin)}.')
    own = dict(zip(headers, cells_to_copy(table), strict=True))
    return Applied(own | results, (*remarks, *table.notices, *filter(None, [provenance.warning(fit)])))


def _forward(fit: Fit, table: Table, kind: str) -> tuple[Columns, list[str]]:
    found, curve = predict(fit, table, kind), fit.curve
    ranges = "; ".join(f"{each.name} {provenance.valid_range(each)}" for each in curve.inputs)
    remarks = [
        f'"fit" is {provenance.label(curve.output)}, with its {percent(fit.options.level)} {kind} interval.',
        *_counted(found.outside, f"outside the calibrated range ({ranges}): see outside_range."),
        *_counted(~np.isfinite(found.value), "without a result: an input is missing, or the curve is undefined there."),
    ]
    results = {"fit": found.value, "fit_low": found.low, "fit_high": found.high}
    return results | {"outside_range": found.outside.astype(np.int8)}, remarks


def _backward(fit: Fit, table: Table) -> tuple[Columns, list[str]]:
    """A reading with several solutions gets no "fit": picking one would be a guess. They are all listed."""
    readings, variable = table.column(fit.model.target).numbers, fit.curve.inputs[0]
    found = solve_for_input(fit, readings, MOST_SOLUTIONS)
    ends = {"": found.value, "_low": found.low, "_high": found.high}
    missing, several = ~np.isfinite(readings), found.count > 1
    outside = (found.count == 0) & ~missing
    results = {f"fit{end}": np.where(several, np.nan, values[:, 0]) for end, values in ends.items()}
    listed = {
        f"solution_{number + 1}{end}": values[:, number]
        for number in range(found.value.shape[1] if several.any() else 0)
        for end, values in ends.items()
    }
    flags = {"outside_range": outside.astype(np.int8), "solutions": found.count}
    reach = " to ".join(map(spell_number, found.reach))
    name = provenance.label(variable) if variable.origin is None else variable.name
    remarks = [
        f'"fit" is {name}, with its {percent(fit.options.level)} interval from the prediction band.',
        *_counted(outside, f"outside the calibrated range ({fit.model.target} {reach}), and so without a result."),
        *_counted(several, f'ambiguous: "fit" is empty, and up to {MOST_SOLUTIONS} solutions follow it.'),
        *_counted(missing, "without a reading."),
    ]
    return _dated(results, variable.origin) | flags | _dated(listed, variable.origin), remarks


def _dated(columns: dict[str, Floats], origin: np.datetime64 | None) -> Columns:
    if origin is None:
        return columns
    # An interval that reaches past any date that can be written is as good as open.
    near = {name: np.where(np.abs(seconds) < 5e10, seconds, np.nan) for name, seconds in columns.items()}
    return {name: origin.astype("M8[us]") + np.rint(seconds * 1e6).astype("m8[us]") for name, seconds in near.items()}


def _counted(rows: Mask, state: str) -> list[str]:
    count = int(np.count_nonzero(rows))
    return [f"{counted(count, 'row is', 'rows are')} {state}"] if count else []
