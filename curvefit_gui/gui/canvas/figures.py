"""Lines and areas in data units, each of which paints itself into a frame."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from curvefit_gui.arrays import Floats
from curvefit_gui.gui.canvas import strokes
from curvefit_gui.gui.canvas.scale import Frame, Scale, Span
from curvefit_gui.gui.theme import DARK, theme
from curvefit_gui.palette import term_colour

OVERSHOOT = 2000.0
"""Pixels beyond the frame at which a line is cut. Qt slows down on far larger coordinates."""
MOST_SEGMENTS = 12_000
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
        x, lines, area = _pixels(frame.x, self.x), _pixels(frame.y, np.atleast_2d(self.y)), frame_rect(frame)
        travel = strokes.travel(lines[:2], area)
        if travel * max(len(lines) / 16, 1) > strokes.DENSE_PIXELS:
            strokes.fill_columns(painter, x, lines, tinted(self.colour, 0.7 * self.opacity), area)
            return
        opacity = self.opacity if self.width else min(self.opacity * painter.device().devicePixelRatioF() ** 0.7, 1)
        painter.setPen(QPen(tinted(self.colour, opacity), self.width, self.style, Qt.PenCapStyle.FlatCap))
        for y, needed in zip(lines, strokes.bends(x, lines), strict=True):
            across, down = x[needed], y[needed]
            if self.width and travel > strokes.WAVY_PIXELS:
                strokes.paint_segments(painter, across[:-1], down[:-1], across[1:], down[1:])
                continue
            for run in strokes.runs(np.isfinite(across + down)):
                painter.drawPolyline(strokes.polygon(across[run], down[run]))


@dataclass(frozen=True, eq=False)
class Humps:
    """Basis functions, each drawn only where it leaves zero."""

    x: Floats
    y: Floats
    """(functions, points)."""
    colour: str
    filled: bool
    opacity: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x, lines, zero = _pixels(frame.x, self.x), _pixels(frame.y, self.y), float(_pixels(frame.y, np.zeros(())))
        away = np.abs(lines - zero) > strokes.STRAIGHT_PIXELS
        if len(lines) > MOST_BOLD_HUMPS:
            line, at = np.nonzero(away[:, 1:] | away[:, :-1])
            if len(line) < MOST_SEGMENTS:
                painter.setPen(QPen(tinted(self.colour, self.opacity), 0))
                strokes.paint_segments(painter, x[at], lines[line, at], x[at + 1], lines[line, at + 1])
            else:
                Lines(self.x, self.y, self.colour, 0, self.opacity).paint(painter, frame)
            return
        if strokes.travel(lines, frame_rect(frame)) > strokes.WAVY_PIXELS / 2:
            Lines(self.x, self.y, self.colour, 0, self.opacity).paint(painter, frame)
            return
        firsts, lasts = np.maximum(away.argmax(axis=1) - 1, 0), len(x) - away[:, ::-1].argmax(axis=1) + 1
        needed = strokes.bends(x, lines)
        painter.setPen(QPen(tinted(self.colour, self.opacity), 1))
        for each in np.flatnonzero(away.any(axis=1)):
            part = slice(firsts[each], lasts[each])
            kept = needed[each, part]
            kept[[0, -1]] = True
            across, down = x[part][kept], lines[each, part][kept]
            for run in strokes.runs(np.isfinite(down)):
                if self.filled:
                    outline = np.append(across[run], across[run][[-1, 0]]), np.append(down[run], [zero, zero])
                    strokes.fill_polygon(painter, *outline, tinted(self.colour, 0.1), smooth=False)
                painter.drawPolyline(strokes.polygon(across[run], down[run]))


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: str
    opacity: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        # On a log axis, a band that reaches below zero runs off the bottom.
        edges, colour = np.array([self.low, self.high]), tinted(self.colour, self.opacity)
        x, edges = _pixels(frame.x, self.x), _pixels(frame.y, np.maximum(edges, 0) if frame.y.log else edges)
        travel = strokes.travel(edges, frame_rect(frame))
        if travel > strokes.DENSE_PIXELS:
            strokes.fill_columns(painter, x, edges, colour, frame_rect(frame))
            return
        needed = strokes.bends(x, edges).any(axis=0)
        x, (low, high) = x[needed], edges[:, needed]
        for run in strokes.runs(np.isfinite(x + low + high)):
            outline = np.append(x[run], x[run][::-1]), np.append(low[run], high[run][::-1])
            strokes.fill_polygon(painter, *outline, colour, smooth=travel < strokes.WAVY_PIXELS)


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
