"""Where handles are drawn, how they look, and which one is under the mouse."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import copysign, isnan

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from curvefit_gui.gui.canvas.figures import term_ink, tinted
from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.scale import Frame
from curvefit_gui.gui.canvas.strokes import paint_segments
from curvefit_gui.gui.theme import theme

MARKER_REACH = 8.0
LINE_REACH = 4.0
MOST_LINES = 40
"""With more knots and centres in view, each is only a tick until the mouse is on it."""
MOST_WIDTHS = 10
"""With more centres, only the selected one shows its width."""
LEAST_ARM = 11.0
"""A width's grip stays this far from its centre, so that each can be grabbed."""
ROW_HEIGHT = 13
UPRIGHT = ("knot", "centre", "edge")


@dataclass(frozen=True)
class Grip:
    handle: Handle
    x: float
    y: float
    anchor: float = 0.0
    """For a width, the pixel of its centre."""


def place_grips(handles: Sequence[Handle], selected: Handle | None, frame: Frame, inset: float) -> list[Grip]:
    """Knots sit on the bottom edge. Centres hang `inset` below the top, in up to three rows if their widths overlap."""
    if sum(handle.kind == "centre" for handle in handles) > MOST_WIDTHS:
        owner = selected.owner if selected else None
        handles = [handle for handle in handles if handle.kind != "width" or handle.owner == owner]
        rows = 1
    else:
        rows = 3
    top, bottom = frame.y.end, frame.y.start
    xs = np.clip(frame.x.pixels(np.array([handle.x for handle in handles])), -1e4, 1e5).tolist()
    pixels = {handle: x for handle, x in zip(handles, xs, strict=True) if not isnan(x)}
    grips, row_ends = [], [-np.inf] * rows
    widths = defaultdict(list)
    for handle, x in pixels.items():
        if handle.kind == "width":
            widths[handle.owner].append((handle, x))
    for handle, x in pixels.items():
        if handle.kind == "knot":
            grips.append(Grip(handle, x, bottom - 6))
        elif handle.kind == "edge":
            grips.append(Grip(handle, x, (top + bottom) / 2))
        elif handle.kind == "pin":
            grips.append(Grip(handle, x, float(frame.y.pixels(handle.y))))
        elif handle.kind == "centre":
            arms = [(arm, x + copysign(max(abs(at - x), LEAST_ARM), at - x or arm.side)) for arm, at in widths[handle]]
            reach = [x, *(at for _, at in arms)]
            row = next((row for row, end in enumerate(row_ends) if end + 8 < min(reach)), int(np.argmin(row_ends)))
            row_ends[row], y = max(reach), top + inset + 10.5 + ROW_HEIGHT * row
            grips += [*(Grip(arm, at, y, x) for arm, at in arms), Grip(handle, x, y)]
    inside = [grip for grip in grips if top - 8 < grip.y < bottom + 8]
    return [grip for grip in inside if grip.handle.kind == "width" or frame.x.start - 8 < grip.x < frame.x.end + 8]


def _has_lines(grips: Sequence[Grip]) -> bool:
    return sum(grip.handle.kind in UPRIGHT for grip in grips) <= MOST_LINES


def grip_at(grips: Sequence[Grip], at: QPointF, by_line: bool) -> Grip | None:
    """The nearest marker; failing that, and if `by_line`, the nearest upright line."""
    x, y = at.x(), at.y()
    near = [grip for grip in grips if abs(grip.x - x) <= MARKER_REACH and abs(grip.y - y) <= MARKER_REACH]
    if near:
        return min(near, key=lambda grip: (grip.x - x) ** 2 + (grip.y - y) ** 2)
    if by_line and _has_lines(grips):
        near = [grip for grip in grips if grip.handle.kind in UPRIGHT and abs(grip.x - x) <= LINE_REACH]
    return min(near, key=lambda grip: abs(grip.x - x), default=None)


@dataclass(frozen=True)
class Grips:
    grips: Sequence[Grip]
    selected: Handle | None = None
    hovered: Handle | None = None
    markers: bool = True
    """The lower panes only continue the lines."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        lined, active = _has_lines(self.grips), (self.selected, self.hovered)
        ticks = defaultdict(list)
        drawn = []
        for grip in self.grips:
            handle = grip.handle
            if lined or handle.term is None or handle.locked or handle in active or handle.owner in active:
                drawn.append(grip)
            elif handle.kind != "width":
                ticks[handle.term].append((grip.x, grip.y))
        for grip in drawn:
            if grip.handle.kind in UPRIGHT:
                opacity = 0.85 if grip.handle in active or grip.handle.kind == "edge" else 0.3
                line = QRectF(int(grip.x), frame.y.end, 1, frame.y.length).toRect()
                painter.fillRect(line, tinted(_colour(grip.handle), opacity))
        if not self.markers:
            return
        for term, places in ticks.items():
            x, y = np.transpose(places)
            painter.setPen(QPen(QColor(term_ink(term)), 1))
            paint_segments(painter, np.floor(x) + 0.5, y - 4, np.floor(x) + 0.5, y + 5)
        for grip in drawn:
            self._paint_marker(painter, grip)

    def _paint_marker(self, painter: QPainter, grip: Grip) -> None:
        handle, colours = grip.handle, theme.colours
        colour, at = QColor(_colour(handle)), QPointF(int(grip.x) + 0.5, grip.y)
        size = 1.2 if handle in (self.selected, self.hovered) else 1.0
        if handle.kind == "width":
            painter.setPen(QPen(tinted(_colour(handle), 0.6), 1))
            painter.drawLine(QLineF(grip.anchor, grip.y, grip.x, grip.y))
        # A locked handle is hollow.
        painter.setBrush(QColor(colours.base) if handle.locked else colour)
        outline = QColor(colours.text) if handle == self.selected else colour if handle.locked else QColor(colours.base)
        painter.setPen(QPen(outline, 1.5 if handle == self.selected or handle.locked else 1, Qt.PenStyle.SolidLine))
        if handle.kind == "centre":
            painter.drawEllipse(at, 5.5 * size, 5.5 * size)
        elif handle.kind in ("width", "edge"):
            half = QPointF(2.5, 5) * size if handle.kind == "width" else QPointF(3.5, 12) * size
            painter.drawRoundedRect(QRectF(at - half, at + half), 2, 2)
        else:
            corners = ((0, -7), (7, 5), (-7, 5)) if handle.kind == "knot" else ((0, -7), (7, 0), (0, 7), (-7, 0))
            painter.drawPolygon(QPolygonF([at + QPointF(*corner) * size for corner in corners]))


def _colour(handle: Handle) -> str:
    return theme.colours.accent if handle.term is None else term_ink(handle.term)
