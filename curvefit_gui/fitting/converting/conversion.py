"""Reading values, slopes and areas off a fitted curve, in the measured units and with their intervals."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, derivative, evaluate
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.model.formula import FITTED
from curvefit_gui.model.points import Points

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

AREA_CELLS = 64
AREA_HALVINGS = 60
MOST_UNSETTLED_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Converted:
    """One entry for each point asked for; NaN where the curve is undefined."""

    value: Floats
    low: Floats
    high: Floats
    outside: Mask
    """Whether the point lies outside the calibrated range of some input."""


def predict(fit: "Fit", at: Any, kind: str = "confidence") -> Converted:
    """The curve and its band of this `kind`. The only conversion that takes several inputs."""
    return Converted(fit.predict(at), *fit.band(at, kind), outside_range(fit, fit.points(at)))


def outside_range(fit: "Fit", points: Points) -> Mask:
    outside = np.zeros(points.size, bool)
    for name in map(Name, fit.model.inputs):
        low, high = fit.rows.points.extent(name)
        outside |= (points(name) < low) | (points(name) > high)
    return outside


def slope(fit: "Fit", at: Any) -> Converted:
    """d measured/d input = h′(L)·L′, where L is the left side and h undoes its transform.

    The interval comes from that product's gradient in the coefficients. A time input counts seconds.
    """
    axis, points = Axis(fit.estimate.linearised, "A slope"), fit.points(at)
    weights = np.append(axis.design.padded(fit.estimate.coefficients), 1)
    found = np.empty((3, points.size))
    for part in row_slices(points.size, max(len(weights), 64)):
        here = points.take(part)
        columns, left = axis.derivatives(here(Name(axis.name)), 1), fit.left_side(here)
        with np.errstate(all="ignore"):
            rate, gain = weights @ columns, _undoing(fit, left, 1)
            gradient = gain * columns[:-1] + _undoing(fit, left, 2) * rate * fit.directions(here)
            found[:, part] = _with_interval(fit, np.where(np.isfinite(left), gain * rate, np.nan), gradient)
    return Converted(found[0], found[1], found[2], outside_range(fit, points))


def area(fit: "Fit", start: Any, end: Any) -> Converted:
    """∫ measured d input from each start to each end, by adaptive Gauss–Legendre between the curve's features.

    It is NaN across a pole or a stretch where the curve is undefined.
    """
    axis = Axis(fit.estimate.design, "An area")
    starts, ends = (fit.points(each)(Name(axis.name)) for each in (start, end))
    if len({len(starts), len(ends)} - {1}) > 1:
        raise Error("An area needs as many starts as ends.")
    starts, ends = np.broadcast_arrays(starts, ends)
    totals = np.full((1 + fit.estimate.linearised.width, len(starts)), np.nan)
    for index in np.flatnonzero(np.isfinite(starts + ends)):
        progress.report("Integrating the curve", index / len(starts))
        low, high = sorted((float(starts[index]), float(ends[index])))
        totals[:, index] = np.sign(ends[index] - starts[index]) * _integrate(fit, axis, low, high) if high > low else 0
    with np.errstate(all="ignore"):
        value, low_limit, high_limit = _with_interval(fit, totals[0], totals[1:])
    outside = outside_range(fit, axis.at(starts)) | outside_range(fit, axis.at(ends))
    return Converted(value, low_limit, high_limit, outside)


def _integrate(fit: "Fit", axis: Axis, low: float, high: float) -> Floats:
    """The area, followed by its gradient."""
    nodes, _ = axis.survey(AREA_CELLS, (low, high))
    starts, widths = nodes[:-1], np.diff(nodes)
    total, size = np.zeros(1 + fit.estimate.linearised.width), None
    for _ in range(AREA_HALVINGS):
        coarse, fine = (_gauss(fit, axis, starts, widths, points) for points in (5, 8))
        if not np.isfinite(fine[0]).all() or len(starts) > len(nodes) + MOST_UNSETTLED_CELLS:
            break
        size = float(np.abs(fine[0]).sum()) if size is None else size
        # Far from zero, the rounding of x itself limits how well two rules can agree.
        grain = np.abs(fine[0]) * np.minimum(np.spacing(np.abs(starts)) / widths, 1e-6)
        rough = (np.abs(fine[0] - coarse[0]) > 1e-11 * size + grain) & (widths > 64 * np.spacing(np.abs(starts)))
        stuck = ~rough & (np.abs(fine[0] - coarse[0]) > 1e-5 * size)
        if stuck.any():
            break
        total += fine[:, ~rough].sum(axis=1)
        if not rough.any():
            return total
        halves = widths[rough] / 2
        starts, widths = np.concatenate([starts[rough], starts[rough] + halves]), np.tile(halves, 2)
    return np.full(len(total), np.nan)


def _gauss(fit: "Fit", axis: Axis, starts: Floats, widths: Floats, points: int) -> Floats:
    """(1 + width, cells): each cell's area and its gradient."""
    places, weights = np.polynomial.legendre.leggauss(points)
    cells = np.empty((1 + fit.estimate.linearised.width, len(starts)))
    for part in row_slices(len(starts), points * len(cells)):
        at = axis.at((starts[part, None] + widths[part, None] * (places + 1) / 2).ravel())
        left = fit.left_side(at)
        with np.errstate(all="ignore"):
            heights = np.vstack([fit.to_measured(left), _undoing(fit, left, 1) * fit.directions(at)])
            cells[:, part] = heights.reshape(len(cells), -1, points) @ weights * widths[part] / 2
    return cells


def _undoing(fit: "Fit", left: Floats, order: int) -> Floats:
    """A derivative of the measured value with respect to the left side."""
    expression = fit.model.measured
    for _ in range(order):
        expression = derivative(expression, FITTED.name)
    return evaluate(expression, {FITTED.name: left})


def _with_interval(fit: "Fit", value: Floats, gradient: Floats) -> Floats:
    below, above = fit.estimate.uncertainty.margins(gradient, fit.options.level)
    return np.array([value, value - below, value + above])
