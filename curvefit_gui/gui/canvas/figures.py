"""Lines and areas in data units, each of which paints itself into a frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.gui.canvas.scale import Frame, Scale, Span
from curvefit_gui.gui.theme import DARK, theme
from curvefit_gui.palette import term_colour

OVERSHOOT = 2000.0
"""Pixels beyond the frame at which a line is cut. Qt slows down on far larger coordinates."""
STRAIGHT_PIXELS = 0.12
STRIDE = 8
MOST_BOLD_HUMPS = 24


class Figure(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


def tinted(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def term_ink(term: int | None) -> str:
    """The term's colour, lifted on a dark background, where thin lines of it would be lost."""
    colour = QColor(term_colour(term))
    return (colour.lighter(135) if theme.colours is DARK and colour.valueF() < 0.75 else colour).name()


def frame_rect(frame: Frame) -> QRectF:
    return QRectF(frame.x.start, frame.y.end, frame.x.length, frame.y.length)


@dataclass(frozen=True, eq=False)
class Lines:
    x: Floats
    y: Floats
    """(points,) or (lines, points)."""
    colour: str
    width: float = 1.0
    """0 is one device pixel, which is by far the quickest to draw."""
    opacity: float = 1.0
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def paint(self, painter: QPainter, frame: Frame) -> None:
        opacity = self.opacity if self.width else min(self.opacity * painter.device().devicePixelRatioF() ** 0.7, 1)
        pen = QPen(tinted(self.colour, opacity), self.width, self.style, Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        x, lines = _pixels(frame.x, self.x), _pixels(frame.y, np.atleast_2d(self.y))
        for y, needed in zip(lines, _bends(x, lines), strict=True):
            across, down = x[needed], y[needed]
            for run in _runs(np.isfinite(across + down)):
                painter.drawPolyline(_polygon(across[run], down[run]))


@dataclass(frozen=True, eq=False)
class Humps:
    """Basis functions, each drawn only where it leaves zero."""

    x: Floats
    y: Floats
    """(functions, points)."""
    colour: str
    filled: bool

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x, lines, zero = _pixels(frame.x, self.x), _pixels(frame.y, self.y), float(_pixels(frame.y, np.zeros(())))
        away = np.abs(lines - zero) > STRAIGHT_PIXELS
        firsts, lasts = np.maximum(away.argmax(axis=1) - 1, 0), len(x) - away[:, ::-1].argmax(axis=1) + 1
        needed = _bends(x, lines)
        painter.setPen(QPen(QColor(self.colour), 1 if len(lines) <= MOST_BOLD_HUMPS else 0))
        for line in np.flatnonzero(away.any(axis=1)):
            part = slice(firsts[line], lasts[line])
            kept = needed[line, part]
            kept[[0, -1]] = True
            across, down = x[part][kept], lines[line, part][kept]
            for run in _runs(np.isfinite(down)):
                if self.filled:
                    _fill_to(painter, across[run], down[run], zero, tinted(self.colour, 0.1))
                painter.drawPolyline(_polygon(across[run], down[run]))


def _fill_to(painter: QPainter, x: Floats, y: Floats, level: float, colour: QColor) -> None:
    """Without antialiasing: the edge is hidden under the line."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(_polygon(np.concatenate([x, x[[-1, 0]]]), np.concatenate([y, [level, level]])))
    painter.restore()


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: str
    opacity: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        # On a log axis, a band that reaches below zero runs off the bottom.
        edges = np.array([self.low, self.high])
        x, edges = _pixels(frame.x, self.x), _pixels(frame.y, np.maximum(edges, 0) if frame.y.log else edges)
        needed = _bends(x, edges).any(axis=0)
        x, (low, high) = x[needed], edges[:, needed]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(self.colour, self.opacity))
        for run in _runs(np.isfinite(x + low + high)):
            painter.drawPolygon(_polygon(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]))


@dataclass(frozen=True)
class Level:
    y: float
    colour: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine

    def paint(self, painter: QPainter, frame: Frame) -> None:
        y = float(np.floor(_pixels(frame.y, np.array(self.y)))) + 0.5
        painter.setPen(QPen(QColor(self.colour), 1, self.style))
        painter.drawLine(QLineF(frame.x.start, y, frame.x.end, y))


@dataclass(frozen=True)
class Outside:
    """Shades what lies beyond a span of x."""

    span: Span
    label: str = ""
    inset: float = 0.0
    """How much of the pane's top the legend covers."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        whole = frame_rect(frame)
        ends = np.nan_to_num(_pixels(frame.x, np.array(self.span)), nan=whole.left())
        left, right = np.clip(ends, whole.left(), whole.right()).tolist()
        painter.setPen(QColor(theme.colours.muted))
        for start, end in ((whole.left(), left), (right, whole.right())):
            area = QRectF(start, whole.top(), end - start, whole.height())
            painter.fillRect(area.toRect(), tinted(theme.colours.muted, 0.1))
            if area.width() > painter.fontMetrics().horizontalAdvance(self.label) + 8:
                where = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
                painter.drawText(area.adjusted(0, 4 + self.inset, 0, 0), where, self.label)


def _pixels(scale: Scale, values: Floats) -> Floats:
    first, last = sorted((scale.start, scale.end))
    return np.clip(scale.pixels(values), first - OVERSHOOT, last + OVERSHOOT)


def _bends(x: Floats, lines: Floats) -> Mask:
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


def _runs(defined: Mask) -> Iterator[slice]:
    if defined.all():
        yield slice(None)
        return
    changes = np.flatnonzero(np.diff(defined, prepend=False, append=False))
    for start, stop in changes.reshape(-1, 2):
        yield slice(start, stop)


def _polygon(x: Floats, y: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(x))
    memory = pg.functions.ndarray_from_qpolygonf(polygon)
    memory[:, 0], memory[:, 1] = x, y
    return polygon
