"""One of the plot's stacked rectangles."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from curvefit_gui.gui.canvas.axis import Axis
from curvefit_gui.gui.canvas.dots import Rise, paint_marks
from curvefit_gui.gui.canvas.figures import Figure, frame_rect, tinted
from curvefit_gui.gui.canvas.grips import Grips
from curvefit_gui.gui.canvas.marks import Marks
from curvefit_gui.gui.canvas.scale import Frame
from curvefit_gui.gui.theme import theme


class Pane(QGraphicsItem):
    """Paints in the widget's pixels, which keeps lines exact however far from zero the data lies.

    The grid and the data are kept as a pixmap, so a step of a drag paints only the figures over them.
    """

    def __init__(self, x_axis: Axis, dot_size: float = 1.0) -> None:
        super().__init__()
        self.frame, self.x_axis, self.y_axis = Frame(), x_axis, Axis("left")
        self.marks: Marks = ()
        self.rise: Rise | None = None
        self.figures: Sequence[Figure] = ()
        self.grips = Grips(())
        self.caption = ""
        self.verdict = ("", "")
        """A text for the top right corner, and its colour."""
        self.box: QRectF | None = None
        """What the mouse is sweeping out."""
        self._dot_size = dot_size
        self._backdrop: QPixmap | None = None
        self._rect = QRectF()

    def boundingRect(self) -> QRectF:
        return self._rect

    def set_frame(self, frame: Frame) -> None:
        if frame != self.frame:
            self.prepareGeometryChange()
            self.frame, self._rect = frame, frame_rect(frame)
            self.repaint_backdrop()

    def set_marks(self, marks: Marks, rise: Rise | None = None) -> None:
        if marks is not self.marks or rise is not self.rise:
            self.marks, self.rise = marks, rise
            self.repaint_backdrop()

    def set_figures(self, figures: Sequence[Figure]) -> None:
        self.figures = figures
        self.update()

    def set_box(self, box: QRectF | None) -> None:
        self.box = box
        self.update()

    def repaint_backdrop(self) -> None:
        self._backdrop = None
        self.update()

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        ratio, colours = painter.device().devicePixelRatioF(), theme.colours
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self._backdrop = self._painted_backdrop(ratio)
        painter.setClipRect(self._rect.toRect())
        painter.drawPixmap(self._rect.topLeft(), self._backdrop)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for figure in (*self.figures, self.grips):
            figure.paint(painter, self.frame)
        self._paint_corner(painter, self.caption, colours.muted, Qt.AlignmentFlag.AlignLeft)
        self._paint_corner(painter, *self.verdict, Qt.AlignmentFlag.AlignRight)
        if self.box is not None:
            painter.setPen(QPen(QColor(colours.accent), 1))
            painter.setBrush(tinted(colours.accent, 0.12))
            painter.drawRect(self.box)

    def _paint_corner(self, painter: QPainter, text: str, colour: str, side: Qt.AlignmentFlag) -> None:
        if text:
            area = painter.boundingRect(self._rect.adjusted(6, 2, -6, 0), side | Qt.AlignmentFlag.AlignTop, text)
            painter.fillRect(area.adjusted(-3, 0, 3, 0).toRect(), tinted(theme.colours.base, 0.75))
            painter.setPen(QColor(colour))
            painter.drawText(area, text)

    def _painted_backdrop(self, ratio: float) -> QPixmap:
        area, colours = self._rect, theme.colours
        pixmap = QPixmap((area.size() * ratio).toSize())
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(colours.base))
        with QPainter(pixmap) as painter:
            painter.translate(-area.topLeft())
            painter.setPen(QPen(tinted(colours.border, 0.4), 1))
            painter.drawLines(
                [QLineF(int(x), area.top(), int(x), area.bottom()) for x in self.x_axis.grid_pixels()]
                + [QLineF(area.left(), int(y), area.right(), int(y)) for y in self.y_axis.grid_pixels()]
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.border), 1))
            painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))
            paint_marks(painter, self.frame, self.marks, self.rise, self._dot_size)
        return pixmap
