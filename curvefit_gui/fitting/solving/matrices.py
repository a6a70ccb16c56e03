"""Square roots of Gram matrices."""

from typing import cast

import numpy as np

from curvefit_gui.arrays import Floats


def r_factor(matrix: Floats) -> Floats:
    """R of a QR decomposition: the same Gram matrix as `matrix`, in no more rows than columns."""
    return cast(Floats, np.linalg.qr(matrix, mode="r"))


def upper_triangle(matrix: Floats) -> Floats:
    """The square R of a QR decomposition, whatever the number of rows."""
    factor = r_factor(matrix)
    return np.concatenate([factor, np.zeros((factor.shape[1] - len(factor), factor.shape[1]))])


def gram_root(gram: Floats) -> Floats:
    """F with FᵀF = gram, which may be singular."""
    sizes = np.sqrt(np.maximum(np.diag(gram), 0))
    divisors = np.where(sizes > 0, sizes, 1)
    values, vectors = np.linalg.eigh(gram / divisors / divisors[:, None])
    return np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * sizes
