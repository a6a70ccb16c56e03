"""A grid of the measured column against each of the others."""

from collections.abc import Callable
from functools import partial
from math import ceil, isfinite, sqrt
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
)

from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.diagnostics.thumbnails import Thumbnail, thumbnails
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.tab import WorkingTab, pad
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.labels import TextLabel, described, tooltip_text
from curvefit_gui.gui.widgets.result_table import Index
from curvefit_gui.rounding import rounded

SMALLEST = QSize(165, 105)
WIDEST_ASPECT = 2.2


class Question(NamedTuple):
    table: Table
    target: str


class ThumbnailPainter(QStyledItemDelegate):
    plots: tuple[Thumbnail, ...] = ()
    shown: str | None = None
    in_model: tuple[str, ...] = ()
    size = SMALLEST

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        plot, colours, metrics = self.plots[index.row()], theme.colours, option.fontMetrics
        frame = QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5)
        inside = frame.adjusted(7, 3, -7, -3)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(QColor(colours.accent), 2) if plot.name == self.shown else QPen(QColor(colours.border))
        if option.state & QStyle.StateFlag.State_HasFocus and plot.name != self.shown:
            pen = QPen(QColor(colours.accent), 1, Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.drawRoundedRect(frame, 3, 3)
        correlation = f"r = {plot.correlation:z.2f}" if isfinite(plot.correlation) else ""
        room = int(inside.width()) - metrics.horizontalAdvance(correlation) - 6
        painter.setPen(QColor(colours.text))
        name = metrics.elidedText(index.data(), Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, name)
        painter.setPen(QColor(colours.muted))
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, correlation)
        if len(plot.x):
            area = inside.adjusted(0, 4, 0, -metrics.height() - 4)
            dots, few = QColor(colours.accent if plot.name in self.in_model else colours.points), len(plot.x) < 300
            dots.setAlpha(200 if few else 110)
            painter.setPen(
                QPen(dots, 3.5 if few else 2, c=Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap)
            )
            x, y = area.left() + area.width() * _shares(plot.x), area.bottom() - area.height() * _shares(plot.y)
            painter.drawPointsNp(x, y)  # type: ignore[arg-type]
        painter.restore()


def _shares(values: Floats) -> Floats:
    low, high = values.min(), values.max()
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


class InputsTab(WorkingTab):
    job, activity = "inputs", "Plotting the inputs"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grid = described(QListWidget(), "Inputs", "Click a plot, or press Enter on it, to look along that column.")
        self.grid.setFlow(QListWidget.Flow.LeftToRight)
        self.grid.setWrapping(True)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setUniformItemSizes(True)
        self.grid.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.painter = ThumbnailPainter(self.grid)
        self.grid.setItemDelegate(self.painter)
        self.grid.installEventFilter(self)
        self.grid.itemClicked.connect(self._look_along)
        self.summary = TextLabel(tone="muted", wrap=True)
        layout = QVBoxLayout(self)
        self.set_content(self.grid)
        pad(layout)
        self.stack(layout, self.summary)
        document.table_changed.connect(self.invalidate)
        document.view_changed.connect(self.invalidate)

    def question(self) -> Question | None:
        table = self.document.table
        return None if table is None else Question(table, self.document.model.target)

    def work(self, question: Question) -> Callable[[], tuple[Question, tuple[Thumbnail, ...]]]:
        return partial(_plotted, question)

    def refresh(self) -> None:
        super().refresh()
        fit = self.document.fit
        marked = (self.document.view.x, fit.model.inputs if fit else ())
        if marked != (self.painter.shown, self.painter.in_model):
            self.painter.shown, self.painter.in_model = marked
            self.grid.viewport().update()

    def draw(self) -> None:
        self.grid.clear()
        self.summary.clear()
        if self.result is None:
            return
        (table, target), self.painter.plots = self.result
        labels = {column.name: column.label for column in table.columns}
        for plot in self.painter.plots:
            item = QListWidgetItem(labels[plot.name], self.grid)
            span = f"from {rounded(plot.x.min())} to {rounded(plot.x.max())}" if len(plot.x) else "no usable rows"
            item.setToolTip(tooltip_text(f"{labels[plot.name]}: {span}.\nClick to look along this column."))
        self.summary.setText(
            f"{labels[target]} against each column; the model's inputs are blue. Click one to use it as X."
        )
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        """Fill the room with plots near the usual shape, and scroll once they would be too small."""
        count = max(self.grid.count(), 1)
        width = self.grid.width() - self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent) - 6
        height = max(self.grid.height() - 4, 1)
        rows = max(min(round(sqrt(count * height * 1.4 / max(width, 1))), height // SMALLEST.height()), 1)
        across = max(min(ceil(count / rows), width // SMALLEST.width()), 1)
        tall = max(height // min(rows, ceil(count / across)), 60)
        self.painter.size = QSize(min(width // across, max(int(WIDEST_ASPECT * tall), SMALLEST.width())), tall)
        self.grid.setGridSize(self.painter.size)
        self.grid.reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.grid.currentItem()):
            self._look_along(item)
        else:
            super().keyPressEvent(event)

    def _look_along(self, item: QListWidgetItem) -> None:
        if not self.is_current:
            return
        try:
            self.document.set_axes(self.painter.plots[self.grid.row(item)].name, self.document.model.target)
        except Error as error:
            self.message.say(error)
        else:
            self.message.say(None)


def _plotted(question: Question) -> tuple[Question, tuple[Thumbnail, ...]]:
    return question, thumbnails(*question)
