"""The interval of an inverse: where the prediction band leaves the reading, on each side of a root."""

from typing import TYPE_CHECKING

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.calculus.brackets import close_brackets

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

BEYOND = np.concatenate([np.geomspace(1e-4, 100, 400), np.geomspace(100, 1e9, 100)[1:]])
"""Where the band is followed outside the data, in lengths of the data's range."""
FIRST_LOOK = 64
"""How many nodes past a branch are searched at first. Searching all for each of many branches would be quadratic."""


class BandCrossings:
    """The band at the curve's nodes `x` and beyond them. Unless `exact`, its width is interpolated between nodes."""

    def __init__(self, fit: "Fit", axis: Axis, x: Floats, size: float, exact: bool) -> None:
        self.fit, self.axis, self.exact, self._size = fit, axis, exact, size
        low, high = x[0], x[-1]
        span = (high - low) or 1.0
        # Towards zero in ratios, since that is where a logarithm changes.
        shrunk = (low if low > 0 else high) * np.geomspace(1e-12, 1, 400)[:-1] if low * high > 0 else np.empty(0)
        outside = np.unique(np.concatenate([low - span * BEYOND, high + span * BEYOND, shrunk]))
        self._below = int(np.count_nonzero(outside < low))
        self.x = np.concatenate([outside[outside < low], x, outside[outside > high]])
        self.left, self.margins = self._left(self.x), self._margins(self.x)
        self._narrowest = float(np.nanmin(self.margins))
        with np.errstate(all="ignore"):
            edges = np.array([self.left - self.margins[0], -(self.left + self.margins[1])])
        overflown = np.isinf(self.left) | np.isinf(self.margins).any(axis=0)
        self._edges = np.where(overflown, -np.inf, np.where(np.isnan(edges), np.inf, edges))
        """The floor and minus the ceiling, so that either leaves a target by rising."""

    def _left(self, x: Floats) -> Floats:
        return self.fit.left_side(self.axis.at(x))

    def _margins(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.array(self.fit.bands.reach(self.axis.at(x), "prediction", self.fit.options.level))

    def _first_outside(self, first: int, last: int, sign: int, targets: Floats, way: int) -> Indices:
        """(2, targets): the node, counted in the direction `way`, at which the floor or the ceiling has left each."""
        edges, count = self._edges[:, ::way], len(self.x)
        first, last = first + self._below, last + self._below
        start, stop = (first, last) if way > 0 else (count - 1 - last, count - 1 - first)
        # On the branch, only the edge that trails the curve can leave the target; after the branch, either can.
        begins, look = (start, stop) if sign == way else (stop, start), FIRST_LOOK
        while True:
            end = min(stop + look, count)
            leaving = np.array(
                [
                    begin + np.searchsorted(np.maximum.accumulate(edge[begin:end]), up * targets, side="right")
                    for edge, begin, up in zip(edges, begins, (1, -1), strict=True)
                ]
            )
            if end == count or np.all(leaving.min(axis=0) < end):
                return leaving
            look *= 8

    def limits(self, first: int, last: int, sign: int, targets: Floats, roots: Floats, way: int) -> Floats:
        """Going down (−1) or up (1) from roots on the branch between two nodes, which rises (1) or falls (−1)."""
        x, left, margins = self.x[::way], self.left[::way], self.margins[:, ::way]
        leaving = self._first_outside(first, last, sign, targets, way)
        limits = np.full(len(roots), way * np.inf)
        ending = np.flatnonzero(np.minimum(*leaving) < len(x))
        outer = np.maximum(np.minimum(*leaving)[ending], 1)
        edge_of = (leaving[1] < leaving[0])[ending].astype(np.intp)
        side, targets, inner = 1 - 2 * edge_of, targets[ending], outer - 1
        near, far, x_near, x_far = margins[edge_of, inner], margins[edge_of, outer], x[inner], x[outer]
        with np.errstate(all="ignore"):
            widening = np.nan_to_num((far - near) / (x_far - x_near))

        def excess(at: Floats, own: Indices) -> Floats:
            if self.exact:
                margin = self._margins(at)[edge_of[own], np.arange(len(at))]
            else:
                margin = near[own] + widening[own] * (at - x_near[own])
            return side[own] * (self._left(at) - targets[own]) - margin

        limits[ending] = close_brackets(
            excess,
            x_near,
            x_far,
            np.minimum(side * (left[inner] - targets) - near, 0),
            side * (left[outer] - targets) - far,
            (1e-11 if self.exact else 1e-6) * self._narrowest + 4 * float(np.finfo(float).eps) * self._size,
        )
        return np.maximum(limits, roots) if way > 0 else np.minimum(limits, roots)
