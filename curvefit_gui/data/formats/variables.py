"""Named arrays → tables: arrays of one length in one group stand side by side."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from curvefit_gui import limits
from curvefit_gui.data.draft import Draft, DraftColumn, choose_table
from curvefit_gui.data.in_memory import values_of
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import OfferedTable
from curvefit_gui.data.stamps import shape_of
from curvefit_gui.data.table import Kind
from curvefit_gui.data.units import split_unit
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.progress import report


@dataclass(frozen=True)
class Variable:
    group: str
    name: str
    shape: tuple[int, ...]
    load: Callable[[], Any]
    """Called only for the table that is opened, once its size is known to be within the limits."""
    unit: str | None = None
    step: float | None = None
    """A declared sample interval in seconds, with the time of the first sample in `start`."""
    start: float = 0.0
    fields: int = 1
    item_bytes: int = 8

    @property
    def rows(self) -> int:
        return max(self.shape, default=1)

    @property
    def columns(self) -> int:
        return prod(self.shape) // self.rows * self.fields


def read_variables(variables: Iterable[Variable], format: str, options: ReadOptions) -> Draft:
    groups: dict[tuple[str, int, float | None], list[Variable]] = {}
    skipped = []
    for variable in variables:
        if sum(size > 1 for size in variable.shape) > 2:
            skipped.append(variable.name or "the array")
        elif prod(variable.shape):
            groups.setdefault((variable.group, variable.rows, variable.step), []).append(variable)
    tables = sorted(groups.values(), key=lambda table: -table[0].rows)
    tables = [table for table in tables if table[0].rows > 1] or tables
    if not tables:
        raise Error("no vector or matrix of numbers was found. Save the data as arrays of one or two dimensions.")
    offers: list[OfferedTable] = []
    for table in tables:
        offers.append(_offer(table, [offer.key for offer in offers]))
    names = [[variable.name for variable in table] for table in tables]
    by_member = next((position for position, held in enumerate(names) if options.table in held), None)
    position = choose_table(offers, options.table) if by_member is None else by_member
    table, offer = tables[position], offers[position]
    limits.require_within(offer.rows, limits.ROWS, "rows", "Split the file.")
    limits.require_within(offer.columns, limits.COLUMNS, "columns", "Save fewer columns.")
    unpacked = sum(prod(variable.shape) * max(variable.item_bytes, 8) for variable in table)
    limits.require_within(unpacked, limits.FILE_BYTES, "bytes of unpacked data", "Split the file.")
    columns = []
    for done, variable in enumerate(table):
        report("Reading arrays", done / len(table))
        columns += _columns(variable.name, np.asarray(variable.load()), variable.unit)
    if step := table[0].step:
        columns.insert(0, DraftColumn("time", "number", table[0].start + step * np.arange(offer.rows), "s"))
    notices = (f"Arrays of more than two dimensions were left out: {', '.join(skipped[:10])}.",) if skipped else ()
    return Draft(columns, format, {"table": offer.key}, tuple(offers), notices)


def _offer(table: list[Variable], taken: list[int | str]) -> OfferedTable:
    first, width = table[0], sum(variable.columns for variable in table)
    key = first.group or first.name or "data"
    if key in taken:
        key = f"{first.group}/{first.name}"
    listed = ", ".join(variable.name for variable in table[:4]) + (", …" if len(table) > 4 else "")
    title = ": ".join(filter(None, (first.group, listed))) or key
    return OfferedTable(key, f"{title} ({counted(first.rows, 'row')} × {counted(width, 'column')})", first.rows, width)


def _columns(name: str, array: Any, unit: str | None) -> list[DraftColumn]:
    if array.dtype.names == ("real", "imag"):
        # As MATLAB stores complex numbers.
        array = array["real"] + 1j * array["imag"]
    if array.dtype.names:
        return [column for field in array.dtype.names for column in _columns(field, array[field], unit)]
    array = np.atleast_1d(array.squeeze())
    if array.ndim > 1:
        series = array if array.shape[1] > array.shape[0] else array.T
        names = (f"{name}_{number}" if name else "" for number in range(1, len(series) + 1))
        return [column for part, values in zip(names, series, strict=True) for column in _columns(part, values, unit)]
    if array.dtype.kind == "c":
        return _columns(f"{name}_real".lstrip("_"), array.real, unit) + _columns(
            f"{name}_imag".lstrip("_"), array.imag, unit
        )
    return [draft_column(name, array, unit)]


def draft_column(label: str, data: Any, unit: str | None = None) -> DraftColumn:
    name, inner = split_unit(label)
    values = np.ascontiguousarray(values_of(name, data))
    kind: Kind = "number" if values.dtype.kind == "f" else "time" if values.dtype.kind == "M" else "text"
    if kind == "text" and len(values) and shape_of(str(values[0])) and shape_of(str(values[-1])):
        import polars as pl

        return DraftColumn(name, "time", cells=pl.Series(values.tolist()).clone)
    return DraftColumn(name, kind, values, unit or inner)
