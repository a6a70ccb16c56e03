"""Matching the intervals to the noise that the residuals show."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.intervals.blocks import Blocks
from curvefit_gui.fitting.intervals.memory import Memory, find_memory, unit_count
from curvefit_gui.fitting.rows import SAMPLE_ROWS
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.fitting.solving.solver import Solution

NoiseKind = Literal["none", "known", "pooled", "uneven", "correlated"]
SPARE_SET_POINTS = 8
"""With fewer set points than this to spare, they cannot each vouch for their own error, and are pooled."""


@dataclass(frozen=True, eq=False)
class Noise:
    kind: NoiseKind
    variance: float
    """Of one row of weight 1."""
    freedom: float
    spread: Floats
    """(rank, k): spread·spreadᵀ is the covariance of the whitened coefficients."""
    blocks: Blocks | None = None
    memory: Memory | None = None

    @property
    def effective_variance(self) -> float:
        """The variance of independent noise that would blur the coefficients as much."""
        return float(np.sum(self.spread**2) / len(self.spread)) if len(self.spread) else self.variance

    def freedom_along(self, directions: Floats) -> Floats | float:
        return self.freedom if self.blocks is None else np.minimum(self.blocks.freedom(directions), self.freedom)


def is_rounding(solution: Solution, residuals: Floats) -> bool:
    """Whether the residuals are no more than rounding errors, in which no pattern means anything."""
    rows = solution.problem.design.rows
    return bool(np.abs(residuals[rows.sample]).max() <= 1e-13 * np.abs(rows.response[rows.sample]).max())


def describe_noise(solution: Solution, residuals: Floats, known_variance: float | None, adaptive: bool) -> Noise:
    """`residuals` are weighted. Unless `adaptive`, this is the textbook result."""
    from scipy.special import chdtrc

    design, identity = solution.problem.design, np.eye(solution.rank)
    size = len(residuals)
    freedom, power = size - solution.parameters, float(residuals @ residuals)
    known = (
        None if known_variance is None else Noise("known", known_variance, np.inf, np.sqrt(known_variance) * identity)
    )
    if freedom < 0.5:
        return known or Noise("none", np.nan, np.nan, np.nan * identity)
    pooled = Noise("pooled", power / freedom, freedom, np.sqrt(power / freedom) * identity)
    if not adaptive or is_rounding(solution, residuals):
        return known or pooled
    too_small = known is None or chdtrc(freedom, power / known.variance) < 0.05
    if solution.penalty is None and solution.rank:
        if memory := find_memory(design.rows, residuals, solution.rank):
            correlated = _correlated(solution, residuals, pooled, memory)
            if known is None or correlated.effective_variance > known.variance:
                return correlated
        elif too_small and freedom >= 20 and _is_uneven(solution, residuals):
            count = unit_count(size, solution.rank)
            labels = np.repeat(np.arange(count, dtype=np.uint16), np.diff(np.arange(count + 1) * size // count))
            return _from_blocks("uneven", Blocks(design, solution.whitener, residuals, labels, count), pooled, None)
    return pooled if known is None or too_small else known


def _correlated(solution: Solution, residuals: Floats, pooled: Noise, memory: Memory) -> Noise:
    if memory.by_set_point and memory.blocks - solution.rank < SPARE_SET_POINTS:
        return _from_set_points(solution, residuals, memory)
    blocks = Blocks(solution.problem.design, solution.whitener, residuals, memory.labels, memory.blocks)
    return _from_blocks("correlated", blocks, pooled, memory)


def _from_set_points(solution: Solution, residuals: Floats, memory: Memory) -> Noise:
    """One variance for the errors that set points share and one for the rows' own, by the method of moments.

    With equally many rows at each set point, this is the textbook result for the set points' means.
    """
    design, count = solution.problem.design, memory.blocks
    sizes = np.maximum(np.bincount(memory.labels, minlength=count), 1)
    between = float(np.sum(np.bincount(memory.labels, residuals, count) ** 2 / sizes))
    pulls = solution.whitener.T @ design.group_sums(memory.labels, count, design.rows.weigh(np.ones(len(residuals))))
    # What is left of each set point's error in each set point's sum of residuals.
    remains = np.diag(sizes) - pulls.T @ pulls
    freedom = float(np.sum(np.diag(remains) / sizes))
    own = max(float(residuals @ residuals) - between, 0) / max(len(residuals) - solution.rank - freedom, 1)
    shared = max(between - own * freedom, 0) / float(np.sum(remains**2 / sizes))
    spread = r_factor(np.vstack([np.sqrt(own) * np.eye(solution.rank), np.sqrt(shared) * pulls.T])).T
    return Noise("correlated", own + shared, freedom, spread, None, memory)


def _from_blocks(kind: NoiseKind, blocks: Blocks, pooled: Noise, memory: Memory | None) -> Noise:
    lone = np.sqrt(max(memory.inflation, 1) if memory else 1) * blocks.lone_directions()
    shifts = np.vstack(
        [blocks.tempered_shifts, np.sqrt(pooled.variance) * np.hstack([lone, blocks.unsampled_directions()]).T]
    )
    spread = r_factor(shifts).T
    return Noise(kind, pooled.variance, pooled.freedom, spread, blocks, memory)


def _is_uneven(solution: Solution, residuals: Floats) -> bool:
    """Koenker's form of the Breusch–Pagan test: do the model's own columns explain the squared residuals?"""
    from scipy.special import chdtrc

    design = solution.problem.design
    rows, squares = design.rows, residuals[design.rows.sample] ** 2
    squares = squares / (squares.mean() or 1) - 1
    tested = solution.rank - (design.model.constant and rows.weights is None)
    if tested < 1 or not squares.any():
        return False
    explained = solution.whitener.T @ (design.sampled @ rows.weigh(squares, rows.sample))
    statistic = explained @ explained * len(rows) / (squares @ squares)
    # Missing uneven noise costs coverage and assuming it costs little, so the test is lenient while rows are few.
    return bool(chdtrc(tested, statistic) < (0.2 if len(rows) <= SAMPLE_ROWS else 0.001))
