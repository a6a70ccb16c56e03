"""Quick ways to paint many points of a line, all in pixels.

Qt outlines an antialiased polyline as one shape, in a time that grows faster than the line's length: a year of daily
cycles takes half a second. So the further a line travels up and down, the plainer the way in which it is painted.
"""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from curvefit_gui.arrays import Floats, Mask

STRAIGHT_PIXELS = 0.12
STRIDE = 8
WAVY_PIXELS, DENSE_PIXELS = 2500, 15_000
"""Travel from which a line is painted as separate segments, and as columns."""


def travel(lines: Floats, area: QRectF) -> float:
    """How far the busiest of (lines, points) goes up and down within the area."""
    return float(np.nansum(np.abs(np.diff(np.clip(lines, area.top(), area.bottom()))), axis=1).max(initial=0))


def bends(x: Floats, lines: Floats) -> Mask:
    """(lines, points): the points that are needed to draw each line, leaving out those on a straight stretch."""
    needed = np.ones(lines.shape, bool)
    whole = (len(x) - 1) // STRIDE * STRIDE
    if whole <= 0:
        return needed
    across, down = x[:whole].reshape(-1, STRIDE), lines[:, :whole].reshape(len(lines), -1, STRIDE)
    with np.errstate(all="ignore"):
        share = (across - across[:, :1]) / np.diff(x[: whole + 1 : STRIDE])[:, None]
        chords = down[..., :1] + share * np.diff(lines[:, : whole + 1 : STRIDE])[..., None]
        bent = ~(np.abs(down - chords) <= STRAIGHT_PIXELS).all(axis=2)
    needed[:, :whole] = np.repeat(bent, STRIDE, axis=1)
    needed[:, :whole:STRIDE] = True
    return needed


def runs(defined: Mask) -> Iterator[slice]:
    if defined.all():
        yield slice(None)
        return
    changes = np.flatnonzero(np.diff(defined, prepend=False, append=False))
    for start, stop in changes.reshape(-1, 2):
        yield slice(start, stop)


def polygon(x: Floats, y: Floats) -> QPolygonF:
    points: QPolygonF = pg.functions.create_qpolygonf(len(x))
    memory = pg.functions.ndarray_from_qpolygonf(points)
    memory[:, 0], memory[:, 1] = x, y
    return points


def paint_segments(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    """With the painter's pen, in one call."""
    ends = np.column_stack([x0, y0, x1, y1])
    ends = ends[np.isfinite(ends.sum(axis=1))]
    if len(ends):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        painter.drawLines(*lines.drawargs())


def fill_polygon(painter: QPainter, x: Floats, y: Floats, colour: QColor, smooth: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(polygon(x, y))
    painter.restore()


def fill_columns(painter: QPainter, x: Floats, lines: Floats, colour: QColor, area: QRectF) -> None:
    """Each column of pixels, from the highest to the lowest point that (lines, points) reach in it."""
    shown = np.flatnonzero((x >= area.left()) & (x <= area.right()))
    if not shown.size:
        return
    columns, starts = np.unique(np.floor(x[shown]), return_index=True)
    lines = np.clip(lines[:, shown], area.top() - 2, area.bottom() + 2)
    # Each point is joined to the next, which may lie in the next column.
    both = np.vstack([lines, np.column_stack([lines[:, 1:], lines[:, -1]])])
    top, bottom = (extreme.reduceat(extreme.reduce(both), starts) for extreme in (np.fmin, np.fmax))
    table = np.column_stack([columns, top - 0.5, np.diff(columns, append=columns[-1] + 1), bottom - top + 1])
    table = table[np.isfinite(top)]
    if len(table):
        rects = PrimitiveArray(QRectF, 4)
        rects.resize(len(table))
        rects.ndarray()[:] = table
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*rects.drawargs())
        painter.restore()
