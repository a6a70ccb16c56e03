"""Columns that turn out to be something else: settings beside the data, labels, or rows written sideways."""

import re
from dataclasses import replace

import numpy as np

from curvefit_gui import limits
from curvefit_gui.data.draft import DraftColumn
from curvefit_gui.data.numerals import parse_numbers, unreadable
from curvefit_gui.data.units import is_unit, split_unit

_SETTINGS_ROWS = 60
_AXIS_LABEL = re.compile(r"(time|zeit|wavelength)\b", re.IGNORECASE)
_PART = r"([-+]?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?)([A-Za-z°]{0,3})"
_PAIR = rf"^\(?{_PART}, ?{_PART}\)?$"


def extent(column: DraftColumn) -> int:
    """The number of rows down to the column's last cell that is not empty."""
    if column.values is not None:
        if not np.isnan(column.values[-1]):
            return len(column.values)
        filled = np.flatnonzero(~np.isnan(column.values))
        return max(int(filled.max(initial=-1)), int(column.bad_rows.max(initial=-1))) + 1
    assert column.cells is not None
    cells = column.cells()
    return len(cells) if cells[-1] else int((cells != "").arg_true().to_numpy().astype(int).max(initial=-1)) + 1


def settings_beside(columns: list[DraftColumn], extents: list[int], rows: int) -> list[int]:
    """Columns that hold keys and their values next to the first rows only."""
    beside: list[int] = []
    for position, column in enumerate(columns):
        short = 0 < extents[position] <= min(_SETTINGS_ROWS, rows - 1)
        followed = position + 1 < len(columns) and 0 < extents[position + 1] <= extents[position]
        if short and (position - 1 in beside or (column.kind == "text" and followed)):
            beside.append(position)
    return beside


def turned(columns: list[DraftColumn]) -> list[DraftColumn] | None:
    """Lines with no header are columns written sideways, if they are few and long or one is named as an axis."""
    named = columns[0].kind == "text" and columns[0].cells is not None
    series = [column.values for column in columns[named:] if column.values is not None]
    if not series or len(series) < len(columns) - named or len(series) < (4 if named else 20):
        return None
    if any(column.name or len(column.bad_rows) for column in columns):
        return None
    if len(series[0]) > limits.COLUMNS:
        return None
    labels = columns[0].cells().fill_null("").to_list() if named and columns[0].cells else [""] * len(series[0])
    if len(series) < 3 * len(labels) and sum(bool(_AXIS_LABEL.match(label)) for label in labels) != 1:
        return None
    pairs = [split_unit(label) for label in labels]
    return [
        DraftColumn(name, "number", values, unit)
        for (name, unit), values in zip(pairs, np.column_stack(series), strict=True)
    ]


def without_pairs(columns: list[DraftColumn]) -> list[DraftColumn]:
    """A column whose cells each hold two numbers, such as `(-3.01dB,-45.0°)`, becomes two."""
    parted = []
    for column in columns:
        cells = column.cells() if column.kind == "text" and column.cells else None
        if cells is None or not (first := re.match(_PAIR, cells[0] or "")):
            parted.append(column)
            continue
        parts = cells.str.extract_groups(_PAIR).struct.unnest()
        for group in (1, 3):
            values = parse_numbers(parts[str(group)], ".")
            bad = unreadable(cells, values)
            example = cells[int(bad[0])] if len(bad) else ""
            parted.append(DraftColumn(column.name, "number", values, first[group + 1] or None, None, bad, example))
    return parted


def named_by_labels(columns: list[DraftColumn]) -> list[DraftColumn] | None:
    """In `Temp 21.5 C Hum 40 %` on every line, the unchanging words are names and units, not columns."""
    named: list[DraftColumn] = []
    words: list[str] = []
    for column in columns:
        if column.kind == "text" and column.cells is not None:
            cells = column.cells()
            if len(cells) < 2 or not cells[0] or not (cells == cells[0]).fill_null(False).all():
                return None
            if named and not words and named[-1].kind == "number" and not named[-1].unit and is_unit(cells[0]):
                named[-1] = replace(named[-1], unit=cells[0])
            else:
                words.append(cells[0])
        elif words or column.kind == "time" or not named:
            named.append(replace(column, name=" ".join(words).strip(":= ")))
            words = []
        elif column.unit and named[-1].name:
            # The same reading in another unit: 21.5°C 70.7°F.
            named.append(replace(column, name=named[-1].name))
        else:
            return None
    return named if len(named) < len(columns) and not words else None
