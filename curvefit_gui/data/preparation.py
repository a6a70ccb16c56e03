"""What the user does to a table before fitting it: new columns, corrected cells, and the choice of rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    expression: str
    unit: str | None = None


@dataclass(frozen=True)
class Correction:
    column: str
    row: int
    text: str
    """The cell as typed; empty makes it missing."""


@dataclass(frozen=True)
class FitRange:
    column: str
    low: float
    high: float
    """Both ends are included, and are in `Column.numbers`."""


@dataclass(frozen=True)
class Preparation:
    derived: tuple[DerivedColumn, ...] = ()
    corrections: tuple[Correction, ...] = ()
    where: str | None = None
    fit_range: FitRange | None = None
    excluded: bytes = b""
    """One bit per row, as `numpy.packbits` writes them. Rows past its end are not excluded."""
