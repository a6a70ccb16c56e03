"""A piecewise polynomial: the numerically stable form of every polynomial and spline."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Binary, Expression, Number
from curvefit_gui.model.points import locate


@dataclass(frozen=True, eq=False)
class Pieces:
    """Σₖ coefficients[i, k]·((x − origins[i])/scale)^k, where x is `argument` and i counts the breaks at or below x.

    The first and last pieces go on for ever. `scale` is a power of two, so dividing by it is exact.
    """

    argument: Expression
    breaks: Floats
    origins: Floats
    scale: float
    coefficients: Floats

    def __call__(self, x: Floats) -> Floats:
        piece = locate(self.breaks, x).astype(np.intp, copy=False)
        offset = (x - self.origins[piece]) / self.scale
        total = self.coefficients[:, -1][piece]
        for column in self.coefficients.T[-2::-1]:
            total *= offset
            total += column[piece]
        return total


def power_of_two_near(size: float) -> float:
    return float(2.0 ** np.round(np.log2(size))) if size > 0 else 1.0


def piecewise_powers(argument: Expression, breaks: Floats, origins: Floats, degree: int) -> list[Expression]:
    """(x >= a)*(x < b)*(x - origin)^k for each piece, and within it for k = 0 … degree."""
    expressions = []
    for piece, origin in enumerate(origins):
        inside: Expression = Number(1.0)
        if piece > 0:
            inside *= Binary(">=", argument, Number(float(breaks[piece - 1])))
        if piece < len(breaks):
            inside *= Binary("<", argument, Number(float(breaks[piece])))
        expressions += [inside * (argument - origin) ** power for power in range(degree + 1)]
    return expressions


def round_middle(low: float, high: float) -> float:
    """A number with few digits near the middle of the range."""
    return round((low + high) / 2, 1 - int(np.floor(np.log10(high - low)))) if high > low else low
