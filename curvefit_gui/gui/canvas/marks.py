"""What a pane shows of a cloud: the points themselves if few are in view, and else an image of their density."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats
from curvefit_gui.gui.canvas.cloud import KINDS, Cloud, Series
from curvefit_gui.gui.canvas.scale import Frame, Scale

MOST_DOTS = 5000
SHADES = 50
"""Of each kind of point. With 0 for "empty", they all fit into a byte."""


@dataclass(frozen=True, eq=False)
class Density:
    frame: Frame
    shades: NDArray[np.uint8]
    """(rows, columns) of device pixels: 0, or 1 + SHADES·kind + the shade."""

    @cached_property
    def _windows(self) -> NDArray[np.uint8]:
        rows = len(self.shades)
        return sliding_window_view(np.pad(self.shades.T, ((0, 0), (rows, rows))), rows, axis=1)

    @np.errstate(all="ignore")
    def raised(self, x: Floats, rise: Floats) -> NDArray[np.uint8]:
        """`shades` with the points at `x` higher by `rise`. Whole columns move, so the number of rows is no matter."""
        (rows, columns), across, up = self.shades.shape, self.frame.x, self.frame.y
        middles = across.values(across.start + (np.arange(columns) + 0.5) * across.length / columns)
        steps = np.nan_to_num(np.interp(middles, x, rise)) * (rows / (up.high - up.low))
        offsets = rows + np.rint(np.clip(steps, -rows, rows)).astype(np.intp)
        return np.ascontiguousarray(self._windows[np.arange(columns), offsets].T)


Marks = Cloud | Density


def is_sparse(cloud: Cloud) -> bool:
    return sum(map(len, cloud)) <= MOST_DOTS


def marks_in(cloud: Cloud, frame: Frame, pixel_ratio: float) -> Marks:
    """Reads every row, so that no lone outlier is missed."""
    columns, rows = (max(round(scale.length * pixel_ratio), 1) for scale in (frame.x, frame.y))
    across = Scale(frame.x.low, frame.x.high, frame.x.log, 0, columns)
    down = Scale(frame.y.low, frame.y.high, frame.y.log, rows, 0)
    counts, dots, seen = [], [], 0
    for series in cloud:
        count, visible = np.zeros(rows * columns, np.intp), [np.arange(0)]
        for part in series.chunks():
            column, row = across.pixels(series.x[part]), down.pixels(series.y[part])
            inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
            if not inside.all():
                column, row = column[inside], row[inside]
            np.add.at(count, row.astype(np.intp) * columns + column.astype(np.intp), 1)
            seen += len(row)
            if seen <= MOST_DOTS:
                visible.append(part.start + np.flatnonzero(inside))
        counts.append(count.reshape(rows, columns))
        dots.append(series.take(np.concatenate(visible)))
    return tuple(dots) if seen <= MOST_DOTS else Density(frame, _shaded(cloud, counts, pixel_ratio))


def _shaded(cloud: tuple[Series, ...], counts: list[NDArray[np.intp]], pixel_ratio: float) -> NDArray[np.uint8]:
    shades, fitted = np.zeros(counts[0].shape, np.uint8), np.zeros(counts[0].shape, np.float32)
    for series, count in zip(cloud, counts, strict=True):
        spread = _spread(count.astype(np.float32), round(3 * pixel_ratio))
        level = np.sqrt(spread) - 1
        level *= (SHADES - 1) / max(float(level.max()), 1.5)
        filled = spread > 0
        if series.kind == "fitted":
            fitted = spread
        elif series.kind == "test":
            # Where the two sets are mixed, each gets its share of the pixels.
            filled &= np.random.default_rng(0).random(spread.shape) * (spread + fitted) <= spread
        shades[filled] = 1 + SHADES * KINDS.index(series.kind) + level[filled].astype(np.uint8)
    return shades


def _spread(count: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    """Each point covers a square of `size` pixels, so that one alone can be seen."""
    rows, columns = count.shape
    wider = np.pad(count, size // 2)
    strips = sum((wider[step : step + rows] for step in range(1, size)), wider[:rows])
    return sum((strips[:, step : step + columns] for step in range(1, size)), strips[:, :columns])
