"""Fewer rows, or safer weights, on which to look for the minimum."""

from dataclasses import replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Name
from curvefit_gui.expression.features import angles
from curvefit_gui.fitting.pooling import bin_edges, pool
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.solving.robust import robust_scale, robust_weights
from curvefit_gui.model import Equation, Fourier, Model
from curvefit_gui.model.points import Points, spread_rows


def oscillates(model: Model) -> bool:
    return any(
        isinstance(term, Fourier)
        or any(map(angles, [term.expression] if isinstance(term, Equation) else term.arguments))
        for term in model.active
    )


def can_pool(model: Model) -> bool:
    """Means over narrow bins keep what every row says, but need one input and would flatten a fast cycle."""
    return len(model.inputs) == 1 and not oscillates(model)


def reduced(rows: Rows, count: int, pooling: bool) -> Rows:
    """About `count` rows, with the same total weight, so that penalties keep their meaning."""
    if len(rows) <= 2 * count:
        return rows
    if pooling and len(pooled := _pooled(rows, count)) > count // 8:
        return pooled
    chosen = spread_rows(len(rows), count)
    weights = np.ones(count) if rows.weights is None else rows.weights[chosen]
    response = rows.response[chosen]
    return Rows(rows.points.take(chosen), response, response, weights * len(rows) / count)


def _pooled(rows: Rows, count: int) -> Rows:
    ((name, x),) = rows.points.columns.items()
    edges = bin_edges(np.sort(x[rows.sample]), count // 2, rows.points.extent(Name(name)))
    bins = pool(edges, x, rows.response, rows.weights)
    return Rows(Points({name: bins.x}, len(bins.x)), bins.y, bins.y, bins.weights)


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
