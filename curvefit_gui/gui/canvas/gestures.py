"""What happens between pressing a mouse button and letting it go."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF

from curvefit_gui.gui.canvas.editor import Editor
from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.pane import Pane

SLOP = 3.0
"""Pixels that the mouse may wander during a click."""


class Gesture:
    def __init__(self, editor: Editor, start: QPointF) -> None:
        self.editor, self.document, self.start = editor, editor.document, start
        self.dragged = False

    def follow(self, at: QPointF) -> None:
        self.dragged = self.dragged or (at - self.start).manhattanLength() >= SLOP
        if self.dragged:
            self.move(at)

    def move(self, at: QPointF) -> None:
        """Called only once the mouse has left the spot."""

    def finish(self, at: QPointF) -> None:
        """The button was released."""

    def cancel(self) -> None:
        """Put everything back."""


class Pan(Gesture):
    def __init__(self, editor: Editor, start: QPointF, across: bool, up: bool) -> None:
        super().__init__(editor, start)
        self._frame, self._view, self._across, self._up = editor.frame, editor.document.view, across, up

    def move(self, at: QPointF) -> None:
        step = at - self.start
        self.editor.look_at(
            self._frame.x.panned(step.x()) if self._across else None,
            self._frame.y.panned(step.y()) if self._up else None,
        )

    def cancel(self) -> None:
        self.document.set_view(x_range=self._view.x_range, y_range=self._view.y_range)


class DragTerm(Gesture):
    """Moves a knot, a centre or a width, which may have been placed by the same press."""

    def __init__(self, editor: Editor, start: QPointF, handle: Handle, label: str, x: float) -> None:
        super().__init__(editor, start)
        self._handle, self._label, self._offset = handle, label, x - start.x()
        self._work = self.document.work

    @property
    def _interrupted(self) -> bool:
        """An undo or another edit came in mid-drag, so the handle may be gone."""
        return self.document.work != self._work

    def move(self, at: QPointF) -> None:
        if self._interrupted:
            return
        across = self.editor.frame.x
        model = self.editor.with_moved(self._handle, min(max(at.x(), across.start), across.end) + self._offset)
        if model != self.document.model:
            self.document.drag_to(model)
            self._work = self.document.work

    def finish(self, at: QPointF) -> None:
        self.document.end_drag(self._label)

    def cancel(self) -> None:
        self.document.end_drag(keep=False)


class DragPin(Gesture):
    def __init__(self, editor: Editor, start: QPointF, index: int) -> None:
        """An index past the last pin places a new one."""
        super().__init__(editor, start)
        self._index, self._before, self._merge = index, self.document.options.through, object()
        self._label = "Move pin" if index < len(self._before) else "Add pin"
        if index == len(self._before):
            self.move(start)

    def move(self, at: QPointF) -> None:
        self.editor.set_pin(self._index, *self.editor.pin_at(at), self._label, self._merge)

    def cancel(self) -> None:
        self.document.set_options(self._label, self._merge, through=self._before)


class Sweep(Gesture):
    """Draws a box from `corner` to the mouse, and hands it over on release."""

    def __init__(
        self,
        editor: Editor,
        start: QPointF,
        pane: Pane,
        swept: Callable[[QRectF], None],
        clicked: Callable[[QPointF], None] | None = None,
        full_height: bool = False,
        corner: QPointF | None = None,
    ) -> None:
        super().__init__(editor, start)
        self._pane, self._swept, self._clicked, self._full_height = pane, swept, clicked, full_height
        self._corner = start if corner is None else corner

    def _box(self, at: QPointF) -> QRectF:
        box, whole = QRectF(self._corner, at).normalized(), self._pane.boundingRect()
        if self._full_height:
            box.setTop(whole.top())
            box.setBottom(whole.bottom())
        return box.intersected(whole)

    def move(self, at: QPointF) -> None:
        self._pane.set_box(self._box(at))

    def finish(self, at: QPointF) -> None:
        self.cancel()
        if self.dragged and not self._box(at).isEmpty():
            self._swept(self._box(at))
        elif self._clicked is not None:
            self._clicked(self.start)

    def cancel(self) -> None:
        self._pane.set_box(None)


class DragEdge(Sweep):
    """Moves one end of the fit range."""

    def __init__(self, editor: Editor, start: QPointF, edge: Handle) -> None:
        other = next(each for each in editor.presenter.handles if each.kind == "edge" and each != edge)
        across = editor.frame.x
        corner = QPointF(float(across.pixels(min(max(other.x, across.low), across.high))), 0)
        super().__init__(editor, start, editor.presenter.plot.main, lambda box: None, full_height=True, corner=corner)
        self._edge = edge

    def finish(self, at: QPointF) -> None:
        self.cancel()
        if self.dragged:
            self.editor.move_edge(self._edge, at.x())
