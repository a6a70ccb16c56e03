"""What the exported figures share: their style, text that stays text, and points in any number."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.data.wording import printable

INK, CURVE, TEST, FAINT, ALARM = "#30373f", "#d1401f", "#009e73", "#aeb4bc", "#b3261e"
MILLIMETRES_PER_INCH = 25.4
VECTOR_POINTS = 5_000
"""More points than this are drawn as an image, which keeps the file small."""
MARKED_POINTS = 30_000
"""Of more points than this, the image shows the density."""
DENSITY_CELLS_PER_INCH = 110
_CHUNK = 262_144
_EAST_ASIAN_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Arial Unicode MS",
    "Droid Sans Fallback",
)
_NO_GLYPH = "□"
_STYLE = {
    "font.size": 8.5,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-4, 6),
    "date.converter": "concise",
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "xtick.major.width": 0.7,
    "ytick.major.width": 0.7,
    "pdf.fonttype": 42,
    "svg.hashsalt": "curvefit",
}
_settings_lock = threading.Lock()


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _EAST_ASIAN_FONTS if name in installed)]


@contextmanager
def paper_figure(width: float, height: float) -> Iterator[Figure]:
    """A figure of that size in millimetres, to draw and save within the block. matplotlib's settings are global."""
    with _settings_lock, style.context(["default", _STYLE | {"font.family": _fonts()}]):
        yield Figure(figsize=(width / MILLIMETRES_PER_INCH, height / MILLIMETRES_PER_INCH), layout="constrained")


def _drawable(text: str, longest: int = 70) -> str:
    """matplotlib would warn about each character that no font has, every time it measured the text."""
    shown = "".join(character if _has_glyph(character) else _NO_GLYPH for character in printable(text))
    return shown if len(shown) <= longest else shown[: longest - 1] + "…"


def _has_glyph(character: str) -> bool:
    paths = (font_manager.findfont(font_manager.FontProperties(family=name)) for name in _fonts())
    return any(font_manager.get_font(path).get_char_index(ord(character)) for path in paths)


def font_remark(figure: Figure) -> str | None:
    if not any(_NO_GLYPH in text.get_text() for text in figure.findobj(Text)):
        return None
    return (
        f"Some characters are drawn as {_NO_GLYPH}, because the figure's fonts lack them. Use other labels, "
        f"or for Chinese, Japanese and Korean install the font {_EAST_ASIAN_FONTS[0]}."
    )


def label_axes(axes: Axes, x: str | None = None, y: str | None = None) -> None:
    axes.set_xlabel(_drawable(x or ""), parse_math=False)
    axes.set_ylabel(_drawable(y or ""), parse_math=False)


def add_legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Above the plot, where it can cover no data, in as many columns as fit."""
    labels = [_drawable(label, 48) for _, label in entries]
    for columns in range(min(len(labels), 5), 0, -1):
        legend = figure.legend(
            [handle for handle, _ in entries], ["-"] * len(labels), loc="outside upper center", ncols=columns
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=label, parse_math=False)
        for line in legend.get_lines():
            line.set(markersize=4, alpha=max(line.get_alpha() or 1, 0.6), rasterized=False)
        if columns == 1 or legend.get_window_extent().width <= 0.96 * figure.bbox.width:
            return
        legend.remove()


@dataclass(frozen=True, eq=False)
class Cloud:
    x: Floats
    y: Floats
    colour: str = INK
    marker: str = "o"

    def reach(self, axes: Axes) -> None:
        """Let the axes' automatic limits take in these points."""
        logarithmic, ends = (axes.get_xscale() == "log", axes.get_yscale() == "log"), []
        for values, positive in zip((self.x, self.y), logarithmic, strict=True):
            shown = np.isfinite(values) & (values > 0 if positive else True)
            ends.append([values.min(initial=np.inf, where=shown), values.max(initial=-np.inf, where=shown)])
        axes.update_datalim(np.transpose(ends))

    def draw(self, axes: Axes, layer: float) -> Any:
        """Returns its handle for the legend. The axes' limits must be final."""
        few = len(self.x) <= MARKED_POINTS
        size = float(np.clip(11 / max(len(self.x), 1) ** 0.25, 1.4, 3.8)) if few else 2.5
        shown = slice(None if few else 0)
        (handle,) = axes.plot(
            self.x[shown],
            self.y[shown],
            self.marker,
            color=self.colour,
            alpha=0.85,
            markersize=size,
            markeredgewidth=0.6 if self.marker == "x" else 0,
            rasterized=few and len(self.x) > VECTOR_POINTS,
            zorder=layer,
        )
        if not few:
            self._draw_density(axes, layer)
        return handle

    def _draw_density(self, axes: Axes, layer: float) -> None:
        """Every point is counted, and a lone one stays visible."""
        inches = np.array([axes.bbox.width, axes.bbox.height]) / axes.figure.dpi
        columns, rows = np.maximum(inches * DENSITY_CELLS_PER_INCH, 2).astype(int)
        counts, to_axes = np.zeros(rows * columns), axes.transScale + axes.transLimits
        for start in range(0, len(self.x), _CHUNK):
            progress.report("Drawing the points", start / len(self.x))
            part = slice(start, start + _CHUNK)
            across, up = to_axes.transform(np.column_stack([self.x[part], self.y[part]])).T
            inside = (across >= 0) & (across < 1) & (up >= 0) & (up < 1)
            cells = (up[inside] * rows).astype(np.intp) * columns + (across[inside] * columns).astype(np.intp)
            counts += np.bincount(cells, minlength=len(counts))
        image = np.empty((rows, columns, 4))
        image[..., :3] = to_rgb(self.colour)
        shade = 0.4 + 0.6 * np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 4))
        image[..., 3] = np.where(counts > 0, shade, 0).reshape(rows, columns)
        axes.imshow(
            (255 * image).astype(np.uint8),
            extent=(0, 1, 0, 1),
            transform=axes.transAxes,
            origin="lower",
            aspect="auto",
            interpolation="none",
            zorder=layer,
        )
