"""The values of a model's inputs at a set of rows."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.expression import Expression, evaluate


class Points:
    def __init__(self, columns: Mapping[str, Floats], size: int) -> None:
        self.columns = columns
        self.size = size
        self._extents: dict[Expression, tuple[float, float]] = {}

    def __call__(self, expression: Expression) -> Floats:
        """The expression's value at each row. Not to be written to."""
        values = evaluate(expression, self.columns)
        return values if np.ndim(values) else np.full(self.size, values)

    def take(self, rows: slice | Indices) -> "Points":
        size = len(range(self.size)[rows]) if isinstance(rows, slice) else len(rows)
        return Points({name: values[rows] for name, values in self.columns.items()}, size)

    def extent(self, expression: Expression) -> tuple[float, float]:
        """The smallest and largest value; not finite if any value is not."""
        if expression not in self._extents:
            values = self(expression)
            self._extents[expression] = float(values.min()), float(values.max())
        return self._extents[expression]


@lru_cache(maxsize=16)
def spread_rows(size: int, count: int) -> Indices:
    """At most `count` ascending row numbers, one from each equal stretch, jittered so that no cycle is in step."""
    count = min(size, count)
    starts = np.arange(count + 1) * size // max(count, 1)
    jitter = np.arange(count) ** 2 * 0.6180339887498949 % 1
    rows = starts[:-1] + (jitter * np.diff(starts)).astype(np.intp)
    rows.flags.writeable = False
    return rows


def locate(edges: Floats, values: Floats, exact: bool = True) -> Indices:
    """`numpy.searchsorted(edges, values, side="right")`, five times as fast on many unsorted values.

    A table over equal cells answers for most values; only those in a cell that holds an edge are searched for.
    Unless `exact`, a cell with just one edge is not searched either: that edge moves down by a sliver.
    """
    if len(edges) <= 24 and len(values) > 2000:
        # With few edges, counting those above each value is faster still.
        found = np.full(len(values), len(edges), np.uint8)
        for edge in edges:
            found -= (values < edge).view(np.uint8)
        return found
    cells = min(max(256 * len(edges), 1024), 65536)
    if len(values) < 2 * cells or len(edges) < 2 or not 0 < edges[-1] - edges[0] < np.inf:
        return np.searchsorted(edges, values, side="right")

    def cell(of: Floats) -> Indices:
        scaled = of - edges[0]
        scaled *= cells / (edges[-1] - edges[0])
        scaled += 1
        with np.errstate(invalid="ignore"):
            return np.clip(scaled, 0, cells + 2, out=scaled).astype(np.intp)

    edges_in_cell = np.bincount(cell(edges), minlength=cells + 3)
    unsure = len(edges) + 1
    table = np.where(edges_in_cell > (0 if exact else 1), unsure, edges_in_cell.cumsum()).astype(
        np.min_scalar_type(unsure)
    )
    found = np.empty(len(values), table.dtype)
    for start in range(0, len(values), 32768):
        table.take(cell(values[start : start + 32768]), mode="clip", out=found[start : start + 32768])
    rows = np.flatnonzero(found == unsure)
    found[rows] = np.searchsorted(edges, values[rows], side="right")
    return found
