"""Confidence, prediction and simultaneous bands."""

from typing import TYPE_CHECKING, Any

import numpy as np

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.expression import Name, evaluate, names
from curvefit_gui.fitting.inputs import as_points, has_column
from curvefit_gui.fitting.intervals.scatter import Scatter
from curvefit_gui.fitting.intervals.uncertainty import t_quantile
from curvefit_gui.fitting.rows import column_or_expression, weights_from
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.fitting.solving.robust import tail_reach
from curvefit_gui.lazy import lazy
from curvefit_gui.model.points import Points, spread_rows

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

INTERPOLATED_POINTS = 50_000
"""For more points than this along one input, the band's width comes from a grid of `GRID_POINTS`."""
GRID_POINTS = 8192


class Bands:
    def __init__(self, fit: "Fit") -> None:
        self.fit, self.estimate = fit, fit.estimate
        self._simultaneous_levels: dict[float, float] = {}

    def limits(self, at: Any, kind: str, level: float) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            return self.measured_limits(self.fit.left_side(at), *self.reach(at, kind, level))

    def reach(self, at: Any, kind: str, level: float) -> tuple[Floats, Floats]:
        """How far the band reaches below and above the left side."""
        points = self.fit.points(at)
        below, above = self.margins(points, self._simultaneous(level) if kind == "simultaneous" else level)
        if kind != "prediction":
            return below, above
        variance, freedom = self._reading_variance(at, points, self.fit.left_side(points))
        reading = t_quantile(freedom, level) * np.sqrt(variance) * self._tail_factor(level)
        return np.hypot(below, reading), np.hypot(above, reading)

    def _tail_factor(self, level: float) -> float:
        """A robust fit's noise level discounts heavy tails, but new readings still have them."""
        estimate, rows = self.estimate, self.fit.rows
        if estimate.reweighting is None or self.fit.options.intervals != "auto" or not estimate.noise.variance > 0:
            return 1.0
        residuals = rows.weigh(estimate.residuals[rows.sample], rows.sample)
        if estimate.noise.blocks is None:
            residuals = residuals / np.sqrt(estimate.noise.variance)
        else:
            residuals = residuals / np.sqrt(self._scatter(self._sample_position)[0])
        return max(tail_reach(residuals, level) / float(t_quantile(np.inf, level)), 1.0)

    def measured_limits(self, left: Floats, below: Floats, above: Floats) -> tuple[Floats, Floats]:
        """An interval on the fitted scale, in the measured units."""
        if not self.fit.model.transformed:
            return left - below, left + above
        middle = self.fit.to_measured(left)
        lower, upper = self._measured_end(left, left - below), self._measured_end(left, left + above)
        low, high = (lower, upper) if self.transform_rises else (upper, lower)
        # An end that lands on the wrong side has crossed a pole of the transform, as 1/u does at 0.
        return np.where(low > middle, -np.inf, low), np.where(high < middle, np.inf, high)

    def _measured_end(self, left: Floats, end: Floats) -> Floats:
        """An end that no reading could give, such as a negative sqrt(y), stops at the last one that could."""
        fit = self.fit
        rounding = 1e-12 * np.abs(fit.rows.response[fit.rows.sample]).max()

        def is_possible(side: Floats) -> Mask:
            again = evaluate(fit.model.response, {fit.model.target: fit.to_measured(side)})
            return np.isclose(again, side, rtol=1e-3, atol=rounding)

        measured = fit.to_measured(end)
        beyond = np.flatnonzero(np.isfinite(end) & ~np.isinf(measured) & ~is_possible(end))
        if not len(beyond):
            return measured
        inside, outside, reached = left[beyond], end[beyond], []
        for _ in range(2):
            for _ in range(25):
                halfway = (inside + outside) / 2
                possible = is_possible(halfway)
                inside, outside = np.where(possible, halfway, inside), np.where(possible, outside, halfway)
            reached.append(fit.to_measured(inside))
        # An end that keeps moving as the edge comes closer has no limit, as with the log that undoes exp(y).
        travelled = reached[1] - fit.to_measured(left[beyond])
        endless = np.abs(reached[1] - reached[0]) > 0.1 * np.abs(travelled)
        measured = np.array(measured)
        measured[beyond] = np.where(endless, np.copysign(np.inf, travelled), reached[1])
        return measured

    @lazy
    def transform_rises(self) -> bool:
        rows = self.fit.rows
        measured, response = rows.measured[rows.sample], rows.response[rows.sample]
        order = np.argsort(measured)
        return bool(np.sum(np.sign(np.diff(response[order]))) >= 0)

    def margins(self, points: Points, level: float) -> tuple[Floats, Floats]:
        """How far the confidence band reaches below and above the left side."""
        if points.size > INTERPOLATED_POINTS and len(points.columns) == 1:
            ((name, x),) = points.columns.items()
            ordered = np.sort(x[np.isfinite(x)])
            if len(ordered):
                even = np.linspace(ordered[0], ordered[-1], GRID_POINTS)
                grid = np.unique([*ordered[spread_rows(len(ordered), GRID_POINTS)], *even])
                below, above = self.margins(Points({name: grid}, len(grid)), level)
                return np.interp(x, grid, below), np.interp(x, grid, above)
        below, above = np.empty(points.size), np.empty(points.size)
        for part in row_slices(points.size, max(self.estimate.linearised.width, 64)):
            with np.errstate(all="ignore"):
                below[part], above[part] = self._margins_at(points.take(part), level)
        return below, above

    def _margins_at(self, points: Points, level: float) -> tuple[Floats, Floats]:
        estimate, directions = self.estimate, self.fit.directions(points)
        margins = estimate.uncertainty.margins(directions, level)
        if estimate.shape is None or estimate.shape.shapes != ("positive",):
            return margins
        return estimate.shape.reaching_zero(points, margins, estimate.free_uncertainty.margins(directions, level))

    def _simultaneous(self, level: float) -> float:
        """The pointwise level that holds the whole curve over the data's range."""
        if level not in self._simultaneous_levels:
            fit, count = self.fit, max(400, 4 * self.estimate.design.width)
            points = fit.rows.points.take(spread_rows(len(fit.rows), count))
            if len(fit.model.inputs) == 1:
                (name,) = fit.model.inputs
                grid = np.concatenate(
                    [points(Name(name))[::2], np.linspace(*fit.rows.points.extent(Name(name)), count)]
                )
                points = Points({name: grid}, len(grid))
            directions = fit.directions(points)
            directions = directions[:, np.isfinite(directions).all(axis=0)]
            self._simultaneous_levels[level] = self.estimate.uncertainty.simultaneous_level(
                directions, level, fit.options.seed
            )
        return self._simultaneous_levels[level]

    def _position(self, points: Points, left: Floats) -> Floats:
        """What the size of the noise is taken to follow: the one input, or else the fitted value."""
        inputs = self.fit.model.inputs
        return points(Name(inputs[0])) if len(inputs) == 1 else left

    @lazy
    def _sample_position(self) -> Floats:
        rows = self.fit.rows
        return self._position(
            rows.points.take(rows.sample), rows.response[rows.sample] - self.estimate.residuals[rows.sample]
        )

    @lazy
    def _scatter(self) -> Scatter:
        estimate, rows, memory = self.estimate, self.fit.rows, self.estimate.noise.memory
        whitened = rows.weigh(estimate.linear_pilot.whitener.T @ estimate.linearised.sampled, rows.sample)
        squares = estimate.pilot_scores[rows.sample] ** 2 / np.maximum(1 - np.sum(whitened**2, axis=0), 0.02)
        inflation = max(memory.inflation * len(rows.sample) / len(rows), 1.0) if memory else 1.0
        return Scatter(self._sample_position, squares, inflation)

    def _reading_variance(self, at: Any, points: Points, left: Floats) -> tuple[Floats | float, Floats | float]:
        """Of one new reading at each point, with its degrees of freedom."""
        noise, position = self.estimate.noise, self._position(points, left)
        variance, freedom = (noise.variance, noise.freedom) if noise.blocks is None else self._scatter(position)
        return variance / self._weights(at, left, position), freedom

    def _weights(self, at: Any, left: Floats, position: Floats) -> Floats | float:
        fit, rows = self.fit, self.fit.rows
        if rows.weights is None:
            return 1.0
        expression = column_or_expression(str(fit.options.sigma or fit.options.weights), fit.table)
        if all(has_column(at, name) for name in names(expression)):
            given = as_points(at, names(expression), fit.table)(expression)
            return weights_from(given, fit.to_measured(left), fit.model, fit.options) / rows.weight_scale
        places, which = np.unique(self._sample_position, return_inverse=True)
        variances = np.bincount(which, 1 / rows.weights[rows.sample]) / np.bincount(which)
        return 1 / np.interp(position, places, variances)
