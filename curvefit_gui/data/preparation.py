"""What the user does to a table before fitting it: new columns, corrected cells, and the choice of rows."""

from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from curvefit_gui.arrays import Indices, Mask
from curvefit_gui.data.corrections import correct
from curvefit_gui.data.derivation import compute
from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.wording import counted, moment_text
from curvefit_gui.errors import Error
from curvefit_gui.progress import report


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    expression: str
    unit: str | None = None


@dataclass(frozen=True)
class Correction:
    column: str
    row: int
    """An index into the column's values, from 0."""
    text: str
    """The cell as typed; empty makes it missing."""


@dataclass(frozen=True)
class FitRange:
    column: str
    low: float
    high: float
    """Both ends are included, and are in `Column.numbers`. An open end is infinite."""


@dataclass(frozen=True)
class Preparation:
    derived: tuple[DerivedColumn, ...] = ()
    corrections: tuple[Correction, ...] = ()
    where: str | None = None
    fit_range: FitRange | None = None
    excluded: bytes = b""
    """One bit per row, as `numpy.packbits` writes them. Rows past its end are not excluded."""


def excluded_mask(preparation: Preparation, rows: int) -> Mask:
    if not preparation.excluded:
        return np.zeros(rows, bool)
    return np.unpackbits(np.frombuffer(preparation.excluded, np.uint8), count=rows).view(bool)


def excluded_count(preparation: Preparation) -> int:
    return int(np.bitwise_count(np.frombuffer(preparation.excluded, np.uint8)).sum())


def exclude_rows(preparation: Preparation, rows: Mask | Indices) -> Preparation:
    """`rows` is a mask, or indices from 0."""
    return _with_rows(preparation, rows, excluded=True)


def restore_rows(preparation: Preparation, rows: Mask | Indices | None = None) -> Preparation:
    """Without `rows`, restores them all."""
    if rows is None:
        return replace(preparation, excluded=b"")
    return _with_rows(preparation, rows, excluded=False)


def _with_rows(preparation: Preparation, rows: Mask | Indices, excluded: bool) -> Preparation:
    indices = np.flatnonzero(rows) if np.asarray(rows).dtype == bool else np.asarray(rows, int)
    if not indices.size:
        return preparation
    mask = excluded_mask(preparation, max(8 * len(preparation.excluded), int(indices.max()) + 1))
    mask[indices] = excluded
    # Without trailing zeros, equal choices of rows are equal values.
    return replace(preparation, excluded=np.packbits(mask).tobytes().rstrip(b"\0"))


def prepare(table: Table, preparation: Preparation) -> Table:
    """The table as read, then corrected, extended and filtered.

    Passing the last prepared table reuses those of its columns that the change leaves alone.
    """
    unprepared = table.as_read
    if preparation == Preparation():
        return unprepared
    if preparation == table.preparation:
        return table
    columns = _columns(table, unprepared, preparation)
    included, notices = _choose_rows(Table(columns), preparation)
    if preparation.corrections:
        cells = {(correction.column, correction.row) for correction in preparation.corrections}
        notices.insert(0, f"{counted(len(cells), 'cell was', 'cells were')} corrected by hand.")
    if unprepared.included is not None:
        included = unprepared.included if included is None else included & unprepared.included
    return replace(
        unprepared,
        columns=columns,
        notices=(*unprepared.notices, *notices),
        included=included,
        preparation=preparation,
        unprepared=unprepared,
    )


def _columns(last: Table, unprepared: Table, preparation: Preparation) -> tuple[Column, ...]:
    before = last.preparation or Preparation()
    edits, earlier_edits = _edits(unprepared, preparation), _edits(unprepared, before)
    columns = []
    for column, earlier in zip(unprepared.columns, last.columns, strict=False):
        cells = edits.get(column.name)
        if cells == earlier_edits.get(column.name):
            columns.append(earlier)
        else:
            columns.append(correct(column, cells) if cells else column)
    for derived in preparation.derived:
        position = len(columns) - len(unprepared.columns)
        unchanged = before.derived[position : position + 1] == (derived,)
        if unchanged and tuple(columns) == last.columns[: len(columns)]:
            columns.append(last.columns[len(columns)])
        else:
            report(f"Computing {derived.name}", position / len(preparation.derived))
            columns.append(_derive(Table(tuple(columns)), derived))
    return tuple(columns)


def _edits(table: Table, preparation: Preparation) -> dict[str, dict[int, str]]:
    edits: dict[str, dict[int, str]] = {}
    for correction in preparation.corrections:
        if correction.column not in table:
            raise Error(f'"{correction.column}" is not a column of the file, so it cannot be corrected.', "corrections")
        edits.setdefault(correction.column, {})[correction.row] = correction.text
    return edits


def _derive(table: Table, derived: DerivedColumn) -> Column:
    if not derived.name.strip() or "`" in derived.name:
        raise Error("A new column needs a name, without backticks.", "derived")
    if derived.name in table:
        raise Error(f'There is already a column "{derived.name}". Choose another name.', "derived")
    values = compute(table, derived.expression, "derived")
    if np.isinf(values).any():
        values = np.where(np.isinf(values), np.nan, values)
    return Column(derived.name, values, derived.unit or None)


def range_end_text(column: Column, end: float) -> str:
    """A number, or a date on a time column. Empty for an open end."""
    if not isfinite(end):
        return ""
    moment = column.moment(end)
    return f"{end + 0.0:.10g}" if moment is None else moment_text(moment.astype("datetime64[s]"))


def range_text(table: Table, span: FitRange) -> str:
    low, high = (range_end_text(table.column(span.column), end) for end in sorted((span.low, span.high)))
    return f"{span.column} from {low or 'the start'} to {high or 'the end'}"


def _choose_rows(table: Table, preparation: Preparation) -> tuple[Mask | None, list[str]]:
    """The rows to fit, and a sentence for each step that left some out. No row is counted twice."""
    steps: list[tuple[Mask, str]] = []
    if preparation.where and preparation.where.strip():
        verdict = compute(table, preparation.where, "where")
        steps.append(((verdict > 0) | (verdict < 0), f"left out by the filter {preparation.where.strip()}"))
    if (span := preparation.fit_range) is not None:
        try:
            numbers = table.column(span.column).numbers
        except Error as error:
            raise Error(str(error), "fit_range") from None
        low, high = sorted((span.low, span.high))
        inside = (numbers >= low) & (numbers <= high)
        steps.append((inside, f"left out by the fit range, {range_text(table, span)}"))
    if preparation.excluded:
        steps.append((~excluded_mask(preparation, len(table)), "excluded by hand"))
    included, remaining, notices = None, len(table), []
    for kept, cause in steps:
        included = kept if included is None else included & kept
        if lost := remaining - int(np.count_nonzero(included)):
            notices.append(f"{counted(lost, 'row is', 'rows are')} {cause}.")
            remaining -= lost
    return included, notices
