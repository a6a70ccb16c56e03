"""Works the canvas with mouse and key events. Places are a value of x, a point (x, y), or a QPoint."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curvefit_gui.data.table import Column, Table
from curvefit_gui.model import parse_formula
from curvefit_gui.project import editing
from tests.gui.driving import settle

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class Hand:
    def __init__(self, qtbot, canvas):
        self.qtbot, self.canvas, self.document = qtbot, canvas, canvas.document

    def settle(self):
        settle(self.qtbot, self.document)

    def open(self, formula, units=None, **columns):
        table = Table(tuple(Column(name, values, (units or {}).get(name)) for name, values in columns.items()))
        self.document.open_workspace(lambda: editing.with_model(editing.begin(table), parse_formula(formula)), "test")
        self.settle()

    def view(self, **changes):
        self.document.set_view(**changes)
        self.settle()

    def options(self, **changes):
        self.document.set_options("Options", **changes)
        self.settle()

    def tool(self, name):
        next(action for action in self.canvas.tool_actions if action.text() == name).trigger()

    def pixel(self, place):
        return place if isinstance(place, QPoint) else self.canvas.position_of(*np.atleast_1d(place))

    def grip(self, kind, index=0, side=0):
        grips = self.canvas.presenter.grips
        grip = next(
            each for each in grips if (each.handle.kind, each.handle.index, each.handle.side) == (kind, index, side)
        )
        return QPoint(round(grip.x), round(grip.y))

    def click(self, place, button=LEFT, modifier=PLAIN):
        QTest.mouseClick(self.canvas.surface, button, modifier, self.pixel(place))
        self.settle()

    def press(self, place, modifier=PLAIN):
        QTest.mousePress(self.canvas.surface, LEFT, modifier, self.pixel(place))

    def move(self, place):
        QTest.mouseMove(self.canvas.surface, self.pixel(place))

    def release(self, place):
        QTest.mouseRelease(self.canvas.surface, LEFT, PLAIN, self.pixel(place))
        self.settle()

    def drag(self, start, end, modifier=PLAIN):
        start, end = self.pixel(start), self.pixel(end)
        self.press(start, modifier)
        for step in ((start + end) / 2, end):
            self.move(step)
        self.release(end)

    def key(self, name, modifier=PLAIN):
        QTest.keyClick(self.canvas.plot, Qt.Key[f"Key_{name}"], modifier)
        self.settle()

    def scroll(self, place, notches):
        at, none = QPointF(self.pixel(place)), Qt.MouseButton.NoButton
        event = QWheelEvent(
            at, at, QPoint(), QPoint(0, 120 * notches), none, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.canvas.surface, event)
        self.settle()

    def picture(self):
        """(rows, columns, RGB) of what is on the screen."""
        image = self.canvas.surface.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)

    def colour_at(self, place):
        at = self.pixel(place)
        return self.picture()[at.y(), at.x()]

    @property
    def legend(self):
        return [entry.text for entry in self.canvas.plot.legend.entries]

    @property
    def formula(self):
        return self.document.model.text

    @property
    def steps(self):
        return self.document.undo_stack.count()
