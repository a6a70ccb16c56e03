"""Places at which to evaluate a curve: to check an export, or to give as examples."""

from math import floor, log10

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model.points import Points, spread_rows


def probes(fit: Fit, count: int = 2000) -> Points:
    """Rows from across the data; for one input, an even grid as well."""
    points = fit.rows.points.take(spread_rows(len(fit.rows), count))
    if len(fit.curve.inputs) != 1:
        return points
    (only,) = fit.curve.inputs
    grid = np.union1d(points.columns[only.name], np.linspace(only.low, only.high, count))
    grid = grid[np.isfinite(fit.predict({only.name: grid}))]
    return Points({only.name: grid}, len(grid))


def round_steps(low: float, high: float, count: int) -> Floats:
    """Both ends, and between them nearly even steps that are short to type."""
    if not high > low:
        return np.array([low])
    places = 2 - floor(log10(high - low))
    inner = [round(value, places) for value in np.linspace(low, high, count)[1:-1].tolist()]
    return np.unique(np.clip([low, *inner, high], low, high))


def examples(fit: Fit, count: int) -> tuple[Points, Floats]:
    """A few valid inputs and their results: evenly spaced for one input, and else rows of the data."""
    inputs = fit.curve.inputs
    points = fit.rows.points.take(spread_rows(len(fit.rows), count if inputs else 1))
    if len(inputs) == 1:
        grid = round_steps(inputs[0].low, inputs[0].high, count)
        points = Points({inputs[0].name: grid}, len(grid))
    results = fit.predict(points)
    defined = np.flatnonzero(np.isfinite(results))
    return points.take(defined), results[defined]
