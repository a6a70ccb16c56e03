"""The edits that can be made on the plot, whether by mouse, key or menu. Positions are the plot's pixels."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import count
from math import isfinite

from PySide6.QtCore import QPointF, QRectF

from curvefit_gui.data.preparation import FitRange, Preparation, restore_rows
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, spell
from curvefit_gui.fitting.trace import held_inputs
from curvefit_gui.gui.canvas import handles
from curvefit_gui.gui.canvas.cloud import Cloud, Scene
from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.pane import Pane
from curvefit_gui.gui.canvas.picking import Change, toggle_box, toggle_nearest
from curvefit_gui.gui.canvas.presenter import Presenter
from curvefit_gui.gui.canvas.scale import Frame, Span, is_showable, roundest
from curvefit_gui.model import Model, Rbf, Spline, positions

PIN_SNAP = 2.5
"""Pixels within which a pin goes to a round number, such as the origin."""


class Editor:
    """An edit that cannot be made raises `Error`."""

    def __init__(self, presenter: Presenter) -> None:
        self.presenter, self.document = presenter, presenter.document
        self._picks = count()

    @property
    def scene(self) -> Scene:
        assert self.presenter.scene is not None
        return self.presenter.scene

    @property
    def frame(self) -> Frame:
        return self.presenter.plot.main.frame

    # Knots and centres

    def _term(self, position: int | None) -> Spline | Rbf:
        assert position is not None
        return handles.spelled_out(self.document.placed_model.terms[position], self.scene.profile)

    def _model_with(self, position: int | None, term: Spline | Rbf | None) -> Model:
        assert position is not None
        return self.document.model.with_term(position, term)

    def _pixel(self, x: float) -> Span:
        return self.frame.x.between(x - 0.5, x + 0.5)

    def _inside_data(self, x: float) -> float:
        """The nearest pixel at which a knot has data on both sides."""
        low, high = (float(self.frame.x.pixels(end)) for end in self.scene.fitted_extent or self.frame.x.span)
        return min(max(x, low + 1 if isfinite(low) else x), high - 1)

    def _receiver(self, kind: type[Spline] | type[Rbf]) -> int | None:
        selected = self.presenter.selected
        return handles.receiving_term(
            self.document.model, kind, self.scene.subject.x, selected.term if selected else None
        )

    def _position(self, term: Spline | Rbf, x: float) -> float:
        position = handles.position_in(term, self._pixel(x))
        if not isfinite(position):
            raise Error(f"{spell(term.argument)} is undefined there.")
        return position

    def with_knot(self, x: float) -> tuple[Model, Handle]:
        if abs(self._inside_data(x) - x) > 2:
            raise Error("A knot needs data on both sides. Click within the fitted points.")
        at = self._receiver(Spline)
        at, term = (
            handles.first_spline(self.document.model, self.scene.subject.x) if at is None else (at, self._term(at))
        )
        assert isinstance(term, Spline)
        term, index = handles.with_knot(term, self._position(term, self._inside_data(x)))
        return self._model_with(at, term), Handle("knot", index, at)

    def with_centre(self, x: float) -> tuple[Model, Handle]:
        at, profile, model = self._receiver(Rbf), self.scene.profile, self.document.model
        if at is None:
            centre, at, index = self.frame.x.readable(x), len(model.terms), 0
            term = Rbf(Name(self.scene.subject.x), (centre,), (handles.peak_width(profile.x, profile.y, centre),))
        else:
            others = self._term(at)
            assert isinstance(others, Rbf)
            centre = self._position(others, x)
            width = handles.peak_width(handles.to_argument(others, profile.x), profile.y, centre, others)
            term, index = handles.with_centre(others, centre, width)
        return self._model_with(at, term), Handle("centre", index, at)

    def with_moved(self, handle: Handle, x: float) -> Model:
        pixel = self._pixel(self._inside_data(x) if handle.kind == "knot" else x)
        return self._model_with(handle.term, handles.moved(self._term(handle.term), handle, pixel))

    def scale_width(self, handle: Handle, factor: float) -> None:
        term = self._term(handle.term)
        assert isinstance(term, Rbf)
        width = term.widths[handle.index] * factor
        changed = positions.with_width(term, handle.index, roundest(0.99 * width, 1.01 * width))
        self.document.set_model(self._model_with(handle.term, changed), "Change width", ("width", handle.owner))

    def toggle_lock(self, handle: Handle) -> None:
        term = handles.with_lock_toggled(self._term(handle.term), handle)
        label = f"{'Unlock' if handle.locked else 'Lock'} {handle.kind}"
        self.document.set_model(self._model_with(handle.term, term), label)

    def remove(self, handle: Handle) -> None:
        handle, through = handle.owner, self.document.options.through
        self.presenter.highlight(None, None)
        if handle.kind == "edge":
            self.clear_range()
        elif handle.kind == "pin":
            self.document.set_options("Remove pin", through=(*through[: handle.index], *through[handle.index + 1 :]))
        else:
            term = positions.without(self._term(handle.term), [handle.index])
            self.document.set_model(self._model_with(handle.term, term), f"Remove {handle.kind}")

    def nudge(self, handle: Handle, right: float, down: float) -> None:
        """By pixels. A run of nudges is one undo step."""
        x, merge = float(self.frame.x.pixels(handle.x)) + right, ("nudge", handle)
        if handle.kind == "pin":
            moved_x = self.frame.x.readable(x, 0.4) if right else handle.x
            moved_y = self.frame.y.readable(float(self.frame.y.pixels(handle.y)) + down, 0.4) if down else handle.y
            self.set_pin(handle.index, moved_x, moved_y, "Move pin", merge)
        elif handle.kind == "edge" and right:
            self.move_edge(handle, x, merge)
        elif right:
            self.document.set_model(self.with_moved(handle, x), f"Move {handle.kind}", merge)
        elif handle.kind in ("centre", "width"):
            self.scale_width(handle, 1.05**-down)

    # Pins

    def pin_at(self, at: QPointF) -> tuple[float, float]:
        return self.frame.x.readable(at.x(), PIN_SNAP), self.frame.y.readable(at.y(), PIN_SNAP)

    def set_pin(self, index: int, x: float, y: float, label: str, merge: Hashable | None) -> None:
        """An index past the end adds one."""
        subject, through = self.scene.subject, self.document.options.through
        inputs = self.document.model.bind(subject.table.names).inputs
        at = (held_inputs(subject.fit) if subject.fit and len(inputs) > 1 else {}) | {subject.x: x}
        if subject.x not in inputs or not set(inputs) <= set(at):
            raise Error(f'A pin needs a fitted curve along "{subject.x}". Add a term first.')
        point = (*(at[name] for name in inputs), y)
        self.document.set_options(label, merge, through=(*through[:index], point, *through[index + 1 :]))

    # Rows

    def set_range(self, one: float, other: float, merge: Hashable | None = None) -> None:
        """In the input's units."""
        span = FitRange(self.scene.subject.x, min(one, other), max(one, other))
        self.document.set_preparation(replace(self.document.preparation, fit_range=span), "Set the fit range", merge)

    def move_edge(self, handle: Handle, x: float, merge: Hashable | None = None) -> None:
        if (span := self.document.preparation.fit_range) is not None:
            self.set_range(self.frame.x.readable(x), span.low if handle.index else span.high, merge)

    def clear_range(self) -> None:
        self.document.set_preparation(replace(self.document.preparation, fit_range=None), "Clear the fit range")

    def restore_all(self) -> None:
        self.document.set_preparation(restore_rows(self.document.preparation), "Restore all points")

    def _cloud(self, pane: Pane) -> Cloud:
        plot = self.presenter.plot
        return self.scene.data if pane is plot.main else self.scene.residuals if pane is plot.residuals else ()

    def toggle_point(self, pane: Pane, at: QPointF) -> None:
        self._pick(partial(toggle_nearest, self._cloud(pane), pane.frame, at.x(), at.y()))

    def toggle_points(self, pane: Pane, box: QRectF, restore: bool) -> None:
        x, y = pane.frame.x.between(box.left(), box.right()), pane.frame.y.between(box.top(), box.bottom())
        self._pick(partial(toggle_box, self._cloud(pane), x, y, restore))

    def _pick(self, choose: Callable[[Preparation, int], Change]) -> None:
        document = self.document
        table, before = document.workspace.table, document.preparation

        def apply(change: Change) -> None:
            if document.workspace.table is not table:
                return
            if document.preparation != before:
                self._pick(choose)
            else:
                document.set_preparation(*change)

        # Each has a kind of its own, so that a quick second click does not cancel the first.
        document.jobs.start(f"canvas pick {next(self._picks)}", partial(choose, before, len(table)), apply)

    # The view

    def look_at(self, x: Span | None = None, y: Span | None = None) -> None:
        """None leaves an axis as it is, and so does a span too narrow or too wide to draw."""
        wanted = (("x_range", x, self.frame.x), ("y_range", y, self.frame.y))
        self.document.set_view(**{name: span for name, span, scale in wanted if span and is_showable(span, scale.log)})
