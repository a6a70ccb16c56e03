"""Error against a setting, as a plot from which a model is picked."""

from math import isfinite, log10

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.choosing.sweep import KINDS, PENALTIES, Sweep
from curvefit_gui.gui.results.small_plot import SmallPlot
from curvefit_gui.gui.theme import theme

HEADROOM = 2.0
"""Errors past this many times the spread of the training errors run off the top, so as not to flatten the rest."""
LOG_RATIO = 20.0


def curve_colours() -> dict[str, str]:
    """By the field of `Score` that each curve shows."""
    colours = theme.colours
    return {"training": colours.muted, "validation": colours.accent, "test": colours.test_points}


class SweepPlot(SmallPlot):
    picked = Signal(int)
    pointed = Signal(int)
    """A candidate's position; −1 when the mouse leaves."""

    def __init__(self) -> None:
        super().__init__("Error against the setting", "Click to adopt a model, or step with the arrow keys.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._sweep: Sweep | None = None
        self._x: Floats = np.empty(0)
        self._current: int | None = None
        self._pointer = pg.InfiniteLine()

    def show_sweep(self, sweep: Sweep | None, current: int | None, error_label: str = "") -> None:
        """`current` is the candidate in use; None if the model in use is the one that was swept."""
        self._sweep, self._current = sweep, current
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if sweep else Qt.CursorShape.ArrowCursor)
        if sweep is None:
            self.begin()
            return
        self.begin(KINDS[sweep.setting.kind], error_label)
        colours, comparison = theme.colours, sweep.comparison
        self._x = x = np.array([self._across(each.value) for each in sweep.candidates])
        errors = {name: np.array([getattr(score, name) for score in comparison.scores]) for name in curve_colours()}
        low, high = _span(errors, sweep)
        logarithmic = low > 0 and high > LOG_RATIO * low

        def height(values: Floats) -> Floats:
            return np.log10(np.clip(values, low, 1e3 * high)) if logarithmic else np.minimum(values, 1e3 * high)

        def mark(at: float, error: float, colour: str, **style: object) -> None:
            self.dots(np.array([at]), height(np.array([min(error, high)])), colour, **style)

        for name, colour in curve_colours().items():
            if (known := np.isfinite(errors[name])).any():
                self.line(x, height(errors[name]), colour, 2 if name == "validation" else 1.2)
                self.dots(x[known], height(errors[name][known]), colour, size=7 if name == "validation" else 4)
        validation = errors["validation"]
        if comparison.best is not None and comparison.simplest is not None:
            ring = pg.mkPen(colours.accent, width=1.5)
            mark(x[comparison.best], validation[comparison.best], colours.accent, size=19, pen=ring, brush=None)
            mark(x[comparison.simplest], validation[comparison.simplest], colours.curve, size=17, symbol="star")
        if current is not None:
            self.plotItem.addItem(pg.InfiniteLine(x[current], pen=pg.mkPen(colours.text, style=Qt.PenStyle.DashLine)))
        elif sweep.start_value is not None and isfinite(sweep.start.validation):
            mark(self._across(sweep.start_value), sweep.start.validation, colours.text, size=11, symbol="d")
        self._pointer = pg.InfiniteLine(pen=pg.mkPen(colours.border, width=7))
        self._pointer.setZValue(-1)
        self._pointer.hide()
        self.plotItem.addItem(self._pointer, ignoreBounds=True)
        self._set_axes(sweep, height(np.array([low, high])), logarithmic)

    def _set_axes(self, sweep: Sweep, heights: Floats, logarithmic: bool) -> None:
        bottom, penalty = self.plotItem.getAxis("bottom"), sweep.setting.kind in PENALTIES
        self.plotItem.getAxis("left").setLogMode(logarithmic)
        bottom.setLogMode(penalty)
        bottom.setTicks(None if penalty else [[(value, f"{value:g}") for value in self._x]])
        start = [] if sweep.start_value is None else [self._across(sweep.start_value)]
        ends = np.array([*self._x, *start])
        self.area.setXRange(ends.min(), ends.max(), padding=0.04)
        self.area.setYRange(*heights, padding=0.12)

    def _across(self, value: float) -> float:
        assert self._sweep is not None
        return log10(value) if self._sweep.setting.kind in PENALTIES else value

    def position_of(self, candidate: int) -> QPointF:
        """In the viewport, halfway up."""
        middle = self.area.viewRect().center().y()
        return QPointF(self.mapFromScene(self.area.mapViewToScene(QPointF(self._x[candidate], middle))))

    def _nearest(self, event: QMouseEvent) -> int | None:
        point = self.mapToScene(event.position().toPoint())
        if self._sweep is None or not self.area.sceneBoundingRect().contains(point):
            return None
        return int(np.argmin(np.abs(self._x - self.area.mapSceneToView(point).x())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        nearest = self._nearest(event)
        self._pointer.setVisible(nearest is not None)
        if nearest is not None:
            self._pointer.setValue(self._x[nearest])
        self.pointed.emit(-1 if nearest is None else nearest)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer.hide()
        self.pointed.emit(-1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (nearest := self._nearest(event)) is not None:
            self.picked.emit(nearest)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {int(Qt.Key.Key_Left): -1, int(Qt.Key.Key_Right): 1}.get(event.key())
        if step is None or self._sweep is None:
            event.ignore()
            return
        if self._current is not None:
            position = self._current + step
        elif self._sweep.start_value is None:
            position = 0
        else:
            here = self._across(self._sweep.start_value)
            position = int(np.searchsorted(self._x, here, "right" if step > 0 else "left")) - (step < 0)
        self.picked.emit(min(max(position, 0), len(self._x) - 1))


def _span(errors: dict[str, Floats], sweep: Sweep) -> tuple[float, float]:
    every = np.concatenate([*errors.values(), [sweep.start.validation]])
    every = every[np.isfinite(every)]
    if not len(every):
        return 0.0, 1.0
    best = 0.0 if sweep.comparison.best is None else errors["validation"][sweep.comparison.best]
    ceiling = max(np.nanmax([*errors["training"], 0.0]), best)
    low = float(every.min()) or float(every[every > 0].min(initial=1.0)) * 0.1 * bool(every.any())
    return low, float(min(every.max(), low + HEADROOM * max(ceiling - low, 0.05 * low))) or 1.0
