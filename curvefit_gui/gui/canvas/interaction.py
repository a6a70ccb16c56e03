"""Turns the mouse and the keys into edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent

from curvefit_gui.errors import Error
from curvefit_gui.gui.canvas import tools
from curvefit_gui.gui.canvas.axis import written_moment, written_number
from curvefit_gui.gui.canvas.editor import Editor
from curvefit_gui.gui.canvas.gestures import DragEdge, DragPin, DragTerm, Gesture, Pan, Sweep
from curvefit_gui.gui.canvas.grips import grip_at
from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.pane import Pane
from curvefit_gui.gui.canvas.presenter import Presenter
from curvefit_gui.gui.canvas.scale import Scale

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
ZOOM_STEP = 1.25
PAN_STEP = 20


class Interaction(QObject):
    hinted = Signal(str)
    read_out = Signal(str)
    refused = Signal(str)
    menu_asked = Signal(QPoint, object)
    """Where on the screen, and for which handle, if any."""

    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter)
        self.presenter, self.plot, self.document = presenter, presenter.plot, presenter.document
        self.editor, self.tool = Editor(presenter), tools.PAN
        self._gesture: Gesture | None = None
        self._button = Button.NoButton
        plot = self.plot
        plot.pressed.connect(self._press)
        plot.double_clicked.connect(self._double_click)
        plot.moved.connect(self._move)
        plot.released.connect(self._release)
        plot.wheeled.connect(self._wheel)
        plot.key_pressed.connect(self._key)
        plot.menu_asked.connect(self._menu_key)
        plot.left.connect(self._leave)
        self.document.opened.connect(self._forget_gesture)
        self.document.opened.connect(self._leave)

    def choose(self, tool: tools.Tool) -> None:
        self._cancel()
        self.tool = tool
        self._hover(None)

    @property
    def selected(self) -> Handle | None:
        """With its present position."""
        return next((handle for handle in self.presenter.handles if handle == self.presenter.selected), None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            self.refused.emit(str(error))

    # The mouse

    def _handle_at(self, at: QPointF) -> Handle | None:
        pane = self.plot.pane_at(at)
        # These two tools aim at points, which may lie on a handle's line.
        by_line = pane is not None and self.tool not in (tools.EXCLUDE, tools.PIN)
        grip = grip_at(self.presenter.grips, at, by_line)
        return grip.handle if grip else None

    def _press(self, event: QMouseEvent) -> None:
        if self.presenter.scene is None or event.button() not in (Button.LeftButton, Button.MiddleButton):
            return
        self._cancel()
        self._button = event.button()
        with self.reporting():
            self._gesture = self._begin(event.position(), event.button(), Modifier.ShiftModifier in event.modifiers())
        if not isinstance(self._gesture, DragTerm | DragPin):
            self.presenter.hold_axes(False)

    def _begin(self, at: QPointF, button: Qt.MouseButton, shift: bool) -> Gesture | None:
        editor, plot, pane = self.editor, self.plot, self.plot.pane_at(at)
        self.presenter.hold_axes(True)
        if button == Button.LeftButton and (handle := self._handle_at(at)) is not None:
            self.presenter.highlight(handle, handle)
            if handle.kind == "edge":
                return DragEdge(editor, at, handle)
            if handle.kind == "pin":
                return DragPin(editor, at, handle.index)
            label = "Change width" if handle.kind == "width" else f"Move {handle.kind}"
            return DragTerm(editor, at, handle, label, float(editor.frame.x.pixels(handle.x)))
        if pane is not None and button == Button.LeftButton:
            if self.tool in (tools.KNOT, tools.CENTRE):
                handle = self._place(at.x())
                return DragTerm(editor, at, handle, f"Add {handle.kind}", at.x())
            self.presenter.highlight(None, None)
            if self.tool is tools.PIN:
                return DragPin(editor, at, len(self.document.options.through)) if pane is plot.main else None
            if self.tool is tools.EXCLUDE:
                swept = partial(editor.toggle_points, pane, restore=shift)
                return Sweep(editor, at, pane, swept, partial(editor.toggle_point, pane))
            if self.tool is tools.RANGE:
                return Sweep(editor, at, pane, self._set_range, full_height=True)
            if shift:
                return Sweep(editor, at, pane, partial(self._zoom_to, pane), full_height=pane is not plot.main)
        return Pan(editor, at, *self._axes_at(at))

    def _axes_at(self, at: QPointF) -> tuple[bool, bool]:
        """Whether panning or zooming there moves the x axis, and the y axis."""
        frame = self.editor.frame
        return at.x() >= frame.x.start, at.y() <= frame.y.start

    def _place(self, x: float) -> Handle:
        """Begins a drag of the document."""
        model, handle = self.editor.with_knot(x) if self.tool is tools.KNOT else self.editor.with_centre(x)
        self.document.drag_to(model)
        self.presenter.highlight(handle, None)
        return handle

    def _set_range(self, box: QRectF) -> None:
        across = self.editor.frame.x
        self.editor.set_range(across.readable(box.left()), across.readable(box.right()))

    def _zoom_to(self, pane: Pane, box: QRectF) -> None:
        y = pane.frame.y.between(box.top(), box.bottom()) if pane is self.plot.main else None
        self.editor.look_at(pane.frame.x.between(box.left(), box.right()), y)

    def _double_click(self, event: QMouseEvent) -> None:
        handle = self._handle_at(event.position())
        if event.button() == Button.LeftButton and handle is None and self.tool is tools.PAN:
            self.document.set_view(x_range=None, y_range=None)
        else:
            self._press(event)

    def _move(self, event: QMouseEvent) -> None:
        if self.presenter.scene is None:
            return
        if self._gesture is None:
            self._hover(self._handle_at(event.position()))
        else:
            with self.reporting():
                self._gesture.follow(event.position())
        self.read_out.emit(self._reading(event.position()))

    def _release(self, event: QMouseEvent) -> None:
        if event.button() == Button.RightButton and self._gesture is None and self.presenter.scene is not None:
            self._right_click(event)
        elif event.button() == self._button and (gesture := self._forget_gesture()) is not None:
            with self.reporting():
                if self.presenter.scene is None:
                    gesture.cancel()
                else:
                    gesture.finish(event.position())
            self.presenter.refresh()

    def _right_click(self, event: QMouseEvent) -> None:
        handle = self._handle_at(event.position())
        if handle is None or handle.kind == "width" or Modifier.ShiftModifier in event.modifiers():
            self.menu_asked.emit(event.globalPosition().toPoint(), handle or self.selected)
        else:
            with self.reporting():
                self.editor.remove(handle)
            self._hover(None)

    def _forget_gesture(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        self.presenter.hold_axes(False)
        return gesture

    def _cancel(self) -> None:
        if (gesture := self._forget_gesture()) is not None:
            gesture.cancel()
            self.presenter.highlight(None, None)

    def _wheel(self, event: QWheelEvent) -> None:
        if self.presenter.scene is None or self._gesture is not None:
            return
        turn, at = event.angleDelta().y() or event.angleDelta().x(), event.position()
        across, up = self._axes_at(at)
        self._zoom(ZOOM_STEP ** (turn / 120), at, across, up and Modifier.ShiftModifier not in event.modifiers())

    def _zoom(self, factor: float, about: QPointF, across: bool = True, up: bool = True) -> None:
        frame = self.editor.frame
        self.editor.look_at(
            frame.x.zoomed(factor, about.x()) if across else None, frame.y.zoomed(factor, about.y()) if up else None
        )

    def _hover(self, handle: Handle | None) -> None:
        self.presenter.highlight(self.presenter.selected, handle)
        moving = Qt.CursorShape.SizeAllCursor if handle and handle.kind == "pin" else Qt.CursorShape.SizeHorCursor
        self.plot.viewport().setCursor(moving if handle else self.tool.cursor)
        self.hinted.emit(tools.HANDLE_HINTS[handle.kind] if handle else self.tool.hint)

    def _leave(self) -> None:
        self._hover(None)
        self.read_out.emit("")

    def _reading(self, at: QPointF) -> str:
        pane = self.plot.pane_at(at)
        if pane is None:
            return ""
        x = _written(pane.frame.x, at.x(), self.plot.x_ruler.origin)
        y = _written(pane.frame.y, at.y(), self.plot.y_ruler.origin if pane is self.plot.main else None)
        return f"x {x}   y {y}"

    # The keys

    def _key(self, event: QKeyEvent) -> None:
        with self.reporting():
            event.setAccepted(
                self.presenter.scene is not None
                and self._act_on(event.key(), Modifier.ShiftModifier in event.modifiers())
            )

    def _act_on(self, key: int, shift: bool) -> bool:
        editor, handle = self.editor, self.selected
        if key == Key.Key_Escape:
            self._cancel()
            self.presenter.highlight(None, None)
        elif self._gesture is not None:
            return False
        elif key in ARROWS:
            right, down = (step * (10 if shift else 1) for step in ARROWS[key])
            if handle is not None:
                editor.nudge(handle, right, down)
            elif right:
                editor.look_at(x=editor.frame.x.panned(-PAN_STEP * right))
            else:
                editor.look_at(y=editor.frame.y.panned(-PAN_STEP * down))
        elif key == Key.Key_Space:
            self._select_next(-1 if shift else 1)
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self._zoom(1 / ZOOM_STEP if key == Key.Key_Minus else ZOOM_STEP, self.plot.main.boundingRect().center())
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Insert) and self.tool in (tools.KNOT, tools.CENTRE):
            self.document.end_drag(f"Add {self._place(self._widest_gap()).kind}")
        elif key in (Key.Key_Delete, Key.Key_Backspace) and (handle := handle or self._hovered) is not None:
            editor.remove(handle)
        elif key == Key.Key_L and (handle := self._hovered or handle) is not None and handle.term is not None:
            editor.toggle_lock(handle)
        else:
            return False
        return True

    @property
    def _hovered(self) -> Handle | None:
        return next((handle for handle in self.presenter.handles if handle == self.presenter.hovered), None)

    def _select_next(self, step: int) -> None:
        grips = sorted(self.presenter.grips, key=lambda grip: grip.x)
        order = [grip.handle for grip in grips if grip.handle.kind != "width"]
        if order:
            selected = self.presenter.selected
            at = order.index(selected) + step if selected in order else min(step, 0)
            self.presenter.highlight(order[at % len(order)], None)
            self.hinted.emit("Arrow keys nudge, Delete removes, Space selects the next.")

    def _widest_gap(self) -> float:
        """The pixel in the middle of the longest stretch of data in view that has no handle."""
        across = self.editor.frame.x
        ends = across.pixels(np.clip(self.editor.scene.fitted_extent or across.span, *across.span))
        taken = [grip.x for grip in self.presenter.grips if grip.handle.kind in ("knot", "centre")]
        stops = np.sort(np.clip([*ends, *taken], *ends))
        widest = int(np.argmax(np.diff(stops)))
        return float(stops[widest : widest + 2].mean())

    def _menu_key(self, event: QContextMenuEvent) -> None:
        if self.presenter.scene is not None:
            self.menu_asked.emit(event.globalPos(), self.selected)


def _written(scale: Scale, pixel: float, origin: np.datetime64 | None) -> str:
    low, high = scale.between(pixel - 0.5, pixel + 0.5)
    value, step = float(scale.values(pixel)), max(high - low, 1e-300)
    return written_number(value, step) if origin is None else written_moment(origin, value, step)
