"""Excluding and restoring the rows under the mouse. Both read every row, so they belong on a worker."""

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.data.preparation import Preparation, exclude_rows, excluded_mask, restore_rows
from curvefit_gui.data.wording import counted
from curvefit_gui.gui.canvas.cloud import Cloud, Series
from curvefit_gui.gui.canvas.scale import Frame, Span

CLICK_REACH = 9.0

Change = tuple[Preparation, str]
"""The new preparation, and its name in the undo history."""


def toggle_nearest(cloud: Cloud, frame: Frame, x: float, y: float, preparation: Preparation, rows: int) -> Change:
    """For a click at the pixel (x, y). Points that coincide go together."""
    box = frame.x.between(x - CLICK_REACH, x + CLICK_REACH), frame.y.between(y - CLICK_REACH, y + CLICK_REACH)
    near = _within(cloud, *box)
    distance = np.hypot(frame.x.pixels(near.x) - x, frame.y.pixels(near.y) - y)
    assert near.index is not None
    return _toggled(cloud, near.index[distance == distance.min(initial=np.inf)], preparation, rows, restore=False)


def toggle_box(cloud: Cloud, x: Span, y: Span, restore: bool, preparation: Preparation, rows: int) -> Change:
    inside = _within(cloud, x, y).index
    assert inside is not None
    return _toggled(cloud, inside, preparation, rows, restore)


def _toggled(cloud: Cloud, chosen: Indices, preparation: Preparation, rows: int, restore: bool) -> Change:
    """Excludes those that are in use. If none is, restores those that were excluded by hand."""
    by_hand = excluded_mask(preparation, rows)
    in_use = ~by_hand
    for series in cloud:
        if series.kind == "excluded":
            in_use[series.index] = False
    going, returning = chosen[in_use[chosen]], chosen[by_hand[chosen]]
    if going.size and not restore:
        return exclude_rows(preparation, going), f"Exclude {counted(going.size, 'point', 'points')}"
    return restore_rows(preparation, returning), f"Restore {counted(returning.size, 'point', 'points')}"


def _within(cloud: Cloud, x: Span, y: Span) -> Series:
    xs: list[Floats] = [np.empty(0)]
    ys: list[Floats] = [np.empty(0)]
    rows: list[Indices] = [np.arange(0)]
    for series in cloud:
        for part in series.chunks() if series.kind in ("excluded", "fitted", "test") else ():
            across, up = series.x[part], series.y[part]
            inside = np.flatnonzero((across >= x[0]) & (across <= x[1]) & (up >= y[0]) & (up <= y[1]))
            xs.append(across[inside])
            ys.append(up[inside])
            rows.append(part.start + inside if series.index is None else series.index[part][inside])
    return Series("fitted", np.concatenate(xs), np.concatenate(ys), np.concatenate(rows))
