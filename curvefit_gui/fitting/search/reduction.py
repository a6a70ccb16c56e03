"""Fewer rows, or safer weights, on which to look for the minimum."""

from dataclasses import replace

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.expression.features import angles
from curvefit_gui.fitting.robust import robust_scale, robust_weights
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.model import Equation, Fourier, Model
from curvefit_gui.model.points import Points, locate, spread_rows


def oscillates(model: Model) -> bool:
    return any(
        isinstance(term, Fourier)
        or any(map(angles, [term.expression] if isinstance(term, Equation) else term.arguments))
        for term in model.active
    )


def can_pool(model: Model) -> bool:
    """Means over narrow bins keep what every row says, but need one input and would flatten a fast cycle."""
    return len(model.inputs) == 1 and not oscillates(model)


def reduced(rows: Rows, count: int, pool: bool) -> Rows:
    """About `count` rows, with the same total weight, so that penalties keep their meaning."""
    if len(rows) <= 2 * count:
        return rows
    if pool and len(pooled := _pooled(rows, count)) > count // 8:
        return pooled
    chosen = spread_rows(len(rows), count)
    weights = np.ones(count) if rows.weights is None else rows.weights[chosen]
    response = rows.response[chosen]
    return Rows(rows.points.take(chosen), response, response, weights * len(rows) / count)


def _pooled(rows: Rows, count: int) -> Rows:
    """Half the cuts give equal counts and half equal widths, so neither dense nor sparse stretches are blurred."""
    ((name, x),) = rows.points.columns.items()
    low, high, sample = float(x.min()), float(x.max()), np.sort(x[rows.sample])
    edges = np.unique(np.r_[sample[:: -(-2 * len(sample) // count)], np.linspace(low, high, count // 2)])
    totals = np.zeros((3, len(edges) + 1))
    for start in range(0, len(rows), 2**16):
        progress.report("Pooling the rows", start / len(rows))
        part = slice(start, start + 2**16)
        bins = locate(edges, x[part]).astype(np.intp)
        weights = np.ones(len(bins)) if rows.weights is None else rows.weights[part]
        summed = (weights, weights * (x[part] - low), weights * rows.response[part])
        totals += [np.bincount(bins, each, len(edges) + 1) for each in summed]
    weights, offsets, sums = totals[:, totals[0] > 0]
    return Rows(Points({name: low + offsets / weights}, len(weights)), sums / weights, sums / weights, weights)


def reweighted(rows: Rows, factors: Floats) -> Rows:
    return replace(rows, weights=factors if rows.weights is None else factors * rows.weights)


def without_spikes(rows: Rows) -> Rows:
    """With next to no weight on rows far from the median of their neighbours: robust, before there is any curve."""
    from scipy.ndimage import median_filter

    if len(rows.points.columns) != 1 or len(rows) < 10:
        return rows
    order = np.argsort(next(iter(rows.points.columns.values())), kind="stable")
    y, factors = rows.response[order], np.empty(len(rows))
    scale = robust_scale(rows.weigh(np.diff(y), order[1:]))
    distances = rows.weigh(y - median_filter(y, 7, mode="mirror"), order)
    factors[order] = robust_weights("huber", distances, 2 * scale) ** 2
    return reweighted(rows, factors)
