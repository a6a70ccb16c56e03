"""The best fit that is increasing, decreasing, convex, concave or positive at every x in the data's range."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.errors import Error
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.shapes.conditions import Condition, conditions
from curvefit_gui.fitting.shapes.projection import Projection
from curvefit_gui.fitting.solver import Problem, Solution
from curvefit_gui.fitting.uncertainty import Uncertainty
from curvefit_gui.lazy import lazy
from curvefit_gui.model.points import Points

Margins = tuple[Floats, Floats]

CELLS = 48
ROUNDS = 14
SPLIT = np.arange(1, 8) / 8
"""Where a cell that may hide a violation is cut."""
TOLERANCE = 1e-11
"""The shortfall that counts as rounding, as a share of the data's scatter about its mean."""
TRIAL_DRAWS = 24
GOLDEN = 0.6180339887498949
WIDENING = 0.9
BIAS_MULTIPLE = 3.0
"""Both were set by simulation: benchmarks/shapes.py gives the coverage that results."""
BERNSTEIN = np.array([[-5, 18, -9, 2], [2, -9, 18, -5]]) / 6
"""A cubic's two inner Bernstein coefficients, from its values at 0, ⅓, ⅔ and 1."""


@dataclass(frozen=True, eq=False)
class Shape:
    coefficients: Floats
    solution: Solution
    """The fit without the shape."""
    shapes: tuple[str, ...]
    nodes: Floats
    corners: Floats
    touches: Floats
    """Where the fit comes closest to breaking a condition."""

    @lazy
    def notices(self) -> tuple[str, ...]:
        problem, free = self.solution.problem, self.solution.coefficients
        if np.array_equal(self.coefficients, free):
            return (f"The curve is {_listed(self.shapes)} of its own accord, so that changes only the band.",)
        held, unheld = (np.sum((problem.columns @ each - problem.target) ** 2) for each in (self.coefficients, free))
        notices = [f"The curve is held {_listed(self.shapes)} over the data's range, but not beyond it."]
        spare = len(problem.design.rows) - self.solution.parameters
        # Noise alone raises χ² by no more than it would with one degree of freedom for each parameter.
        explained = (self.solution.rank + 5 * np.sqrt(2 * self.solution.rank) + 5) * unheld / max(spare, 1)
        if spare >= 1 and held - unheld > explained + problem.total_weight * (1e4 * _rounding(problem)) ** 2:
            notices.append(
                "That shape raises the residuals more than independent noise explains. "
                "Check that it is right, or make the model more flexible; the band takes it on trust."
            )
        if problem.design.model.needs_search:
            notices.append("Free knots, centres and parameters were placed without regard to the shape.")
        return tuple(notices)

    def deviations(self, linear: Solution, free: Uncertainty) -> Floats:
        """(linear width, replicates): each free draw moved to the nearest curve that has the shape, less the fit.

        There are too many draws for cutting planes. Instead each cell's conditions are taken as a cubic, whose
        Bernstein coefficients bound it from below: exact for cubic splines, and to the fourth order otherwise.

        Where the truth lies on the edge of the shape, as a flat stretch does for "increasing", plain projection
        covers it only 80 to 90% of the time: it repeats the fit's own bias and shrinks the spread. So a trial run
        measures both, and the draws are widened and set back by up to a few times that bias. Where the shape never
        binds, both corrections are nil.
        """
        axis = Axis(linear.problem.design, "A shape", "shape")
        fitted = axis.design.padded(self.coefficients)
        nodes = np.unique(np.concatenate([self.nodes, self.touches]))
        thirds = np.append((nodes[:-1, None] + np.diff(nodes)[:, None] * np.arange(3) / 3).ravel(), nodes[-1])
        smooth = ~np.isin(nodes[:-1], self.corners[:, 0])
        blocks: list[Floats] = [np.empty((0, len(fitted) + 1))]
        for condition in conditions(axis, self.shapes):
            raw = condition.raw_rows(axis, thirds)
            cells = np.stack([raw[step::3][: len(smooth)] for step in range(4)], axis=1)[smooth]
            bounds = np.vstack([raw[::3], *np.einsum("kj,cjw->kcw", BERNSTEIN, cells)])
            bounds = _finite(bounds)
            blocks += [bounds / condition.sizes(axis, bounds), condition.corner_rows(axis, self.corners)]
        rows = _finite(np.vstack(blocks))
        # Measured from the fit, which is thereby always allowed.
        rows[:, -1] = np.maximum(rows @ np.append(fitted, 1), 0)
        projection = Projection(linear, _rounding(self.solution.problem))
        centre = axis.design.padded(self.solution.coefficients) - fitted
        trial = np.hstack([free.deviations[:, :TRIAL_DRAWS], -free.deviations[:, :TRIAL_DRAWS]])
        held = projection.nearest_to_each(rows, centre[:, None] + trial)
        bias, columns = held.mean(axis=1), linear.problem.columns
        kept = np.linalg.norm(columns @ (held - bias[:, None])) / (np.linalg.norm(columns @ trial) or 1)
        draws = free.deviations * (1 + WIDENING * max(1 - kept, 0))
        shares = np.arange(draws.shape[1]) * GOLDEN % 1
        return projection.nearest_to_each(rows, centre[:, None] + draws - np.outer(bias, BIAS_MULTIPLE * shares))

    def reaching_zero(self, at: Points, held: Margins, free: Margins) -> Margins:
        """For "positive" alone: the margins, widened towards zero as far as the free fit's band goes.

        A smooth curve touches zero only at single points, so no percentile of the ensemble reaches a true zero.
        """
        design, margins = self.solution.problem.design, list(held)
        left, unheld = design.values(at, self.coefficients), design.values(at, self.solution.coefficients)
        for condition in conditions(Axis(design, "A shape", "shape"), self.shapes):
            side, sign = int(condition.sign < 0), condition.sign
            reach = np.minimum(sign * (left - unheld) + free[side], sign * (left - condition.level))
            margins[side] = np.maximum(margins[side], reach)
        return margins[0], margins[1]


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
    grids = [_Grid(axis, condition, nodes, corners) for condition in conditions(axis, shapes)]
    tolerance = _rounding(solution.problem)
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


class _Grid:
    """One condition at ascending nodes."""

    def __init__(self, axis: Axis, condition: Condition, nodes: Floats, corners: Floats) -> None:
        self.axis, self.condition = axis, condition
        self.corner_rows = _finite(condition.corner_rows(axis, corners))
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


def _finite(rows: Floats) -> Floats:
    return rows[np.isfinite(rows.sum(axis=1))]


def _rounding(problem: Problem) -> float:
    scatter, level = np.linalg.norm(problem.target[1:]), abs(problem.target[0])
    return float(TOLERANCE * scatter + 1e-14 * level) / float(np.sqrt(problem.total_weight)) or 1e-150


def _listed(items: "tuple[str, ...] | list[str]") -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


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
        demands = _listed([equalities.descriptions[index][0] for index in blocking])
        return (
            f"The curve cannot be {_listed(shapes)} and also {demands}. "
            "Remove one of these, or make the model more flexible."
        )
    if not all(basis.width for basis in problem.design.bases):
        return (
            f"The fitted equation is not {_listed(shapes)}, and a shape cannot move an equation's parameters. "
            "Give them bounds instead, as in a=between(0, inf), or drop the shape."
        )
    return f"No curve of this model is {_listed(shapes)} over the data's range. Drop a shape, or change the terms."
