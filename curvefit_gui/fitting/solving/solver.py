"""Solving the small triangular problem, whatever its rank."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.equalities import Equalities
from curvefit_gui.fitting.solving.factor import allowed_directions
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.lazy import lazy

# Weaker directions would need coefficients too large for the exported numbers to rebuild the curve.
RANK_TOLERANCE = 1e-9
# Columns are of order one, so one that varies by less than this is nearly constant and is not magnified further.
SMALLEST_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class Solution:
    problem: "Problem"
    coefficients: Floats
    whitener: Floats
    """W, (width, rank). W·Wᵀ is the inverse of the penalised normal matrix; unpenalised, columnsᵀ·W is orthonormal."""
    undetermined: Floats
    """(width, k): changes of the coefficients that the data and the penalty cannot see."""
    penalty: Floats | None = None

    @property
    def rank(self) -> int:
        return self.whitener.shape[1]

    @lazy
    def whitened(self) -> Floats:
        """R·W: it has the same Gram matrix as the weighted, whitened columns."""
        return self.problem.columns @ self.whitener

    @lazy
    def parameters(self) -> float:
        """The effective number of parameters: the trace of the hat matrix."""
        return float(self.rank if self.penalty is None else np.sum(self.whitened**2))

    def inseparable(self, directions: Floats) -> Mask:
        """Which of the (width, m) linear functions of the coefficients the data does not determine."""
        if not self.undetermined.size:
            return np.zeros(directions.shape[1], bool)
        unseen = np.linalg.norm(self.undetermined.T @ directions, axis=0)
        return unseen > 1e-6 * np.linalg.norm(self.problem.directions.T @ directions, axis=0)


class Problem:
    """Minimise |columns·c − target|² over c = base + directions·φ.

    The directions are centred and scaled, so the smallest φ is the minimum-norm solution on standardised columns and
    the constant is never shrunk.
    """

    def __init__(self, design: Design, factor: Floats, equalities: Equalities | None = None) -> None:
        self.design, self.factor, self.equalities = design, factor, equalities
        self.columns, self.target = factor[:, :-1], factor[:, -1]
        self.total_weight = factor[0, 0] ** 2
        directions = allowed_directions(design)
        self.base: Floats = np.zeros(design.width)
        if design.model.constant:
            directions[0, 1:] = -(self.columns[0] @ directions[:, 1:]) / factor[0, 0]
            self.base[0] = self.target[0] / factor[0, 0]
        else:
            directions = directions[:, 1:]
        sizes = np.linalg.norm(self.columns @ directions, axis=0)
        linear = len(sizes) - (design.width - design.linear_width)
        sizes[:linear] = np.maximum(sizes[:linear], SMALLEST_SPREAD * abs(factor[0, 0]))
        # A tangent that is constant but for rounding must not be magnified into a direction of its own.
        uncentred = np.linalg.norm(self.columns[:, design.linear_width :], axis=0)
        sizes[linear:] = np.maximum(sizes[linear:], 1e-5 * uncentred)
        self.directions: Floats = directions / np.where(sizes > 0, sizes, 1)
        if equalities is not None:
            self.base, self.directions = equalities.restrict(self.base, self.directions)

    def solve(self, penalty: Floats | None = None) -> Solution:
        """`penalty` is P, (k, width), which adds |P·c|² to the sum of squares."""
        matrix, target = self.columns @ self.directions, self.target - self.columns @ self.base
        if penalty is None:
            data_size = None
        else:
            data_size = np.linalg.norm(matrix, axis=0).max(initial=0)
            matrix = np.vstack([penalty @ self.directions, matrix])
            target = np.concatenate([-penalty @ self.base, target])
        whitening, unseen, projected = _decompose(matrix, target, data_size)
        whitener, undetermined = self.directions @ whitening, self.directions @ unseen
        coefficients = self.base + whitener @ projected
        if undetermined.size and (roughness := self._roughness()) is not None:
            # Minimum norm would pull B-splines in a gap towards zero. Take the least rough curve instead.
            left, values, right = np.linalg.svd(roughness @ undetermined, full_matrices=False)
            seen = values > 1e-7 * np.linalg.norm(roughness @ self.directions)
            moves, reads = undetermined @ (right[seen].T / values[seen]), left[:, seen].T @ roughness
            coefficients, whitener = (
                coefficients - moves @ (reads @ coefficients),
                whitener - moves @ (reads @ whitener),
            )
        return Solution(self, coefficients, whitener, undetermined, penalty)

    def _roughness(self) -> Floats | None:
        blocks = [
            self.placed(rows, own) for basis, own in self.design.parts() if (rows := basis.roughness()) is not None
        ]
        stacked = np.vstack(blocks) if blocks else None
        return stacked if stacked is not None and len(stacked) else None

    def placed(self, rows: Floats, own: slice) -> Floats:
        """Rows over one term's columns, widened to all the columns."""
        wide = np.zeros((len(rows), self.design.width))
        wide[:, own] = rows
        return wide


def _decompose(matrix: Floats, target: Floats, data_size: float | None) -> tuple[Floats, Floats, Floats]:
    """(W, N, z): matrix·W is orthonormal, matrix·N is negligible, and W·z is the minimum-norm solution.

    "Negligible" is measured against `data_size` if given, so that a heavy penalty does not hide what it leaves free.
    """
    size = matrix.shape[1]
    if not size:
        return np.empty((0, 0)), np.empty((0, 0)), np.empty(0)
    augmented = r_factor(np.column_stack([matrix, target]))
    factor, projected = augmented[:size, :size], augmented[:size, -1]
    largest = float(np.linalg.norm(factor)) if data_size is None else data_size
    if np.abs(np.diag(factor)).min() > RANK_TOLERANCE * largest:
        inverse = np.linalg.inv(factor)
        # The Frobenius norms overstate the condition number, so passing proves full rank without an SVD.
        if np.linalg.norm(inverse) * largest * RANK_TOLERANCE < 1:
            return inverse, np.empty((size, 0)), projected
    left, values, right = np.linalg.svd(factor)
    kept = values > max(RANK_TOLERANCE * max(values[0] if data_size is None else data_size, 1e-3), 1e-15 * values[0])
    return right[kept].T / values[kept], right[~kept].T, left[:, kept].T @ projected
