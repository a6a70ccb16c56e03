"""Edits that lists of knots and of centres share."""

from collections.abc import Collection, Sequence

import numpy as np


def with_item(values: Sequence[float], index: int, value: float) -> tuple[float, ...]:
    return (*values[:index], value, *values[index + 1 :])


def with_lock(locked: Collection[int], index: int, lock: bool) -> tuple[int, ...]:
    return tuple(sorted({*locked, index} if lock else {*locked} - {index}))


def without(values: Sequence[float], gone: Collection[int]) -> tuple[float, ...]:
    return tuple(value for index, value in enumerate(values) if index not in gone)


def locks_without(locked: Collection[int], gone: Collection[int]) -> tuple[int, ...]:
    """The same locks, once the positions at `gone` have been removed."""
    return tuple(index - sum(other < index for other in gone) for index in locked if index not in gone)


def surplus(size: int, count: int, locked: Collection[int]) -> set[int]:
    """Which of `size` positions go, to leave `count`: the newest first, and locked ones last."""
    return set(sorted(range(size), key=lambda index: (index not in locked, index))[count:])


def evenly_inside(extent: tuple[float, float], count: int) -> tuple[float, ...]:
    return tuple(float(f"{value:.15g}") for value in np.linspace(*extent, count + 2)[1:-1])


def filled(values: Sequence[float], count: int, extent: tuple[float, float]) -> tuple[float, ...]:
    """The values, and more up to `count`, each in the middle of the widest gap that is left."""
    added, edges = [], np.unique(np.clip([*extent, *values], *extent))
    for _ in range(count - len(values)):
        gap = int(np.argmax(np.diff(edges))) if len(edges) > 1 else 0
        added.append(float(f"{edges[gap : gap + 2].mean():.15g}"))
        edges = np.insert(edges, gap + 1, added[-1])
    return (*values, *added)
