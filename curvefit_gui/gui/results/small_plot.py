"""A compact plot that always shows all of its data, in the theme's colours."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics

from curvefit_gui.arrays import Floats
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import described
from curvefit_gui.rounding import rounded


class _Axis(pg.AxisItem):
    """Labels that stay short for tiny and huge values."""

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [rounded(10.0**value, 3) for value in values]
        return [rounded(0.0 if abs(value) < spacing / 1e6 else value, 10) for value in values]


class SmallPlot(pg.PlotWidget):
    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__(axisItems={side: _Axis(side) for side in ("left", "bottom")}, enableMenu=False)
        described(self, name, tooltip)
        self.setMinimumSize(60, 40)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.area = self.plotItem.getViewBox()
        self.area.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 5, 8, 2)
        self._font = QFont(self.font())
        self._font.setPointSizeF(0.88 * self._font.pointSizeF())
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=self._font, tickLength=3, maxTickLevel=1, maxTextLevel=1)
        self.plotItem.getAxis("bottom").setHeight(2 * QFontMetrics(self._font).height() + 5)
        self.begin()

    def begin(self, across: str = "", up: str = "") -> None:
        """Empty the plot, and name its axes."""
        colours = theme.colours
        self.plotItem.clear()
        self.setBackground(colours.base)
        for side, name in (("bottom", across), ("left", up)):
            axis = self.plotItem.getAxis(side)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setLabel(escape(name), **{"color": colours.text, "font-size": f"{self._font.pointSizeF():.1f}pt"})
            # pyqtgraph centres a label only when the axis is resized.
            axis.resizeEvent()

    def dots(self, x: Floats, y: Floats, colour: str, **style: Any) -> None:
        """Smaller and fainter the more there are."""
        fill = QColor(colour)
        fill.setAlpha(210 if len(x) < 500 else 110)
        style = {"size": 5 if len(x) < 500 else 3, "pen": None, "brush": fill} | style
        self.plotItem.addItem(pg.ScatterPlotItem(x, y, **style))

    def line(self, x: Floats, y: Floats, colour: str, width: float = 1.5) -> None:
        curve = pg.PlotCurveItem(x, y, pen=pg.mkPen(colour, width=width), connect="finite", antialias=True)
        self.plotItem.addItem(curve)

    def level(self, y: float, colour: str, dashed: bool = False) -> None:
        pen = pg.mkPen(colour, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        self.plotItem.addItem(pg.InfiniteLine(y, angle=0, pen=pen))

    def bars(self, middles: Floats, heights: Floats, width: float, colour: str) -> None:
        self.plotItem.addItem(pg.BarGraphItem(x=middles, height=heights, width=width, brush=colour, pen=pg.mkPen(None)))
