"""The best fit that is increasing, decreasing, convex, concave or positive at every x in the data's range."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from curvefit_gui import progress
from curvefit_gui.errors import Error
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.shapes.conditions import conditions
from curvefit_gui.fitting.shapes.grid import Grid
from curvefit_gui.fitting.shapes.projection import Projection
from curvefit_gui.fitting.shapes.shape import Shape, listed, rounding
from curvefit_gui.fitting.solving.solver import Problem, Solution

CELLS = 48
ROUNDS = 14


def hold_shape(solution: Solution, options: FitOptions) -> Shape:
    """Minimise |φ|² over c = solution.coefficients + whitener·φ, subject to the shapes at every x.

    The conditions are imposed at nodes. A cell whose curvature leaves room for a violation between its nodes is cut
    into eight and the problem solved again, so the largest violation falls about 64-fold in each round.
    """
    axis = Axis(solution.problem.design, "A shape", "shape")
    if axis.low == axis.high:
        raise Error(f"A shape needs more than one value of {axis.name}. Include more rows, or drop the shape.", "shape")
    shape = _hold(axis, solution, options.shape)
    if shape is None:
        raise Error(_why_impossible(axis, solution, options.shape), "shape")
    return shape


def _hold(axis: Axis, solution: Solution, shapes: tuple[str, ...]) -> Shape | None:
    nodes, corners = axis.survey(CELLS)
    grids = [Grid(axis, condition, nodes, corners) for condition in conditions(axis, shapes)]
    tolerance = rounding(solution.problem)
    projection, coefficients = Projection(solution, tolerance), solution.coefficients
    for _ in range(ROUNDS if grids else 0):
        progress.report("Holding the shape")
        found = projection.nearest(np.vstack([rows for grid in grids for rows in (grid.rows, grid.corner_rows)]))
        if found is None:
            return None
        coefficients = found
        if not sum(grid.refine(coefficients, tolerance) for grid in grids):
            break
    touches = np.concatenate([np.empty(0), *(grid.touches(coefficients) for grid in grids)])
    return Shape(coefficients, solution, shapes, nodes, corners, touches)


def _why_impossible(axis: Axis, solution: Solution, shapes: tuple[str, ...]) -> str:
    """Names the fewest shapes that cannot hold, and only those pinned points and holds that stand in their way."""
    subsets = (subset for size in range(1, len(shapes)) for subset in combinations(shapes, size))
    shapes = next((subset for subset in subsets if _hold(axis, solution, subset) is None), shapes)
    problem, equalities = solution.problem, solution.problem.equalities
    blocking = list(range(len(equalities.values))) if equalities else []
    for index in tuple(blocking):
        assert equalities is not None
        others = [each for each in blocking if each != index]
        fewer = replace(
            equalities,
            matrix=equalities.matrix[others],
            values=equalities.values[others],
            descriptions=[equalities.descriptions[each] for each in others],
            offset_sizes=float(np.max(equalities.offset_sizes)),
        )
        loosened = Problem(problem.design, problem.factor, fewer if others else None).solve(solution.penalty)
        if _hold(axis, loosened, shapes) is None:
            blocking = others
    if equalities and blocking:
        demands = listed([equalities.descriptions[index][0] for index in blocking])
        return (
            f"The curve cannot be {listed(shapes)} and also {demands}. "
            "Remove one of these, or make the model more flexible."
        )
    if not all(basis.width for basis in problem.design.bases):
        return (
            f"The fitted equation is not {listed(shapes)}, and a shape cannot move an equation's parameters. "
            "Give them bounds instead, as in a=between(0, inf), or drop the shape."
        )
    return f"No curve of this model is {listed(shapes)} over the data's range. Drop a shape, or change the terms."
