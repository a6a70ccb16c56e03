"""For each kind of basis: where its columns turn, and their exact derivatives."""

from math import perm, pi

import numpy as np
from numpy.polynomial import chebyshev

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.model.bsplines import spread
from curvefit_gui.model.fourier import FourierBasis
from curvefit_gui.model.points import Points
from curvefit_gui.model.polynomial import ChebyshevBasis, PowerBasis
from curvefit_gui.model.rbf import RbfBasis
from curvefit_gui.model.spline_basis import SplineBasis
from curvefit_gui.model.term import Basis

MOST_CYCLES = 50_000
PEAK_OFFSETS = np.array([0.25, 0.5, 0.75, 1, 1.3, 1.6, 2, 2.4, 2.8, 3.3, 3.9, 4.6, 5.4, 6.4, 8, 11, 16, 32, 100])
"""In widths from a peak's centre."""


def landmarks(basis: Basis, reached: Floats) -> Floats:
    """Values of the basis's argument that are close enough together to follow each of its columns."""
    if isinstance(basis, SplineBasis):
        steps = 2 * basis.degree + 1
        return (basis.edges[:-1, None] + np.diff(basis.edges)[:, None] * np.arange(1, steps) / steps).ravel()
    if isinstance(basis, RbfBasis):
        marks = (basis.centers + basis.widths * np.concatenate([-PEAK_OFFSETS, [0], PEAK_OFFSETS])).ravel()
        grain = basis.widths.min() / 4
        # Overlapping peaks can combine to swing as fast near the ends as a polynomial does.
        ends = _denser_at_ends(reached.min(), reached.max(), 4 * basis.width)
        return np.concatenate([np.unique(np.round(marks / grain)) * grain, ends])
    if isinstance(basis, FourierBasis):
        return through_cycles(reached, basis.period / basis.term.harmonics)
    assert isinstance(basis, PowerBasis)
    return _denser_at_ends(*basis.extent, 6 * basis.width)


def through_cycles(reached: Floats, period: float) -> Floats:
    """Sixteen values to a cycle, across those reached."""
    cycles = np.ptp(reached) / period
    if cycles > MOST_CYCLES:
        raise Error(f"The curve goes through more than {MOST_CYCLES:,} cycles in this range. Use a shorter range.")
    return np.linspace(reached.min(), reached.max(), int(16 * cycles) + 2)


def _denser_at_ends(low: float, high: float, cells: int) -> Floats:
    return low + (high - low) * (1 - np.cos(np.linspace(0, pi, cells + 1)[1:-1])) / 2


def by_argument(basis: Basis, at: Points, u: Floats, order: int) -> Floats:
    """(basis.width, len(u)): the first or second derivative of each column with respect to the argument."""
    if isinstance(basis, SplineBasis):
        piece = basis.piece_of(u).astype(np.intp, copy=False)
        offset, local = (u - basis.origins[piece]) / basis.scale, np.zeros((len(u), basis.degree + 1))
        for power in range(basis.degree, order - 1, -1):
            local = local * offset[:, None] + perm(power, order) * basis.table[piece, :, power]
        return spread(local / basis.scale**order, basis.first[piece], basis.width).T
    if isinstance(basis, RbfBasis):
        peaks, z = basis.columns(at), (u - basis.centers) / basis.widths
        if basis.gaussian:
            return peaks * (-z if order == 1 else z * z - 1) / basis.widths**order
        return peaks**2 * (-2 * z if order == 1 else 8 * z * z * peaks - 2) / basis.widths**order
    if isinstance(basis, FourierBasis):
        waves, rates = basis.columns(at), 2 * pi / basis.period * np.arange(1, basis.term.harmonics + 1)[:, None]
        turned = (waves[1::2] + 1j * waves[::2]) * (1j * rates) ** order
        waves[::2], waves[1::2] = turned.imag, turned.real
        return waves
    if isinstance(basis, ChebyshevBasis):
        centre, gain = basis.mapping
        series, table = np.eye(basis.width + 1), chebyshev.chebvander((u - centre) * gain, basis.width).T

        def differentiated(times: int) -> Floats:
            reduced = chebyshev.chebder(series, times, gain)
            return reduced.T @ table[: len(reduced)]

        if basis.constant:
            return differentiated(order)[1:]
        return (u * differentiated(order) + order * differentiated(order - 1))[:-1] / basis.magnitude
    assert isinstance(basis, PowerBasis)
    powers = np.array(basis.powers)[:, None]
    factors = (powers if order == 1 else powers * (powers - 1)) / basis.magnitude**order
    return np.where(factors == 0, 0.0, factors * (u / basis.magnitude) ** (powers - order))
