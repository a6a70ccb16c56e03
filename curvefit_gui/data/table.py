"""Named columns of equal length, and what is known about where they came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.data.source import LeftOut, Source
from curvefit_gui.errors import Error, did_you_mean

if TYPE_CHECKING:
    from curvefit_gui.data.preparation import Preparation

Kind = Literal["number", "time", "text"]
_FARTHEST_SECONDS = 1e11


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is float64 (NaN where missing), datetime64 (NaT where missing) or text, and is never written to."""

    name: str
    values: NDArray[Any]
    unit: str | None = None
    origin: np.datetime64 | None = None
    """The moment from which a time column counts seconds; its earliest value unless given."""

    def __post_init__(self) -> None:
        if self.kind == "time" and self.origin is None and len(self.values):
            earliest = np.fmin.reduce(self.values)
            object.__setattr__(self, "origin", None if np.isnat(earliest) else earliest)

    @property
    def kind(self) -> Kind:
        return "number" if self.values.dtype.kind == "f" else "time" if self.values.dtype.kind == "M" else "text"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @cached_property
    def numbers(self) -> Floats:
        """The values as a formula sees them: a time column is seconds from its origin."""
        if self.kind == "text":
            raise Error(f'Column "{self.name}" holds text, not numbers. Choose another column, or change its kind.')
        if self.kind == "number":
            return self.values
        if self.origin is None:
            return np.full(len(self.values), np.nan)
        return (self.values - self.origin) / np.timedelta64(1, "s")

    def moment(self, seconds: float) -> np.datetime64 | None:
        """The reverse of `numbers`. None without an origin, or more than about 3,000 years from it."""
        if self.origin is None or not abs(seconds) < _FARTHEST_SECONDS:
            return None
        return self.origin.astype("datetime64[us]") + np.timedelta64(round(seconds * 1e6), "us")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    notices: tuple[str, ...] = ()
    """What was left out or changed, in plain sentences. Every fit repeats them."""
    included: Mask | None = None
    """The rows that a fit may use, after the filter, the fit range and exclusions. None means all."""
    source: Source | None = None
    """None for arrays and data frames."""
    left_out: tuple[LeftOut, ...] = ()
    preparation: "Preparation | None" = None
    unprepared: "Table | None" = None
    """The table as read, if this one is the result of `prepare`."""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.column(name).values

    @property
    def as_read(self) -> "Table":
        """The table before any preparation."""
        return self if self.unprepared is None else self.unprepared

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        listed = ", ".join(self.names[:12]) + (", …" if len(self.columns) > 12 else "")
        raise Error(f'There is no column "{name}".{did_you_mean(name, self.names)} The columns are: {listed}.')


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that a formula can tell apart: an empty one becomes `col3`, and a repeated one `name_2`."""
    wanted = [name.replace("`", "'") or f"col{position}" for position, name in enumerate(names, 1)]
    taken = set(wanted)
    copies: dict[str, int] = {}
    distinct = []
    for name in wanted:
        if name in copies:
            while f"{name}_{copies[name]}" in taken:
                copies[name] += 1
            name = f"{name}_{copies[name]}"
            taken.add(name)
        else:
            copies[name] = 2
        distinct.append(name)
    return distinct


def origins(table: Table) -> dict[str, np.datetime64]:
    return {column.name: column.origin for column in table.columns if column.origin is not None}


def with_origins(table: Table, wanted: Mapping[str, np.datetime64]) -> Table:
    """The table with its time columns counting from the given moments. Other names are ignored.

    Call it before `prepare`, whose derived columns and row filter depend on the origins.
    """
    columns = tuple(
        replace(column, origin=wanted[column.name])
        if column.kind == "time" and column.name in wanted and column.origin != wanted[column.name]
        else column
        for column in table.columns
    )
    return table if columns == table.columns else replace(table, columns=columns)
