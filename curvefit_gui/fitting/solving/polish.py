"""The last digits of a polynomial fit: one step of refinement with residuals in twice the precision.

A double-double is a pair (high, low) of floats whose exact sum is the value.
"""

from fractions import Fraction
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.fitting.solving.solver import Solution
from curvefit_gui.model.polynomial import ChebyshevBasis, PowerBasis

Pair = tuple[Any, Any]


def can_polish(solution: Solution) -> bool:
    problem = solution.problem
    return (
        solution.penalty is None
        and problem.equalities is None
        and not solution.undetermined.size
        and all(
            isinstance(basis, PowerBasis) and all(power > 0 and power.is_integer() for power in basis.powers)
            for basis in problem.design.bases
        )
    )


def polish(solution: Solution) -> tuple[NDArray[Any], Floats]:
    """(The coefficients as Fractions, their unweighted residuals.)

    The columns in float64 are themselves rounded, so this evaluates them again from x.
    """
    design, rows = solution.problem.design, solution.problem.design.rows
    coefficients = solution.coefficients
    residuals = np.empty(len(rows))
    sums: list[Floats] = []
    for part in row_slices(len(rows), 16 * design.width):
        at = rows.points.take(part)
        columns: list[Pair] = [(np.ones(at.size), np.zeros(at.size))]
        for basis in design.bases:
            assert isinstance(basis, PowerBasis)
            columns += _columns(basis, at(basis.argument))
        matrix = np.array([column[0] for column in columns]), np.array([column[1] for column in columns])
        fitted = _total(_multiply(matrix, (coefficients[:, None], 0.0)))
        residual = _add((rows.response[part], 0.0), (-fitted[0], -fitted[1]))
        residuals[part] = residual[0]
        if rows.weights is not None:
            residual = _multiply(residual, (rows.weights[part], 0.0))
        high, low = _multiply(matrix, residual)
        sums += _total((high.T, low.T))
    gradient = np.array([fsum(column) for column in np.transpose(sums)])
    step = solution.whitener @ (solution.whitener.T @ gradient)
    exact = [
        Fraction(value) + Fraction(change) for value, change in zip(coefficients.tolist(), step.tolist(), strict=True)
    ]
    return np.array(exact), residuals - design.values(rows.points, step)


def _columns(basis: PowerBasis, x: Floats) -> list[Pair]:
    scaled: Pair = (x / basis.magnitude, np.zeros(len(x)))
    if not isinstance(basis, ChebyshevBasis):
        powers = [scaled]
        while len(powers) < basis.powers[-1]:
            powers.append(_multiply(powers[-1], scaled))
        return [powers[int(power) - 1] for power in basis.powers]
    centre, gain = basis.mapping
    u = _multiply(_add((x, 0.0), (-centre, 0.0)), (gain, 0.0))
    series: list[Pair] = [(1.0, 0.0), u]
    while len(series) <= basis.width:
        series.append(_add(_multiply((2 * u[0], 2 * u[1]), series[-1]), (-series[-2][0], -series[-2][1])))
    return series[1:] if basis.constant else [_multiply(scaled, each) for each in series[: basis.width]]


def _add(a: Pair, b: Pair) -> Pair:
    """Knuth's two-sum."""
    total = a[0] + b[0]
    moved = total - a[0]
    error = (a[0] - (total - moved)) + (b[0] - moved) + (a[1] + b[1])
    high = total + error
    return high, error - (high - total)


def _multiply(a: Pair, b: Pair) -> Pair:
    """Dekker's product."""
    (a_top, a_rest), (b_top, b_rest) = _halves(a[0]), _halves(b[0])
    product = a[0] * b[0]
    error = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    return product, error + (a[0] * b[1] + a[1] * b[0])


def _halves(value: Any) -> Pair:
    spread = value * (2.0**27 + 1)
    top = spread - (spread - value)
    return top, value - top


def _total(values: Pair) -> Pair:
    """The sum over the first axis.

    Adding and removing a large power of two rounds the high parts to a grid on which their sum is exact.
    """
    high, low = values
    grid = np.ldexp(1.0, np.frexp(np.abs(high).max(axis=0))[1] + len(high).bit_length() + 1)
    coarse = (high + grid) - grid
    return coarse.sum(axis=0), ((high - coarse) + low).sum(axis=0)
