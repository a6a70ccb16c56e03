"""The points at which a shape is imposed, made finer wherever a violation could hide between them."""

import numpy as np

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.shapes.conditions import Condition

SPLIT = np.arange(1, 8) / 8
"""Where a cell that may hide a violation is cut."""


class Grid:
    """One condition at ascending nodes."""

    def __init__(self, axis: Axis, condition: Condition, nodes: Floats, corners: Floats) -> None:
        self.axis, self.condition = axis, condition
        self.corner_rows = finite_rows(condition.corner_rows(axis, corners))
        self.x, self.rows, self.is_corner = np.empty(0), self.corner_rows[:0], np.empty(0, bool)
        self._add(nodes, np.isin(nodes, corners))

    def _add(self, x: Floats, is_corner: Mask) -> None:
        with np.errstate(all="ignore"):
            rows = self.condition.rows(self.axis, x)
        # An infinite slope, as of a square root at 0, is judged by the nodes beside it.
        usable = np.isfinite(rows.sum(axis=1))
        self.x, kept = np.unique(np.concatenate([self.x, x[usable]]), return_index=True)
        self.rows = np.vstack([self.rows, rows[usable]])[kept]
        self.is_corner = np.concatenate([self.is_corner, is_corner[usable]])[kept]

    def refine(self, coefficients: Floats, tolerance: float) -> bool:
        """Cut each cell in which a parabola, twice as curved as the values around it, would dip below the values."""
        values, widths = self.rows @ np.append(coefficients, 1), np.diff(self.x)
        if len(values) < 3:
            return False
        steps = np.diff(values)
        bends = np.zeros(len(values))
        bends[1:-1] = np.diff(steps / widths) / (widths[1:] + widths[:-1])
        bends[self.is_corner] = 0
        sags = np.maximum(2 * np.maximum(bends[1:], bends[:-1]) * widths**2, 1e-300)
        dips = np.maximum(sags - np.abs(steps), 0) ** 2 / (4 * sags)
        cut = np.flatnonzero(dips > np.maximum(np.minimum(values[1:], values[:-1]), 0) + 2 * tolerance)
        if len(cut):
            added = (self.x[cut, None] + widths[cut, None] * SPLIT).ravel()
            self._add(added, np.zeros(len(added), bool))
        return bool(len(cut))

    def touches(self, coefficients: Floats) -> Floats:
        values = self.rows @ np.append(coefficients, 1)
        lowest = (values[1:-1] < values[:-2]) & (values[1:-1] <= values[2:])
        return self.x[1:-1][lowest & (values[1:-1] < 1e-4 * np.abs(values).max(initial=0))]


def finite_rows(rows: Floats) -> Floats:
    return rows[np.isfinite(rows.sum(axis=1))]
