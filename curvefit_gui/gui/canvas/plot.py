"""The widget that stacks the panes on one x axis. It knows nothing of fits."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from curvefit_gui.gui.canvas.axis import Axis
from curvefit_gui.gui.canvas.legend import Legend
from curvefit_gui.gui.canvas.pane import Pane
from curvefit_gui.gui.canvas.scale import Frame, Scale, Span
from curvefit_gui.gui.theme import theme

PANE_GAP, RIGHT_MARGIN, LEAST_LABEL_WIDTH = 8, 14, 34


@dataclass(frozen=True)
class Ruler:
    """An axis, before it is given its pixels."""

    span: Span = (0.0, 1.0)
    log: bool = False
    title: str = ""
    origin: np.datetime64 | None = None


class Plot(pg.GraphicsView):
    resized = Signal()
    pressed = Signal(object)
    double_clicked = Signal(object)
    moved = Signal(object)
    released = Signal(object)
    wheeled = Signal(object)
    key_pressed = Signal(object)
    menu_asked = Signal(object)
    """Each with its event."""
    left = Signal()

    def __init__(self) -> None:
        super().__init__(background=theme.colours.base)
        self.x_axis, self.legend, self.legend_row = Axis("bottom"), Legend(), QRectF()
        self.main, self.contributions, self.bases = Pane(self.x_axis), Pane(self.x_axis), Pane(self.x_axis)
        self.residuals = Pane(self.x_axis, dot_size=0.8)
        self.panes = (self.main, self.contributions, self.bases, self.residuals)
        self.x_ruler, self.y_ruler = Ruler(), Ruler()
        self._arranged: tuple[object, ...] = ()
        for item in (*self.panes, *(pane.y_axis for pane in self.panes), self.x_axis, self.legend):
            self.scene().addItem(item)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(240, 160)

    def pane_at(self, at: QPointF) -> Pane | None:
        return next((pane for pane in self.panes if pane.isVisible() and pane.boundingRect().contains(at)), None)

    @property
    def legend_inset(self) -> float:
        """How far the legend reaches into the main pane."""
        return max(self.legend.boundingRect().bottom() - self.main.frame.y.end, 0.0)

    def arrange(self, x: Ruler, rulers: dict[Pane, Ruler], legend: bool, steady: bool = False) -> None:
        """Show the panes that have a ruler, from the top down. If `steady`, the left edge stays where it is."""
        wanted = (x, rulers, legend, steady, self.size(), theme.colours)
        if wanted == self._arranged:
            return
        if wanted[-1:] != self._arranged[-1:]:
            self.setBackground(theme.colours.base)
            self.legend.update()
        self._arranged, self.x_ruler, self.y_ruler = wanted, x, rulers.get(self.main, Ruler())
        line = self.fontMetrics().height()
        top, foot = line + 6 if legend else 8, 2 * line + 12
        room = max(self.height() - top - foot - PANE_GAP * (len(rulers) - 1), 10 * len(rulers))
        shares = {pane: {self.main: 4.0, self.contributions: 1.5}.get(pane, 1.0) for pane in rulers}
        scales, at = {}, top
        for pane, ruler in rulers.items():
            height = max(round(room * shares[pane] / sum(shares.values())), 1)
            scales[pane] = Scale(*ruler.span, ruler.log, at + height, at)
            pane.y_axis.show_scale(scales[pane], ruler.title, ruler.origin)
            at += height + PANE_GAP
        # In coarse steps, so that the plot seldom shifts when a label grows by a digit.
        widest = max((pane.y_axis.widest_label() for pane in rulers), default=0)
        left = line + 16 + LEAST_LABEL_WIDTH + max(-(-(widest - LEAST_LABEL_WIDTH) // 16) * 16, 0)
        left = int(self.main.frame.x.start) if steady else left
        across = Scale(*x.span, x.log, left, max(self.width() - RIGHT_MARGIN, left + 10))
        self.x_axis.show_scale(across, x.title, x.origin)
        self.x_axis.setVisible(bool(rulers))
        self.x_axis.setHeight(foot - 3)
        self.x_axis.setGeometry(QRectF(left, at - PANE_GAP, across.length, foot - 3))
        self.legend_row = QRectF(left, 2, across.length, line + 3)
        for pane in self.panes:
            pane.setVisible(pane in rulers)
            pane.y_axis.setVisible(pane in rulers)
            if pane in rulers:
                pane.y_axis.setWidth(left - 4)
                pane.y_axis.setGeometry(QRectF(4, scales[pane].end, left - 4, scales[pane].length))
                pane.set_frame(Frame(across, scales[pane]))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        self.pressed.emit(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The mouse's own menu opens on release, unless that click removed a handle.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_asked.emit(event)

    def leaveEvent(self, event: object) -> None:
        self.left.emit()
