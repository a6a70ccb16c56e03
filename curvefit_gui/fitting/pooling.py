"""Many rows as the weighted means of narrow bins, which say nearly all that the rows do about a smooth curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.model.points import locate
from curvefit_gui.spans import map_spans


@dataclass(frozen=True, eq=False)
class Pooled:
    labels: Indices
    """Each row's bin, out of `count`."""
    count: int
    filled: Indices
    """The bins that have any weight, which are those that the other fields describe."""
    weights: Floats
    x: Floats
    y: Floats


def bin_edges(ordered: Floats, count: int, *ranges: Sequence[float]) -> Floats:
    """`count` cuts at equal counts and as many evenly over each range, to blur no dense or sparse stretch."""
    even = [np.linspace(low, high, count) for low, high in ranges]
    return np.unique(np.concatenate([ordered[:: -(-len(ordered) // count)], *even]))


def pool(
    edges: Floats, x: Floats, y: Floats, weights: Floats | None, groups: Indices | None = None, group_count: int = 1
) -> Pooled:
    """Rows of different `groups` never share a bin: a bin's group is its number modulo `group_count`."""
    count = (len(edges) + 1) * group_count
    labels = np.empty(len(x), np.min_scalar_type(count))

    def add(span: slice) -> Floats:
        bins = locate(edges, x[span]).astype(np.intp)
        labels[span] = bins = bins if groups is None else bins * group_count + groups[span]
        own = np.ones(len(bins)) if weights is None else weights[span]
        return np.array([np.bincount(bins, each, count) for each in (own, own * (x[span] - edges[0]), own * y[span])])

    totals = sum(map_spans(add, len(x), "Pooling the rows"), np.zeros((3, count)))
    filled = np.flatnonzero(totals[0] > 0)
    total, offsets, sums = totals[:, filled]
    return Pooled(labels, count, filled, total, edges[0] + offsets / total, sums / total)
