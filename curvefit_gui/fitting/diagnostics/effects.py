"""How much each term matters, on one scale."""

from dataclasses import replace
from math import nan

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.model.points import spread_rows


def standardised_coefficients(fit: Fit) -> tuple[Coefficient, ...]:
    """Each coefficient, with its error and interval, times sd(basis)/sd(left side) over the weighted rows.

    The constant and an equation's parameters multiply no varying basis, and are left out.
    """
    rows = fit.rows
    pairs = [
        (row, entry.expression)
        for row, entry in zip(fit.coefficients, fit.spelled.entries, strict=True)
        if entry.term_index is not None and entry.expression is not None
    ]

    def values(part: slice | Indices) -> Floats:
        at = rows.points.take(part)
        return np.array([rows.response[part], *(at(expression) for _, expression in pairs)])

    # Centring on a sample's mean keeps the digits of a basis that is far from zero; scaling keeps its square in range.
    sample = values(spread_rows(len(rows), 256))
    centres, scales = sample.mean(axis=1, keepdims=True), np.abs(sample).max(axis=1, keepdims=True)
    scales[scales == 0] = 1
    sums, squares = np.zeros(len(centres)), np.zeros(len(centres))
    for part in row_slices(len(rows), 4 + len(centres) // 8):
        centred = (values(part) - centres) / scales
        weighted = centred if rows.weights is None else centred * rows.weights[part]
        sums += weighted.sum(axis=1)
        squares += np.einsum("ij,ij->i", weighted, centred)
    spreads = scales[:, 0] * np.sqrt(np.maximum(squares - sums**2 / len(rows), 0))
    return tuple(
        replace(row, value=row.value * by, std_error=row.std_error * by, low=row.low * by, high=row.high * by)
        for (row, _), by in zip(pairs, (spreads[1:] / (spreads[0] or nan)).tolist(), strict=True)
    )
