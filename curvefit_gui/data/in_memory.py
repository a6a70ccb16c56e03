"""Arrays, lists and data frames as columns."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import limits
from curvefit_gui.data.table import Column, Table, distinct_names
from curvefit_gui.errors import Error

TEXT = np.dtypes.StringDType()
_TEXT_CHUNK_ROWS = 50_000


def table_of(pairs: Iterable[tuple[Any, Any]]) -> Table:
    """A table of named arrays, lists or series. A float64 array is shared, not copied."""
    pairs = list(pairs)
    if not pairs:
        raise Error('The data has no columns. Pass something like {"x": [1, 2, 3], "y": [2.1, 3.9, 6.2]}.')
    limits.require_within(len(pairs), limits.COLUMNS, "columns", "Pass only the columns that you need.")
    names = distinct_names(str(name) for name, _ in pairs)
    columns = tuple(Column(name, values_of(name, data)) for name, (_, data) in zip(names, pairs, strict=True))
    first = columns[0]
    for column in columns:
        if len(column.values) != len(first.values):
            raise Error(
                f'Column "{column.name}" has {len(column.values):,} values but "{first.name}" has '
                f"{len(first.values):,}. Give every column the same length."
            )
    limits.require_within(len(first.values), limits.ROWS, "rows", "Pass fewer rows.")
    return Table(columns)


def values_of(name: str, data: Any) -> NDArray[Any]:
    """One column's values as float64, datetime64 or text."""
    if type(data) is not np.ndarray:
        data = _as_array(name, data)
    if data.ndim != 1:
        if data.ndim == 0 or data.size != max(data.shape):
            raise Error(f'Column "{name}" has the shape {data.shape}. Give each column one value per row.')
        data = data.ravel()
    kind = data.dtype.kind
    if kind in "fiub":
        return data.astype(np.float64, copy=False)
    if kind == "M":
        return data if np.datetime_data(data.dtype)[0] in ("us", "ns") else data.astype("datetime64[us]")
    if kind == "m":
        return data / np.timedelta64(1, "s")
    if kind == "c":
        raise Error(f'Column "{name}" is complex. Pass its real part, imaginary part or magnitude.')
    if kind == "S":
        return np.strings.decode(data, "utf-8", "replace").astype(TEXT)
    if kind == "V":
        raise Error(f'Column "{name}" holds records. Pass each field as a column.')
    return _from_objects(name, data.tolist()) if kind == "O" else data


def text_of(series: Any) -> NDArray[Any]:
    """A polars string series as an array, in pieces, because the conversion holds the GIL."""
    values = np.zeros(len(series), TEXT)
    for start in range(0, len(series), _TEXT_CHUNK_ROWS):
        piece = series.slice(start, _TEXT_CHUNK_ROWS)
        if piece.null_count() < len(piece):
            values[start : start + len(piece)] = piece.fill_null("").to_list()
    return values


def _as_array(name: str, data: Any) -> NDArray[Any]:
    library = type(data).__module__.partition(".")[0]
    if isinstance(data, np.ma.MaskedArray):
        values = values_of(name, np.asarray(data)).copy()
        values[np.ma.getmaskarray(data).ravel()] = {"f": np.nan, "M": "NaT"}.get(values.dtype.kind, "")
        return values
    if library == "polars" and hasattr(data, "dtype"):
        if data.dtype.is_numeric() or str(data.dtype) == "Boolean":
            return data.cast(float).to_numpy()
        if str(data.dtype) == "Time":
            return np.datetime64(0, "ns") + data.to_physical().cast(float).to_numpy().astype("timedelta64[ns]")
        return text_of(data) if str(data.dtype) == "String" else data.to_numpy()
    if library == "pandas" and hasattr(data, "dtype") and not isinstance(data.dtype, np.dtype):
        if data.dtype.kind == "M":
            return data.to_numpy(dtype="datetime64[us]")
        return (
            data.to_numpy(float, na_value=np.nan) if data.dtype.kind in "fiub" else data.to_numpy(object, na_value=None)
        )
    try:
        return np.asarray(data)
    except (ValueError, TypeError):
        raise Error(f'Column "{name}" is not a flat list. Give each column one value per row.') from None


def _from_objects(name: str, items: list[Any]) -> NDArray[Any]:
    items = [None if type(item).__name__ in ("NAType", "NaTType") else item for item in items]
    present = [item for item in items if item is not None]
    if present and all(isinstance(item, date | np.datetime64) for item in present):
        return np.array([_without_zone(item) for item in items], "datetime64[us]")
    try:
        return values_of(name, np.array(items, float))
    except (ValueError, TypeError, OverflowError):
        return np.array(["" if item is None else str(item) for item in items], TEXT)


def _without_zone(moment: Any) -> Any:
    return moment.astimezone(UTC).replace(tzinfo=None) if isinstance(moment, datetime) and moment.tzinfo else moment
