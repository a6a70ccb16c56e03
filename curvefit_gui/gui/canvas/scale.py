"""Between data values and the plot's pixels."""

from dataclasses import dataclass
from math import floor, isfinite, log10
from typing import Any

import numpy as np

Span = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    low: float = 0.0
    high: float = 1.0
    log: bool = False
    start: float = 0.0
    end: float = 1.0
    """The pixels at which `low` and `high` lie."""

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def span(self) -> Span:
        return self.low, self.high

    def pixels(self, values: Any) -> Any:
        """Not finite for values that a log axis cannot show."""
        with np.errstate(all="ignore"):
            low, high = (log10(self.low), log10(self.high)) if self.log else self.span
            return ((np.log10(values) if self.log else values) - low) * (
                (self.end - self.start) / (high - low)
            ) + self.start

    def values(self, pixels: Any) -> Any:
        share = (pixels - self.start) / (self.end - self.start)
        if not self.log:
            return self.low + share * (self.high - self.low)
        with np.errstate(over="ignore"):
            return np.power(10.0, log10(self.low) + share * (log10(self.high) - log10(self.low)))

    def between(self, first: float, second: float) -> Span:
        """The values at two pixels, ascending."""
        one, other = float(self.values(first)), float(self.values(second))
        return min(one, other), max(one, other)

    def panned(self, pixels: float) -> Span:
        return self.between(self.start - pixels, self.end - pixels)

    def zoomed(self, factor: float, about: float) -> Span:
        return self.between(about + (self.start - about) / factor, about + (self.end - about) / factor)

    def readable(self, pixel: float, reach: float = 0.5) -> float:
        """The shortest number that lies within `reach` of the pixel."""
        return roundest(*self.between(pixel - reach, pixel + reach))


@dataclass(frozen=True)
class Frame:
    x: Scale = Scale()
    y: Scale = Scale()


def roundest(one: float, other: float) -> float:
    """The number between the two that has the fewest digits."""
    low, high = sorted((float(one), float(other)))
    if low <= 0 <= high:
        return 0.0
    middle = (low + high) / 2
    if not isfinite(middle):
        return middle
    first = -floor(log10(abs(middle)))
    return next((each for at in range(first, first + 17) if low <= (each := round(middle, at)) <= high), middle)


def is_showable(span: Span, log: bool) -> bool:
    """Whether floating point can still tell the span's pixels apart."""
    low, high = span
    size = max(abs(low), abs(high))
    return size < 1e200 and high - low > max(1e-13 * size, 1e-200) and (low > 1e-200 or not log)


def padded(span: Span | None, log: bool, share: float) -> Span:
    """With a share of its length added at each end. A single value, or none, still gives a span that can be shown."""
    if span is None:
        return (1.0, 10.0) if log else (0.0, 1.0)
    low, high = (min(max(end, 1e-150 if log else -1e150), 1e150) for end in span)
    if not is_showable((low, high), log):
        margin = abs(low) / 10 if abs(low) > 1e-190 else 1.0
        low, high = low - margin, high + margin
    return Scale(low, high, log).between(-share, 1 + share)


def joined(*spans: Span | None) -> Span | None:
    present = [span for span in spans if span is not None]
    return (min(low for low, _ in present), max(high for _, high in present)) if present else None


def extent(values: Any, log: bool = False) -> Span | None:
    """Of the values that the axis can show."""
    values = np.asarray(values, float)
    if not values.size:
        return None
    low, high = float(values.min()), float(values.max())
    if not (isfinite(low) and isfinite(high) and (low > 0 or not log)):
        return extent(values[np.isfinite(values) & ((values > 0) | (not log))])
    return low, high
