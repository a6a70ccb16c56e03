"""The error at each row when it, or its block, is left out of the fit."""

from collections.abc import Iterator
from math import nan

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.intervals.blocks import Blocks
from curvefit_gui.fitting.rows import SAMPLE_ROWS
from curvefit_gui.fitting.solving.design import Chunk

UNDECIDED = 1e-10
"""Where the other rows hold less than this share of what decides a direction, the held-out error is undefined."""
STRONG_LEVERAGE = 0.9
"""`Blocks` limits how far a block can move the fit, which suits bands. Past this leverage, that would flatter it."""


def held_out_errors(fit: Fit, labels: Indices | None = None) -> Floats:
    """(rows,): measured less predicted, when each row, or each block of equal `labels`, is left out of the fit.

    Nothing is refitted: without block g, the whitened coefficients move by (I − QgᵀQg)⁻¹·Qgᵀrg. That is exact for least
    squares with fixed knots and penalties, and a first-order estimate otherwise. NaN where the other rows do not
    decide the prediction.
    """
    estimate, rows = fit.estimate, fit.rows
    design, whitener, residuals = estimate.linearised, estimate.linear.whitener, estimate.residuals
    robust = None if estimate.reweighting is None else estimate.reweighting.weights
    if labels is None:
        leverages = design.leverages(whitener)
        remainders = 1 - (leverages if robust is None else leverages * robust)
        remainders[remainders < UNDECIDED] = nan
        errors = np.divide(residuals, remainders, out=remainders)
    else:
        if len(rows) <= SAMPLE_ROWS:
            # Another fit's folds may hold none of these rows, and `Blocks` needs labels without gaps.
            labels = np.unique(labels, return_inverse=True)[1]
        scores = rows.weigh(residuals if robust is None else residuals * robust)
        moves = whitener @ _shifts(fit, Blocks(design, whitener, scores, labels, int(labels.max()) + 1)).T
        errors = np.empty(len(rows))

        def add_changes(chunks: Iterator[Chunk]) -> None:
            for chunk in chunks:
                own = moves[chunk.columns].take(labels[chunk.rows], axis=1)
                errors[chunk.rows] = residuals[chunk.rows] + np.einsum("ij,ij->j", own, chunk.matrix)

        list(design.sweep(add_changes, "Validating"))
    return rows.measured - fit.to_measured(rows.response - errors) if fit.model.transformed else errors


def _shifts(fit: Fit, blocks: Blocks) -> Floats:
    present = blocks.labels[blocks.starts]
    if not blocks.sketch.shape[1]:
        return np.zeros((blocks.count, 0))
    shifts, whitened, unsampled = blocks.shifts, fit.estimate.linear.whitened, blocks.unsampled_directions()
    penalty = np.eye(whitened.shape[1]) - whitened.T @ whitened
    everything = blocks.sketch.T @ blocks.sketch + penalty + unsampled @ unsampled.T
    for at in np.flatnonzero(blocks.leverages > STRONG_LEVERAGE):
        own = blocks.sketch[blocks.starts[at] : blocks.starts[at] + blocks.sizes[at]]
        values, vectors = np.linalg.eigh(everything - own.T @ own)
        shifts[present[at]] = (
            vectors @ (blocks.scores[present[at]] @ vectors / values) if values[0] > UNDECIDED else nan
        )
    return shifts
