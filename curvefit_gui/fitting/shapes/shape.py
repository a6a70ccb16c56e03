"""A fit that has been given a shape: what to say about it, and its ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.calculus.axis import Axis
from curvefit_gui.fitting.intervals.uncertainty import Uncertainty
from curvefit_gui.fitting.shapes.conditions import conditions
from curvefit_gui.fitting.shapes.grid import finite_rows
from curvefit_gui.fitting.shapes.projection import Projection
from curvefit_gui.fitting.solving.solver import Problem, Solution
from curvefit_gui.lazy import lazy
from curvefit_gui.model.points import Points

Margins = tuple[Floats, Floats]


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
            return (f"The curve is {listed(self.shapes)} of its own accord, so that changes only the band.",)
        held, unheld = (np.sum((problem.columns @ each - problem.target) ** 2) for each in (self.coefficients, free))
        notices = [f"The curve is held {listed(self.shapes)} over the data's range, but not beyond it."]
        spare = len(problem.design.rows) - self.solution.parameters
        # Noise alone raises χ² by no more than it would with one degree of freedom for each parameter.
        explained = (self.solution.rank + 5 * np.sqrt(2 * self.solution.rank) + 5) * unheld / max(spare, 1)
        if spare >= 1 and held - unheld > explained + problem.total_weight * (1e4 * rounding(problem)) ** 2:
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
            bounds = finite_rows(bounds)
            blocks += [bounds / condition.sizes(axis, bounds), condition.corner_rows(axis, self.corners)]
        rows = finite_rows(np.vstack(blocks))
        # Measured from the fit, which is thereby always allowed.
        rows[:, -1] = np.maximum(rows @ np.append(fitted, 1), 0)
        projection = Projection(linear, rounding(self.solution.problem))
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


def rounding(problem: Problem) -> float:
    scatter, level = np.linalg.norm(problem.target[1:]), abs(problem.target[0])
    return float(TOLERANCE * scatter + 1e-14 * level) / float(np.sqrt(problem.total_weight)) or 1e-150


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
