"""A step of a drag in the whole window, from the mouse event to the paint, and the longest stall. Simulated data."""

import sys
from statistics import median

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.interpolate import make_lsq_spline

from benchmarks.timing import duration, header, row, seconds
from benchmarks.windows import longest_stall, main_window
from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Column, Table
from curvefit_gui.gui.canvas import Canvas
from curvefit_gui.gui.main_window import MainWindow
from curvefit_gui.model import parse_formula
from curvefit_gui.project import editing

SIZE = (846, 470)
KNOTS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85]
STEPS = 60


def readings(rows: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, rows)
    return x, np.sin(14 * x) / np.exp(2 * x) + 0.1 * random.normal(size=rows)


def drag_frames(canvas: Canvas) -> list[float]:
    start = canvas.position_of(KNOTS[3])

    def step(pixels: int) -> None:
        QTest.mouseMove(canvas.surface, start + QPoint(pixels, 0))
        # The first pass schedules the paint, and the second does it.
        QApplication.processEvents()
        QApplication.processEvents()

    QTest.mousePress(canvas.surface, Qt.MouseButton.LeftButton, pos=start)
    frames = [seconds(lambda pixels=pixels: step(pixels)) for pixels in range(4, 4 + STEPS)]
    assert canvas.presenter.feed.is_live
    QTest.mouseRelease(canvas.surface, Qt.MouseButton.LeftButton, pos=start + QPoint(STEPS, 0))
    longest_stall(canvas.document)
    canvas.document.undo_stack.undo()
    longest_stall(canvas.document)
    return frames


def measure(window: MainWindow, rows: int) -> tuple[float, float, float, float, float]:
    """(Median frame, slowest frame, median frame with the ensemble too, stall in loading, stall in zooming.)"""
    x, y = readings(rows)
    table, model = Table((Column("x", x), Column("y", y))), parse_formula(f"y ~ spline(x, knots={KNOTS})")
    document, canvas = window.document, window.bench.canvas
    document.set_view(contributions=False, ensemble=False)
    loading = longest_stall(
        document, lambda: document.open_workspace(lambda: editing.with_model(editing.begin(table), model), "simulated")
    )
    longest_stall(document, lambda: document.set_view(contributions=True))
    frames = drag_frames(canvas)
    longest_stall(document, lambda: document.set_view(ensemble=True))
    with_ensemble = median(drag_frames(canvas))
    zooming = longest_stall(document, *[lambda: QTest.keyClick(canvas.plot, Qt.Key.Key_Plus)] * 25)
    return median(frames), max(frames), with_ensemble, loading, zooming


def plain_frame(rows: int) -> float:
    """A scipy refit of rows that are already sorted, drawn over a plain pyqtgraph scatter. No band, no residuals."""
    x, y = readings(rows)
    order = np.argsort(x)
    x, y, grid = x[order], y[order], np.linspace(0, 1, SIZE[0])
    plot = pg.PlotWidget()
    plot.resize(*SIZE)
    plot.addItem(pg.ScatterPlotItem(x, y, pen=None, size=3))
    curve = plot.plot(grid, grid)
    plot.show()

    def step(shift: float) -> None:
        knots = np.r_[[x[0]] * 4, np.array(KNOTS) + shift, [x[-1]] * 4]
        curve.setData(grid, make_lsq_spline(x, y, knots, method="norm-eq")(grid))
        QApplication.processEvents()
        QApplication.processEvents()

    frames = [seconds(lambda shift=shift: step(shift)) for shift in np.linspace(0, 0.02, 6)]
    plot.close()
    return median(frames[1:])


def report(window: MainWindow, sizes: list[int]) -> None:
    # Once, unreported: libraries load on first use.
    measure(window, sizes[0])
    header("Rows", "Drag frame", "Slowest", "Against the first row", "With ensemble", "Stall, load", "Stall, zoom")
    frames = {}
    for rows in sizes:
        frames[rows], slowest, *others = measure(window, rows)
        ratio = f"{frames[rows] / frames[sizes[0]]:.2f}x"
        row(f"{rows:,}", duration(frames[rows]), duration(slowest), ratio, *map(duration, others))
    if 10**6 in frames:
        plain = plain_frame(10**6)
        header("Rows", "Drag frame", "scipy and a pyqtgraph scatter", "Ratio")
        row("1,000,000", duration(frames[10**6]), duration(plain), f"{plain / frames[10**6]:.0f}x")


if __name__ == "__main__":
    with main_window() as (window, _):
        report(window, [int(float(size)) for size in sys.argv[1:]] or [10**3, 10**6, 10**7])
