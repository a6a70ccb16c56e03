"""The row above the plot that says what each mark is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from curvefit_gui.gui.canvas.dots import paint_dots
from curvefit_gui.gui.canvas.figures import tinted
from curvefit_gui.gui.theme import theme

SWATCH, GAP = 21, 14
STRANDS = ((-4, -2), (0, -4), (1, 3), (4, 1))


@dataclass(frozen=True)
class Entry:
    text: str
    swatch: str
    """One of "line", "dashes", "strands", "area" and "none", or a kind of point."""
    colour: str = ""


class Legend(QGraphicsItem):
    """Entries that do not fit into the row go on over the top of the plot, which therefore never moves."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._row, self._rect = QRectF(), QRectF()
        self._placed: list[tuple[Entry, str, QRectF]] = []
        self.setZValue(1)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def boundingRect(self) -> QRectF:
        return self._rect

    def show_entries(self, entries: Sequence[Entry], row: QRectF, font: QFont) -> None:
        if (entries, row) == (self.entries, self._row):
            return
        self.prepareGeometryChange()
        self.entries, self._row, self._rect, self._placed = entries, row, QRectF(), []
        metrics, x, y = QFontMetrics(font), row.left(), row.top()
        for entry in entries:
            text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, int(row.width()) - SWATCH - GAP)
            width = SWATCH + metrics.horizontalAdvance(text) + GAP
            if x + width - GAP > row.right():
                x, y = row.left() + 2, y + row.height()
            self._placed.append((entry, text, QRectF(x, y, width, row.height())))
            self._rect, x = self._rect.united(self._placed[-1][2]), x + width
        self.update()

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for entry, text, area in self._placed:
            painter.fillRect(area.adjusted(0, 1, 0, -1), tinted(theme.colours.base, 0.8))
            left, middle = area.left(), area.center().y()
            if entry.swatch == "area":
                painter.fillRect(QRectF(left, middle - 5, 16, 10), tinted(entry.colour, 0.25))
            elif entry.swatch in ("line", "dashes"):
                style = Qt.PenStyle.SolidLine if entry.swatch == "line" else Qt.PenStyle.DashLine
                painter.setPen(QPen(QColor(entry.colour), 2, style, Qt.PenCapStyle.FlatCap))
                painter.drawLine(QLineF(left, middle, left + 16, middle))
            elif entry.swatch == "strands":
                painter.setPen(QPen(tinted(entry.colour, 0.5), 1))
                painter.drawLines([QLineF(left, middle + a, left + 16, middle + b) for a, b in STRANDS])
            elif entry.swatch != "none":
                paint_dots(painter, entry.swatch, np.array([left + 10]), np.array([middle]), 6)
            painter.setPen(QColor(entry.colour if entry.swatch == "none" else theme.colours.text))
            painter.drawText(area.adjusted(SWATCH, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
