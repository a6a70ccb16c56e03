"""B-splines as a table of local polynomials."""

from math import comb

import numpy as np

from curvefit_gui.arrays import Floats, Indices


def local_polynomials(edges: Floats, degree: int, scale: float) -> Floats:
    """(intervals, degree + 1, degree + 1): entry [i, j, k] is B-spline i + j's coefficient of ((x − edges[i])/scale)^k.

    This is the Cox–de Boor recurrence, run on polynomials rather than on values, for all intervals at once.
    """
    intervals = len(edges) - 1
    padded = np.concatenate([np.full(degree, edges[0]), edges, np.full(degree, edges[-1])])
    nearby = (padded[np.arange(intervals)[:, None] + np.arange(2 * degree + 2)] - edges[:-1, None]) / scale
    table = np.ones((intervals, 1, 1))
    for order in range(1, degree + 1):
        starts = nearby[:, degree - order + 1 : degree + 1, None]
        ends = nearby[:, degree + 1 : degree + order + 1, None]
        share = table / (ends - starts)
        table = np.zeros((intervals, order + 1, order + 1))
        table[:, 1:, 1:] += share
        table[:, 1:, :-1] -= share * starts
        table[:, :-1, 1:] -= share
        table[:, :-1, :-1] += share * ends
    return table


def shifted(table: Floats, distance: float) -> Floats:
    """Polynomials along the last axis, expanded about a point `distance` further on."""
    orders = range(table.shape[-1])
    return table @ np.array([[comb(high, low) * distance ** max(high - low, 0) for low in orders] for high in orders])


def spread(local: Floats, first: Indices, width: int) -> Floats:
    """(rows, width) from (rows, k), each row's values starting at its column `first`."""
    full = np.zeros((len(local), width))
    full[np.arange(len(local))[:, None], first[:, None] + np.arange(local.shape[1])] = local
    return full
