"""An axis for numbers, logarithms or dates."""

from html import escape
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QFontMetrics

from curvefit_gui.gui.canvas.scale import Scale, Span
from curvefit_gui.gui.theme import theme

EPOCH = np.datetime64(0, "s")
SECOND = np.timedelta64(1, "s")
DAY = 86400
DATES = (-3e10, 2e11)
"""Seconds from 1970 between which a moment can be written as a date."""


class Axis(pg.DateAxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, utcOffset=0)
        self._shown: tuple[object, ...] = ()
        self._scale = Scale()
        self._epoch: float | None = None
        self.fontMetrics = QFontMetrics(self.font())
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=1, maxTextLevel=1, tickLength=4, tickAlpha=255, hideOverlappingLabels=False)

    def show_scale(self, scale: Scale, title: str = "", origin: np.datetime64 | None = None) -> None:
        """With an `origin`, the scale counts seconds from it and the ticks are dates."""
        wanted = (scale, title, origin, theme.colours)
        if wanted == self._shown:
            return
        epoch = None if origin is None or scale.log else float((origin - EPOCH) / SECOND)
        dated = epoch is not None and DATES[0] < epoch + scale.low and epoch + scale.high < DATES[1]
        self._scale, self._epoch = scale, epoch if dated and scale.high - scale.low > 0.005 else None
        if self._epoch is not None:
            title += f", {_period(self._epoch + scale.low, self._epoch + scale.high)}"
        elif origin is not None:
            title += f", seconds from {written_moment(origin, 0, 1)}"
        if wanted[3:] != self._shown[3:]:
            self.setPen(pg.mkPen(None))
            self.setTickPen(QColor(theme.colours.border))
            self.setTextPen(QColor(theme.colours.muted))
        if wanted[3:] != self._shown[3:] or escape(title) != self.labelText:
            self.setLabel(escape(title), color=theme.colours.text)
        self._shown = wanted
        self.setRange(*self._placed(np.array(scale.span)).tolist())

    def _placed(self, values: Any) -> Any:
        return np.log10(values) if self._scale.log else values + (self._epoch or 0.0)

    def grid_pixels(self) -> list[float]:
        (low, high), scale = self.range, self._scale
        levels = self.tickValues(low, high, scale.length)
        return [scale.start + (at - low) / (high - low) * (scale.end - scale.start) for _, ats in levels for at in ats]

    def widest_label(self) -> int:
        levels = self.tickValues(self.range[0], self.range[1], self._scale.length)
        texts = [text for spacing, values in levels for text in self.tickStrings(values, 1, spacing)]
        return max(map(self.fontMetrics.horizontalAdvance, texts), default=0)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        if self._epoch is not None:
            return list(super().tickValues(minVal, maxVal, 0.75 * size))[:2]
        scale = self._scale
        room = max(size / (90 if self.orientation == "bottom" else 42), 2.2)
        if scale.log and maxVal - minVal >= 1:
            stride = ceil((maxVal - minVal) / (1.5 * room))
            multiples = (1, 2, 5) if 3 * (maxVal - minVal) <= 1.5 * room else (1,)
            decades = [each for each in range(floor(minVal), ceil(maxVal) + 1) if each % stride == 0]
            places = [decade + log10(multiple) for decade in decades for multiple in multiples]
            return [(0.0, [place for place in places if minVal <= place <= maxVal])]
        step, ticks = _round_ticks(scale.span, room, self.fontMetrics.height() / max(size, 1))
        return [(step, self._placed(np.array(ticks)).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._epoch is not None and DAY <= spacing < 28 * DAY:
            days = [(EPOCH + round(value) * SECOND).item() for value in values]
            return [f"{day.day} {day:%b}" for day in days]
        if self._epoch is not None:
            return list(super().tickStrings(values, scale, spacing))
        numbers = [10.0**value for value in values] if self._scale.log else values
        return [written_number(number, spacing or number) for number in numbers]


def _round_ticks(span: Span, room: float, label_share: float) -> tuple[float, list[float]]:
    """A step of 1, 2 or 5 and about `room` ticks, whose labels each take `label_share` of the axis."""
    low, high = span

    def ticks(step: float) -> list[float]:
        return [count * step for count in range(ceil(low / step), floor(high / step) + 1)]

    rough, least_gap = (high - low) / room, (high - low) * label_share
    power = 10.0 ** floor(log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= 0.75 * rough)
    while len(ticks(step)) < 2:
        step /= 2.5 if f"{step:e}".startswith("5") else 2
    wider = step
    while wider < least_gap:
        wider *= 2.5 if f"{wider:e}".startswith("2") else 2
    if len(ticks(wider)) >= 2:
        return wider, ticks(wider)
    # A lone 0 would give a low strip no scale.
    first, *_, last = ticks(step)
    return step, [first, last] if last - first >= least_gap else [max(last, first, key=abs)]


def _period(start: float, end: float) -> str:
    """What the ticks leave out: the day when they are hours, and the year when they are days."""
    first, last = ((EPOCH + round(moment) * SECOND).item() for moment in (start, end))
    if first.date() == last.date():
        return f"on {first.day} {first:%b %Y}"
    return f"in {first.year}" if first.year == last.year else f"{first.year} to {last.year}"


def written_number(value: float, step: float) -> str:
    """Down to the digit that `step` changes."""
    last = floor(log10(step) + 1e-9)
    if abs(value) < 10.0**last / 2:
        return "0"
    if -6 < last < 5 or (last < 0 and abs(value) > 1e-3):
        return f"{value:.{max(-last, 0)}f}".replace("-", "−")
    mantissa, exponent = f"{value:.{max(floor(log10(abs(value)) + 1e-9) - last, 0)}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def written_moment(origin: np.datetime64, seconds: float, step: float) -> str:
    since_epoch = float((origin - EPOCH) / SECOND) + seconds
    if not DATES[0] < since_epoch < DATES[1]:
        return f"{written_number(seconds, step)} s"
    moment = np.datetime64(round(since_epoch * 1000), "ms")
    return str(np.datetime_as_string(moment, "m" if step >= 60 else "s" if step >= 1 else "ms")).replace("T", " ")
