"""Places at which to evaluate a curve: to check an export, to draw it, or to give as examples."""

from collections.abc import Iterator

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression, Name, Number
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model.points import Points, spread_rows


def _numbers(tree: Expression) -> Iterator[float]:
    if isinstance(tree, Number):
        yield abs(tree.value)
    for child in tree.children:
        yield from _numbers(child)


def with_landmarks(fit: Fit, name: str, grid: Floats) -> Floats:
    """The ascending grid, plus the knots and centres within it, so that no corner or narrow peak falls between."""
    curve = fit.curve
    numbers = np.array([number for _, expression in curve.summands for number in _numbers(expression)])
    breaks = [piece.breaks for piece in curve.pieces if piece.argument == Name(name)]
    marks = np.concatenate([numbers, -numbers, *breaks])
    return np.union1d(grid, marks[(grid[0] < marks) & (marks < grid[-1])])


def probes(fit: Fit, count: int = 2000) -> Points:
    """Rows from across the data; for one input, an even grid as well."""
    points = fit.rows.points.take(spread_rows(len(fit.rows), count))
    if len(fit.curve.inputs) != 1:
        return points
    (only,) = fit.curve.inputs
    grid = np.union1d(points.columns[only.name], np.linspace(only.low, only.high, count))
    grid = with_landmarks(fit, only.name, grid)
    grid = grid[np.isfinite(fit.predict({only.name: grid}))]
    return Points({only.name: grid}, len(grid))


def examples(fit: Fit, count: int) -> tuple[Points, Floats]:
    """A few valid inputs and their results: evenly spaced for one input, and else rows of the data."""
    inputs = fit.curve.inputs
    points = fit.rows.points.take(spread_rows(len(fit.rows), count if inputs else 1))
    if len(inputs) == 1:
        grid = np.unique(np.linspace(inputs[0].low, inputs[0].high, count))
        points = Points({inputs[0].name: grid}, len(grid))
    results = fit.predict(points)
    defined = np.flatnonzero(np.isfinite(results))
    return points.take(defined), results[defined]
