"""The coefficients that meet linear inequalities at the least cost to the fit."""

from itertools import product
from typing import Any

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.solver import Solution

OPTIMAL = 1
"""DAQP's exit flag."""
LARGEST_GAINS = (1e7, 1e5, 1e4, 1e3)
"""How much cheaper than a well-determined direction a weak one may be. Each is tried if the one before fails."""
UNSEEN_GAIN = 1e3
MARGINS = (4.0, -0.5, -1e2, -1e4)
"""What is asked of each row, in tolerances. The first makes the shape strict; the others suit rows with no room."""


class Projection:
    """Rows r mean r·[coefficients, 1] ≥ 0. The cost of a change is what it adds to the (penalised) sum of squares.

    Directions that the data hardly sees cost almost nothing, which can make every row look alike to the solver. They
    get the faintest ridge that lets it succeed.
    """

    def __init__(self, solution: Solution, tolerance: float) -> None:
        self.solution, self.tolerance = solution, tolerance
        problem = solution.problem
        standardising = np.linalg.pinv(problem.directions)
        axes, self._gains, _ = np.linalg.svd(standardising @ solution.whitener, full_matrices=False)
        self._axes, self._coordinates = problem.directions @ axes, axes.T @ standardising
        binding = [gain for gain in LARGEST_GAINS[1:] if 10 * self._gains.max(initial=0) > gain]
        self._attempts = list(product(MARGINS, [LARGEST_GAINS[0], *binding]))

    def _solver(self, rows: Floats, margin: float, largest: float) -> "_Solver":
        ratios = self._gains / largest
        moves = np.hstack([self._axes * self._gains / np.hypot(1, ratios), self.solution.undetermined * UNSEEN_GAIN])
        shrinking = (self._axes * np.where(ratios > 0.01, 1 - 1 / (1 + ratios**2), 0)) @ self._coordinates
        return _Solver(rows, moves, shrinking, self.tolerance, margin)

    def nearest(self, rows: Floats) -> Floats | None:
        """To the solution's own coefficients; None if no coefficients meet the rows."""
        free = self.solution.coefficients
        for attempt, settings in enumerate(self._attempts):
            if (found := self._solver(rows, *settings).nearest(free, self.solution.problem.base)) is not None:
                self._attempts = self._attempts[attempt:]
                return found
        return None

    def nearest_to_each(self, rows: Floats, starts: Floats) -> Floats:
        """For (width, m) starts, and rows that zero meets."""
        found, zero = np.empty_like(starts), np.zeros(len(starts))
        solvers = [self._solver(rows, margin, gain) for margin, gain in self._attempts if margin < 0]
        for index, start in enumerate(starts.T):
            progress.report("Holding the ensemble to the shape", index / starts.shape[1])
            answers = (answer for solver in solvers if (answer := solver.nearest(start, zero)) is not None)
            nearest = next(answers, None)
            found[:, index] = start * _share_allowed(rows, start) if nearest is None else nearest
        return found


def _share_allowed(rows: Floats, change: Floats) -> float:
    """How far along `change` one can go from zero before a row fails."""
    rates = rows[:, :-1] @ change
    return float(np.min(rows[rates < 0, -1] / -rates[rates < 0], initial=1))


class _Solver:
    """min |φ|² with rows·[start + moves·φ, 1] ≥ margin·tolerance, by DAQP's dual active-set method."""

    def __init__(self, rows: Floats, moves: Floats, shrinking: Floats, tolerance: float, margin: float) -> None:
        self.matrix, self.offsets, self.moves, self.shrinking = rows[:, :-1], rows[:, -1], moves, shrinking
        self.tolerance = tolerance * max(-margin, 1)
        whitened = self.matrix @ moves
        sizes = np.linalg.norm(whitened, axis=1)
        # A row that no move changes, such as "positive" at a pinned point, is either met or impossible.
        self.movable = sizes > 1e-14 * np.linalg.norm(moves)
        self.sizes = sizes[self.movable]
        self.normals = -whitened[self.movable] / self.sizes[:, None]
        self._workspace: Any = None
        self.wanted: Floats | float = margin * tolerance
        if margin > 0 and len(self.sizes):
            # Beside a pinned point, even the smallest margin would bend the curve.
            self.wanted = margin * tolerance * np.minimum(self.sizes / np.quantile(self.sizes, 0.1), 1)

    def _slack(self, coefficients: Floats) -> Floats:
        return self.matrix @ coefficients + self.offsets

    def nearest(self, start: Floats, origin: Floats) -> Floats | None:
        """`origin` is what the ridge pulls towards."""
        if self._slack(start).min(initial=0) >= -self.tolerance:
            return start
        found = start - self.shrinking @ (start - origin)
        bounds = (self._slack(found)[self.movable] - self.wanted) / self.sizes
        if (unit := -bounds.min(initial=0)) > 0:
            precision = max(self.tolerance / 2 / self.sizes.max() / unit, 1e-15)
            step, outcome = self._solve(np.minimum(bounds / unit, 1e25), precision)
            if outcome != OPTIMAL:
                return None
            found = found + self.moves @ step * unit
        return found if self._slack(found).min() >= -10 * self.tolerance else None

    def _solve(self, bounds: Floats, precision: float) -> tuple[Floats, int]:
        """Only the bounds change from one start to the next, so DAQP keeps its set-up and its last active rows."""
        import daqp

        if self._workspace is None:
            self._workspace, size = daqp.Model(), self.moves.shape[1]
            self._workspace.setup(np.eye(size), np.zeros(size), self.normals, bounds)
        else:
            self._workspace.update(bupper=bounds)
        self._workspace.settings = {"primal_tol": precision}
        step, _, outcome, _ = self._workspace.solve()
        if outcome != OPTIMAL:
            self._workspace = None
        return step, outcome
