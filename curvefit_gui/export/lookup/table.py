"""The smallest table from which linear interpolation gives the curve to within a stated error."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from typing import Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.export.lookup.polyline import fewest_corners
from curvefit_gui.export.sampling import probes
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.fit import Fit

OUTLINE_SHARE = 0.002
"""How much of the allowed error goes to replacing the curve by a fine polyline."""
MOST_OUTLINE_POINTS = 1_000_000
TIGHTENED_POINTS = 50
"""A table up to this size has slack worth removing: it gets the least error that its number of points allows."""


@dataclass(frozen=True, eq=False)
class LookupTable:
    x: Floats
    y: Floats
    error: float
    """The largest that was found, on a grid many times finer than the table."""
    allowed: float


def default_error(fit: Fit) -> float:
    """0.1% of the curve's range, to one digit; but no more than the fit's tolerance leaves over."""
    values = fit.predict(probes(fit))
    error = float(f"{max(1e-3 * np.ptp(values), 1e-9 * np.abs(values).max()) or 1e-3:.0e}")
    if not (tolerance := fit.options.tolerance):
        return error
    spare = tolerance - float(np.abs(fit.residuals).max())
    # A fit that fails by itself leaves nothing over, and its table should add little.
    rounding_down = Context(prec=2, rounding=ROUND_DOWN)
    return min(error, float(rounding_down.create_decimal(repr(spare if spare > 0 else tolerance / 10))))


def lookup_table(fit: Fit, max_error: float | None = None, precision: str = "double") -> LookupTable:
    axis = Axis(fit.estimate.design, "A lookup table")
    if axis.low == axis.high:
        raise Error(f"A lookup table needs a range, but {axis.name} has only one value. Export C or Python code.")
    allowed = max_error or default_error(fit)
    x, y = _outline(fit, axis, OUTLINE_SHARE * allowed)
    real = np.float32 if precision == "float" else np.float64
    tolerance = (1 - 2 * OUTLINE_SHARE) * allowed
    for _ in range(5):
        corners, levels = _tightest(x - axis.low, y, tolerance)
        with np.errstate(all="ignore"):
            places = np.append(corners[:-1] + axis.low, axis.high).astype(real)
            places, kept = np.unique(places, return_index=True)
            values = levels[kept].astype(real)
            checked = np.concatenate([x, (x[1:] + x[:-1]) / 2, np.clip(places.astype(float), x[0], x[-1])])
            wanted = fit.predict({axis.name: checked})
            error = float(np.abs(interpolated(places, values, checked) - wanted).max())
            # Between the checked points, rounding can be a little worse than at any of them.
            margin = np.finfo(real).eps * float(np.abs(values).max()) + OUTLINE_SHARE * allowed
        if error + margin <= allowed:
            return LookupTable(places.astype(float), values.astype(float), error, allowed)
        tolerance -= 1.5 * (error + margin - allowed)
        if not tolerance > 0:
            break
    way_out = "Allow a larger error, or use double." if precision == "float" else "Allow a larger error."
    raise Error(f"Rounding to {precision} alone uses up an error of {allowed:g}. {way_out}", "max_error")


def interpolated(places: Any, values: Any, at: Floats) -> Floats:
    """As the exported C function computes it, in the type of `places`."""
    x = np.clip(at.astype(places.dtype), places[0], places[-1])
    low = np.clip(np.searchsorted(places, x, side="right") - 1, 0, max(len(places) - 2, 0))
    high = np.minimum(low + 1, len(places) - 1)
    return values[low] + (values[high] - values[low]) * ((x - places[low]) / (places[high] - places[low]))


def _tightest(x: Floats, y: Floats, tolerance: float) -> tuple[Floats, Floats]:
    best, too_tight = fewest_corners(x, y, tolerance), 0.0
    for _ in range(5 if len(best[0]) <= TIGHTENED_POINTS else 0):
        middle = (too_tight + tolerance) / 2
        trial = fewest_corners(x, y, middle)
        if len(trial[0]) <= len(best[0]):
            best, tolerance = trial, middle
        else:
            too_tight = middle
    return best


def _outline(fit: Fit, axis: Axis, tolerance: float) -> tuple[Floats, Floats]:
    """Points of the curve so close that straight lines between them are within `tolerance` of it."""
    name, x = axis.name, axis.survey(509)[0]
    x = x[np.unique(x - axis.low, return_index=True)[1]]
    runaway = 1e6 * max(abs(fit.curve.output.low), abs(fit.curve.output.high))
    starts, ends, found = x[:-1], x[1:], [x]
    # Uneven shares, so that neither an inflection nor a cycle in step with the grid can hide.
    shares = np.array([0, 0.23, 0.5, 0.81, 1])[:, None]
    while len(starts):
        inner = starts + shares * (ends - starts)
        values = fit.predict({name: inner.ravel()}).reshape(inner.shape)
        chords = values[0] + (inner - starts) / (ends - starts) * (values[-1] - values[0])
        coarse = ~(np.abs(values - chords).max(axis=0) <= tolerance)
        stuck = coarse & ((ends - starts < 64 * np.spacing(np.abs(inner).max(axis=0))) | ~np.isfinite(chords[2]))
        stuck |= coarse & ((ends - starts < 1e-14 * (axis.high - axis.low)) | (np.abs(values).max(axis=0) > runaway))
        if stuck.any():
            raise Error(
                f"The curve jumps or is undefined near {name} = {starts[stuck][0]:.6g}, where no straight line can "
                "follow it. Export C or Python code."
            )
        if sum(map(len, found)) + coarse.sum() > MOST_OUTLINE_POINTS or tolerance < np.spacing(np.abs(values).max()):
            raise Error("So small an error needs too large a table. Allow a larger one, or export code.", "max_error")
        middles = inner[2, coarse]
        found.append(middles)
        starts, ends = np.concatenate([starts[coarse], middles]), np.concatenate([middles, ends[coarse]])
    x = np.sort(np.concatenate(found))
    return x, fit.predict({name: x})
