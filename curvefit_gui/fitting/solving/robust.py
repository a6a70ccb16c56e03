"""Huber and bisquare fits, by iteratively reweighted least squares, with the conventions of R's MASS::rlm."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.factor import triangle
from curvefit_gui.fitting.solving.solver import Problem, Solution

# Each keeps 95% of the efficiency of least squares under normal noise.
TUNING = {"huber": 1.345, "bisquare": 4.685}
MAX_ITERATIONS = 200


@dataclass(frozen=True, eq=False)
class Reweighting:
    solution: Solution
    weights: Floats
    """From 0 to 1, on top of the user's weights."""
    scale: float
    converged: bool


def robust_scale(residuals: Floats) -> float:
    """median|r|/0.6745. When over half the rows fit exactly, a tiny scale still tells the others from them."""
    sizes = np.abs(residuals)
    floor = 1e-12 * float(sizes.mean())
    middle = [(len(sizes) - 1) // 2, len(sizes) // 2]
    sizes.partition(middle[1])
    lower = sizes[: middle[0] + 1].max() if middle[0] < middle[1] else sizes[middle[1]]
    return max(float(lower + sizes[middle[1]]) / 2 / 0.6745, floor, 1e-300)


def robust_weights(loss: str, residuals: Floats, scale: float) -> Floats:
    """ψ(u)/u at u = residuals/scale."""
    size = np.abs(residuals)
    size /= scale * TUNING[loss]
    if loss == "huber":
        return np.reciprocal(np.maximum(size, 1, out=size), out=size)
    np.square(np.minimum(size, 1, out=size), out=size)
    return np.square(np.subtract(1, size, out=size), out=size)


def reweight(start: Solution, loss: str) -> Reweighting:
    """Keeps the penalty and the equalities of `start`."""
    solution, design = start, start.problem.design
    rows, own = design.rows, design.rows.weights
    # Far below the standard errors, which shrink as 1/√n, and so reached in as few passes for many rows as for few.
    tolerance = 1e-7 if design.is_small else 1e-3
    for iteration in range(MAX_ITERATIONS):
        progress.report(f"Robust fit, pass {iteration + 1}")
        residuals = rows.weigh(design.residuals(solution.coefficients))
        scale = robust_scale(residuals)
        weights = robust_weights(loss, residuals, scale)
        factor = triangle(design, weights if own is None else weights * own)
        before, solution = solution, Problem(design, factor, start.problem.equalities).solve(start.penalty)
        step = np.linalg.norm(start.problem.columns @ (solution.coefficients - before.coefficients))
        if step <= tolerance * scale + 1e-14 * np.linalg.norm(start.problem.target):
            return Reweighting(solution, weights, scale, True)
    return Reweighting(solution, weights, scale, False)


def _slopes(loss: str, weights: Floats) -> Floats:
    """ψ′, from ψ(u)/u."""
    return (weights == 1) * 1.0 if loss == "huber" else 5 * weights - 4 * np.sqrt(weights)


def uneven_grip(loss: str, weights: Floats, solution: Solution) -> Floats:
    """(rank, rank): by how much errors grow where the loss lets go of more rows than the mean ψ′ allows for.

    This is the bread of the sandwich formula, in the whitened coordinates of an unpenalised, unreweighted `solution`.
    """
    design = solution.problem.design
    sample = design.rows.sample
    columns, slopes = design.rows.weigh(solution.whitener.T @ design.sampled, sample), _slopes(loss, weights[sample])
    excess = (slopes / max(float(slopes.mean()), 0.05) - 1) * len(weights) / len(sample)
    values, vectors = np.linalg.eigh((columns * excess) @ columns.T)
    return vectors / np.clip(1 + values, 0.4, 2.5) @ vectors.T


def tail_reach(residuals: Floats, level: float) -> float:
    """The size that holds `level` of the residuals, leaving out those that a bisquare fit would reject outright."""
    sizes = np.abs(residuals)
    return float(np.quantile(sizes[sizes <= TUNING["bisquare"] * robust_scale(residuals)], level))


def pseudo_residuals(loss: str, residuals: Floats, parameters: float) -> Floats:
    """κ·s·ψ(r/s)/mean ψ′: residuals for which least-squares formulas give the robust fit's errors.

    κ = 1 + p·var ψ′/(n·(mean ψ′)²) is Huber's correction for few rows.
    """
    weights = robust_weights(loss, residuals, robust_scale(residuals))
    slopes = _slopes(loss, weights)
    mean = max(float(slopes.mean()), 0.05)
    correction = 1 + parameters * slopes.var() / (max(len(slopes) - 1, 1) * mean**2)
    weights *= correction / mean
    return np.multiply(weights, residuals, out=weights)
