"""Painting the data: as dots with error bars, or as a density image."""

from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from curvefit_gui.arrays import Floats
from curvefit_gui.gui.canvas.cloud import KINDS, Series
from curvefit_gui.gui.canvas.figures import frame_rect, tinted
from curvefit_gui.gui.canvas.marks import SHADES, Density, Marks
from curvefit_gui.gui.canvas.scale import Frame
from curvefit_gui.gui.canvas.strokes import paint_segments
from curvefit_gui.gui.theme import Colours, theme

MOST_ERROR_BARS = 1500
"""More would only paint the background over."""

Rise = tuple[Floats, Floats]
"""Values of x, and how much higher the points there are to be drawn."""


def kind_colour(kind: str, colours: Colours) -> str:
    own = (colours.excluded, colours.points, colours.test_points, colours.warning, colours.curve)
    return own[KINDS.index(kind)]


@np.errstate(all="ignore")
def paint_marks(painter: QPainter, frame: Frame, marks: Marks, rise: Rise | None, size: float) -> None:
    if isinstance(marks, Density):
        _paint_density(painter, frame, marks, rise)
        return
    placed = []
    for series in marks:
        y = series.y if rise is None else series.y + np.interp(series.x, *rise)
        across, down = frame.x.pixels(series.x), frame.y.pixels(y)
        area = frame_rect(frame).adjusted(-4, -4, 4, 4)
        inside = (across > area.left()) & (across < area.right()) & (down > area.top()) & (down < area.bottom())
        sigma = None if series.sigma is None else series.sigma[inside]
        placed.append((Series(series.kind, series.x[inside], y[inside], sigma=sigma), across[inside], down[inside]))
    count = sum(len(series) for series, _, _ in placed)
    diameter = size * (6.5 if count <= 60 else 5.5 if count <= 400 else 4.2 if count <= 2000 else 3.4)
    for series, across, down in placed:
        if series.sigma is not None and 0 < len(series) <= MOST_ERROR_BARS:
            _paint_error_bars(painter, frame, series, across)
        paint_dots(painter, series.kind, across, down, diameter)


def paint_dots(painter: QPainter, kind: str, x: Floats, y: Floats, diameter: float) -> None:
    """At pixels."""
    if not len(x):
        return
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(kind, diameter, ratio, theme.colours)
    side = sprite.width()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(x))
    table = fragments.ndarray()
    table[:, 0], table[:, 1] = x, y
    table[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()


@lru_cache(maxsize=64)
def _sprite_image(kind: str, diameter: float, ratio: float, colours: Colours) -> QImage:
    side = int((diameter + 8 if kind == "down-weighted" else diameter + 2) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    colour, middle, radius = kind_colour(kind, colours), QPointF(side / 2, side / 2), diameter * ratio / 2
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if kind == "down-weighted":
            painter.setPen(QPen(QColor(colour), 1.3 * ratio))
            radius += 2.5 * ratio
        elif kind == "excluded":
            painter.setPen(QPen(tinted(colours.muted, 0.6), ratio))
            painter.setBrush(tinted(colour, 0.35))
            radius -= 0.3 * ratio
        else:
            painter.setBrush(tinted(colour, 0.72 if kind == "fitted" else 0.9))
            radius *= 0.7 if kind == "predicted" else 1
        painter.drawEllipse(middle, radius, radius)
    return image


def _sprite(kind: str, diameter: float, ratio: float, colours: Colours) -> QPixmap:
    # A pixmap must not outlive the application, so it is the image that is cached.
    return QPixmap.fromImage(_sprite_image(kind, diameter, ratio, colours))


def _paint_error_bars(painter: QPainter, frame: Frame, series: Series, across: Floats) -> None:
    assert series.sigma is not None
    ends = np.clip([series.y - series.sigma, series.y + series.sigma], frame.y.low, frame.y.high)
    bottom, top = frame.y.pixels(np.where(np.isnan(ends), series.y, ends))
    painter.setPen(QPen(tinted(kind_colour(series.kind, theme.colours), 0.5), 1))
    paint_segments(painter, across, bottom, across, top)


def _paint_density(painter: QPainter, frame: Frame, density: Density, rise: Rise | None) -> None:
    """An image made for another frame is stretched into place, until its successor arrives."""
    shades = density.shades if rise is None else density.raised(*rise)
    rows, columns = shades.shape
    image = QImage(shades.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(_colour_table(theme.colours))
    left, right = frame.x.pixels(np.array(density.frame.x.span)).tolist()
    bottom, top = frame.y.pixels(np.array(density.frame.y.span)).tolist()
    if 0 < right - left < 1e6 and 0 < bottom - top < 1e6:
        ready = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), ready)
        painter.restore()


@lru_cache(maxsize=2)
def _colour_table(colours: Colours) -> list[int]:
    opacities = np.linspace(0.4, 0.95, SHADES).tolist()
    return [0, *(tinted(kind_colour(kind, colours), opacity).rgba() for kind in KINDS for opacity in opacities)]
