"""The row bootstrap, without a refit loop."""

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.design import chunk_length
from curvefit_gui.fitting.solving.solver import Solution

GROUPS = 2048
"""Beyond this many rows, random groups of rows are resampled instead of single ones."""
GRAM_ENTRIES = 2**24
"""Beyond this many entries in all the groups' Gram matrices, replicates keep the whole data's Gram matrix."""


def resample_rows(solution: Solution, residuals: Floats, replicates: int, seed: int) -> Floats:
    """(width, replicates): each refit's change of the coefficients. `residuals` are weighted.

    Resampling is reweighting. With counts c, whitened columns Q and residuals r, a refit moves by δ, where
    (I + Σ(c − 1)·qqᵀ)·δ = Σ(c − 1)·q·r, and each sum is one matrix product for all replicates at once.
    """
    random, rank = np.random.default_rng(seed), solution.rank
    count = min(len(residuals), GROUPS)
    scores, grams = _group_products(solution, residuals, count, random)
    upper = np.triu_indices(rank)
    unpack = np.zeros((rank, rank), np.intp)
    unpack[upper] = unpack.T[upper] = np.arange(len(upper[0]))
    changes, step = np.empty((replicates, rank)), int(np.clip(2**20 // max(rank**2, 1), 1, 64))
    for start in range(0, replicates, step):
        progress.report("Resampling rows", start / replicates)
        batch = min(step, replicates - start)
        picks = random.integers(count, size=(batch, count), dtype=np.uint16) + np.arange(batch)[:, None] * count
        excess = np.bincount(picks.ravel(), minlength=batch * count).reshape(batch, count) - 1.0
        moves = excess @ scores
        if grams is not None:
            # The extra 1e-10 leaves the fit where it is in directions that a replicate has no rows for.
            normal = (excess @ grams)[:, unpack] + (1 + 1e-10) * np.eye(rank)
            moves = np.linalg.solve(normal, moves[:, :, None])[:, :, 0]
        changes[start : start + batch] = moves
    return solution.whitener @ changes.T


def _group_products(
    solution: Solution, residuals: Floats, count: int, random: np.random.Generator
) -> tuple[Floats, Floats | None]:
    """Each group's Σq·r, and the upper triangle of its Σqqᵀ.

    The rows are dealt out in rounds of `count` neighbours, one to each group, in a fresh random order for each round.
    """
    design, rank, size = solution.problem.design, solution.rank, len(residuals)
    upper = np.triu_indices(rank)
    scores = np.zeros((count, rank))
    grams = np.zeros((count, len(upper[0]))) if count * len(upper[0]) <= GRAM_ENTRIES else None
    step = count * max(16 * chunk_length(design.width) // count // 4, 1)
    for start in range(0, size, step):
        progress.report("Resampling rows", start / size)
        rows = slice(start, min(start + step, size))
        length = rows.stop - start
        rounds = -(-length // count)
        whitened = np.zeros((rounds * count, rank + 1))
        whitened[:length, :rank] = (
            design.rows.weigh(design.matrix(design.rows.points.take(rows)), rows).T @ solution.whitener
        )
        whitened[:length, rank] = residuals[rows]
        dealt = random.permuted(np.arange(rounds * count).reshape(rounds, count), axis=1).T
        groups = whitened.take(dealt, axis=0)
        if grams is None:
            scores += np.einsum("gri,gr->gi", groups[:, :, :rank], groups[:, :, rank])
        else:
            products = groups.transpose(0, 2, 1).copy() @ groups
            scores += products[:, :rank, rank]
            grams += products[:, upper[0], upper[1]]
    return scores, grams
