"""From a reading back to the input: every solution, with the interval that the prediction band gives it."""

from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.errors import Error
from curvefit_gui.expression import evaluate
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.calculus.brackets import close_brackets
from curvefit_gui.fitting.converting.band_crossings import BandCrossings
from curvefit_gui.fitting.inputs import as_points
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.lazy import lazy

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

CELLS = 2048
EXACT_READINGS = 1000
"""For more readings than this, the band's width is interpolated within each cell. The curve never is."""
CHUNK_READINGS = 2**15
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Root:
    """`low` and `high` may lie beyond the data, and are infinite where the band never leaves the reading."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Solutions:
    """`value`, `low` and `high` are (readings, k), k ≥ 1: each reading's solutions, ascending, then NaN."""

    count: Indices
    """How many solutions each reading has, which may be more than were kept."""
    value: Floats
    low: Floats
    high: Floats
    reach: tuple[float, float]
    """The smallest and largest reading that the curve gives within the data's range."""


def inverse(fit: "Fit", value: float) -> tuple[Root, ...]:
    """Every input within the data's range at which the curve equals `value`, ascending."""
    if not isinstance(value, Real | np.datetime64) or not np.isfinite(value):
        raise Error(f'The inverse needs one finite value of {fit.model.target}, not "{value}".')
    found = solve_for_input(fit, [value], most=None)
    roots = np.column_stack([found.value[0], found.low[0], found.high[0]])[: found.count[0]]
    return tuple(Root(*root) for root in roots.tolist())


def solve_for_input(fit: "Fit", readings: Any, most: int | None = 4) -> Solutions:
    """The inverse of many readings, keeping the `most` lowest solutions of each. A missing reading has none."""
    name = fit.model.target
    measured = as_points({name: readings}, [name], fit.table).columns[name]
    curve, size = _Branches(fit, exact=len(measured) <= EXACT_READINGS), len(measured)
    count, layers = np.zeros(size, np.intp), [np.full((3, size), np.nan)]
    for start in range(0, size, CHUNK_READINGS):
        targets = curve.targets(measured[start : start + CHUNK_READINGS])
        order = np.argsort(targets)
        ordered = targets[order]
        for first, last in pairwise(curve.turns.tolist()):
            progress.report("Solving for the input", start / size)
            part = curve.reached(first, last, ordered)
            rows = order[part] + start
            wanted = np.ones(len(rows), bool) if most is None else count[rows] < most
            count[rows[~wanted]] += 1
            if not wanted.any():
                continue
            roots, real = curve.solve(first, last, ordered[part][wanted])
            rows, roots = rows[wanted][real], roots[:, real]
            slots = count[rows]
            for slot in np.flatnonzero(np.bincount(slots)):
                if slot == len(layers):
                    layers.append(np.full((3, size), np.nan))
                layers[slot][:, rows[slots == slot]] = roots[:, slots == slot]
            count[rows] += 1
    value, low, high = np.stack(layers, axis=2)
    ends = fit.to_measured(curve.left)
    return Solutions(count, value, low, high, (float(np.nanmin(ends)), float(np.nanmax(ends))))


class _Branches:
    """The left side on nodes that include its turning points, so that each branch between two `turns` is monotone."""

    def __init__(self, fit: "Fit", exact: bool) -> None:
        self.fit, self.exact = fit, exact
        self.axis = Axis(fit.estimate.design, "Solving for the input")
        nodes, corners = self.axis.survey(CELLS)
        slopes = self._slope(nodes)
        cell = np.flatnonzero(np.sign(slopes[1:]) * np.sign(slopes[:-1]) < 0)
        turning = close_brackets(lambda x, _: self._slope(x), nodes[cell], nodes[cell + 1], *slopes[[cell, cell + 1],])
        nodes = np.unique(np.concatenate([nodes, turning, corners.mean(axis=1)]))
        left = self._left(nodes)
        self.x, self.left = nodes[np.isfinite(left)], left[np.isfinite(left)]
        # A high quantile rather than the largest value, which a pole would set.
        self.size = float(np.quantile(np.abs(self.left), 0.98))
        self.rounding = 16 * EPSILON * np.maximum(np.abs(self.left), self.size) + 1e-300
        steps = np.diff(self.left)
        moving = np.flatnonzero(np.abs(steps) > self.rounding[1:])
        reversing = moving[1:][np.sign(steps[moving[1:]]) != np.sign(steps[moving[:-1]])]
        self.turns = np.concatenate([[0], reversing, [len(self.x) - 1]])

    def _left(self, x: Floats) -> Floats:
        return self.fit.left_side(self.axis.at(x))

    def _slope(self, x: Floats) -> Floats:
        weights = np.append(self.fit.estimate.coefficients, 1)
        with np.errstate(all="ignore"):
            parts = [weights @ self.axis.derivatives(x[part], 1) for part in row_slices(len(x), len(weights))]
        return np.concatenate([np.empty(0), *parts])

    def targets(self, measured: Floats) -> Floats:
        """The readings on the fitted scale; NaN for one that undoing the transform does not give back."""
        model = self.fit.model
        targets = evaluate(model.response, {model.target: measured})
        if not model.transformed:
            return targets
        slack = 1e-6 * np.abs(self.fit.rows.measured[self.fit.rows.sample]).max()
        return np.where(np.isclose(self.fit.to_measured(targets), measured, rtol=1e-4, atol=slack), targets, np.nan)

    def reached(self, first: int, last: int, ordered: Floats) -> slice:
        """Which of the ascending targets a branch takes. A turning point belongs to the branch that ends there."""
        sign = 1 if self.left[last] >= self.left[first] else -1
        begin = self.left[first] + sign * self.rounding[first] * (1 if first else -1)
        end = self.left[last] + sign * self.rounding[last]
        return slice(*np.searchsorted(ordered, [begin, end][::sign], side="right" if sign > 0 else "left"))

    def solve(self, first: int, last: int, targets: Floats) -> tuple[Floats, Mask]:
        """(3, m) of value, low and high on one branch; and which are roots rather than a jump across the target."""
        x, left, sign = self.x, self.left, 1 if self.left[last] >= self.left[first] else -1
        climb = np.maximum.accumulate(sign * left[first : last + 1])
        after = np.minimum(first + np.maximum(np.searchsorted(climb, sign * targets), 1), last)
        before = np.maximum(after - 1, 0)
        ends = left[before] - targets, left[after] - targets
        # A target within rounding of an end or a turning point is met there: the curve may only touch it.
        at_first, at_last = (np.abs(left[end] - targets) <= self.rounding[end] for end in (first, last))
        roots = close_brackets(
            lambda at, own: self._left(at) - targets[own],
            x[before],
            x[after],
            np.where(at_first | at_last, 0.0, ends[0]),
            ends[1],
            EPSILON * float(np.abs(climb).min()) if climb[0] * climb[-1] > 0 else 0.0,
        )
        roots = np.where(at_first, x[first], np.where(at_last, x[last], roots))
        missed = np.abs(self._left(roots) - targets)
        real = missed <= 1e-7 * np.maximum(self.size, np.abs(targets))
        if not real.all():
            grain = 4 * np.abs(self._slope(roots[~real]) * np.spacing(roots[~real]))
            real[~real] = missed[~real] <= np.minimum(grain, 1e-3 * self.size)
        if self.fit.estimate.noise.kind == "none":
            return np.array([roots, *np.full((2, len(roots)), np.nan)]), real
        limits = [self._band.limits(first, last, sign, targets, roots, way) for way in (-1, 1)]
        return np.array([roots, *limits]), real

    @lazy
    def _band(self) -> BandCrossings:
        return BandCrossings(self.fit, self.axis, self.x, self.size, self.exact)
