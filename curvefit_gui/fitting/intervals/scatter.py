"""How widely new readings scatter about the curve, place by place."""

import numpy as np

from curvefit_gui.arrays import Floats

NODES = 200


class Scatter:
    """A smooth variance along one coordinate, from squared residuals.

    The squares are averaged with a Gaussian kernel over ranks, whose width best predicts each cell from the others.
    """

    def __init__(self, position: Floats, squares: Floats, inflation: float = 1.0) -> None:
        order = np.argsort(position, kind="stable")
        count = min(NODES, len(order))
        starts = np.arange(count) * len(order) // count
        sizes = np.diff(starts, append=len(order))
        self.nodes = np.add.reduceat(position[order], starts) / sizes
        cells = np.add.reduceat(squares[order], starts) / sizes
        cells = np.maximum(cells, 1e-6 * cells.mean() + 1e-300)
        distance = np.abs(np.arange(count)[:, None] - np.arange(count))
        rows_per_cell = len(order) / count
        # Cells that share their errors would vouch for one another.
        apart = distance > min(np.ceil((inflation - 1) / rows_per_cell), count // 8)
        widths = np.geomspace(min(max(4 * inflation / rows_per_cell, 1), 2 * count), 4 * count, 12)
        kernels = [np.exp(-0.5 * (distance / width) ** 2) + 1e-300 for width in widths]

        def loss(kernel: Floats) -> float:
            guess = (kernel * apart) @ cells / np.sum(kernel * apart, axis=1)
            return float(np.sum(np.log(guess) + cells / guess))

        kernel = min(kernels, key=loss)
        kernel = kernel / kernel.sum(axis=1, keepdims=True)
        self._variances = kernel @ cells
        self._freedom = np.maximum(rows_per_cell / np.sum(kernel**2, axis=1) / max(inflation / 2, 1), 2)

    def __call__(self, position: Floats) -> tuple[Floats, Floats]:
        """(variance, its degrees of freedom)."""
        return np.interp(position, self.nodes, self._variances), np.interp(position, self.nodes, self._freedom)
