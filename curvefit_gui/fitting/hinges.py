"""What one more knot adds to a spline, for those who choose knots among many places."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.model import Spline


def hinges(spline: Spline, x: Floats, knots: Floats, extent: tuple[float, float]) -> Floats:
    """(knots, rows): max(x − knot, 0)^degree on `extent` scaled to 0…1, less its bend at 1 for natural ends."""
    low, high = extent
    along, at = (x - low) / (high - low), (knots[:, None] - low) / (high - low)
    columns = ramps = np.maximum(along - at, 0)
    for _ in range(spline.degree - 1):
        columns = columns * ramps
    if spline.natural and spline.degree > 2:
        return columns - (1 - at) ** (spline.degree - 2) * along**spline.degree
    return columns
