"""Editing the knots of a spline and the centres and widths of peaks, once they are spelled out.

A search would at once undo an edit by hand. So each edit turns `free` off, unless it only moves something locked.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from curvefit_gui.model.rbf import Rbf
from curvefit_gui.model.spline import Spline

Placed = Spline | Rbf
Extent = tuple[float, float]


def places(term: Placed) -> tuple[float, ...]:
    return term.knots if isinstance(term, Spline) else term.centers


def each_width(term: Rbf) -> tuple[float, ...]:
    """Empty while the widths follow the spacing."""
    return term.widths * term.size if len(term.widths) == 1 else term.widths


def moved(term: Placed, index: int, position: float) -> Placed:
    values, free = _with_item(places(term), index, position), term.free and index in term.locked
    if isinstance(term, Spline):
        return replace(term, knots=values, free=free)
    return replace(term, centers=values, free=free)


def with_width(term: Rbf, index: int, width: float) -> Rbf:
    widths = _with_item(each_width(term) or (width,) * term.size, index, width)
    return replace(term, widths=widths, free=term.free and index in term.locked_widths)


def with_lock(term: Placed, index: int, lock: bool) -> Placed:
    return replace(term, locked=_toggled(term.locked, index, lock))


def with_width_lock(term: Rbf, index: int, lock: bool) -> Rbf:
    return replace(term, locked_widths=_toggled(term.locked_widths, index, lock))


def without(term: Placed, gone: Collection[int]) -> Placed | None:
    """None if no peak is left. A spline without knots is still a polynomial."""
    if isinstance(term, Rbf) and len(gone) >= term.size:
        return None
    return replace(_kept(term, gone), free=False)


def with_count(term: Placed, count: int, extent: Extent) -> Placed:
    """The last positions go first, and locked ones last. Each new one halves the widest gap."""
    by_worth = sorted(range(len(places(term))), key=lambda index: (index not in term.locked, index))
    term = _kept(term, set(by_worth[count:]))
    values = _filled(places(term), count, extent)
    if isinstance(term, Spline):
        return replace(term, knots=values)
    widths = term.widths and (*term.widths, *[median(term.widths)] * (count - term.size))
    return replace(term, centers=values, widths=widths)


def evenly_inside(extent: Extent, count: int) -> tuple[float, ...]:
    return tuple(map(_tidy, np.linspace(*extent, count + 2)[1:-1].tolist()))


def _kept(term: Placed, gone: Collection[int]) -> Placed:
    kept = [index for index in range(len(places(term))) if index not in gone]

    def values(every: Sequence[float]) -> tuple[float, ...]:
        return tuple(every[index] for index in kept) if every else ()

    def locks(locked: Collection[int]) -> tuple[int, ...]:
        return tuple(new for new, old in enumerate(kept) if old in locked)

    if isinstance(term, Spline):
        return replace(term, knots=values(term.knots), locked=locks(term.locked))
    return replace(
        term,
        centers=values(term.centers),
        widths=values(each_width(term)),
        locked=locks(term.locked),
        locked_widths=locks(term.locked_widths),
    )


def _filled(values: Sequence[float], count: int, extent: Extent) -> tuple[float, ...]:
    added, edges = [], np.unique(np.clip([*extent, *values], *extent))
    for _ in range(count - len(values)):
        gap = int(np.argmax(np.diff(edges))) if len(edges) > 1 else 0
        added.append(_tidy(float(edges[gap : gap + 2].mean())))
        edges = np.insert(edges, gap + 1, added[-1])
    return (*values, *added)


def _tidy(value: float) -> float:
    """Without the last digits' rounding noise, which would clutter the formula."""
    return float(f"{value:.15g}")


def _with_item(values: Sequence[float], index: int, value: float) -> tuple[float, ...]:
    return (*values[:index], value, *values[index + 1 :])


def _toggled(locked: Collection[int], index: int, lock: bool) -> tuple[int, ...]:
    return tuple(sorted({*locked, index} if lock else {*locked} - {index}))
