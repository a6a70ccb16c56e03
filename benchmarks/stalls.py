"""How long each action takes in the whole window at ten million rows, and the longest that it stalls. `[ROWS]`"""

import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks.timing import duration, header, row
from benchmarks.windows import longest_stall, main_window
from curvefit_gui.data.preparation import DerivedColumn
from curvefit_gui.export import export
from curvefit_gui.model import parse_formula


def actions(window, folder):
    document, canvas, tabs = window.document, window.bench.canvas, window.bench.results

    def model(formula):
        return lambda: document.set_model(parse_formula(formula), "Model")

    def options(**changes):
        return lambda: document.set_options("Options", **changes)

    def preparation(**changes):
        return lambda: document.set_preparation(replace(document.preparation, **changes), "Prepare")

    def exported(name, kind=None):
        return lambda: document.jobs.start("export", partial(export, document.current_fit, folder / name, kind), str)

    def tab(title):
        return lambda: tabs.setCurrentIndex(
            next(at for at in range(tabs.count()) if tabs.tabText(at).startswith(title))
        )

    def exclude_a_box():
        next(action for action in canvas.tool_actions if "Exclude" in action.text()).trigger()
        corner = canvas.position_of(0.52, 0.1)
        QTest.mousePress(canvas.surface, Qt.MouseButton.LeftButton, pos=corner)
        QTest.mouseMove(canvas.surface, corner + QPoint(40, 40))
        QTest.mouseRelease(canvas.surface, Qt.MouseButton.LeftButton, pos=corner + QPoint(40, 40))

    zoom = [partial(QTest.keyClick, canvas.plot, Qt.Key.Key_Plus)] * 25
    return [
        ("open a CSV", partial(document.open_file, folder / "log.csv")),
        ("fit a spline", model("y ~ spline(x, n=12)")),
        ("zoom in 25 steps", *zoom),
        ("show all again", canvas.reset_action.trigger),
        ("bootstrap ensemble", options(intervals="bootstrap"), lambda: document.set_view(ensemble=True)),
        ("exclude a box", options(intervals="auto"), exclude_a_box),
        ("undo", document.undo_stack.undo),
        ("moving RMS column", preparation(derived=(DerivedColumn("level", "moving_rms(y, 200)"),))),
        ("first look at the Residuals tab", tab("Residuals")),
        ("knot sweep", tab("Sweep")),
        ("back to the coefficients", tab("Coefficients")),
        ("robust fit", options(robust="huber")),
        ("equation search", options(robust=None), model("y = a*sin(w*x)*exp(-x/tau)")),
        ("export a figure", exported("figure.pdf")),
        ("export a report", exported("report.html")),
        ("export every row", exported("rows.csv", "rows")),
        ("save the project", partial(window.bench.saving.save_to, folder / "work.curvefit")),
        ("open the project", partial(window.opening.open_path, folder / "work.curvefit")),
    ]


if __name__ == "__main__":
    rows = int(float(sys.argv[1])) if sys.argv[1:] else 10**7
    with main_window() as (window, scratch):
        random = np.random.default_rng(0)
        x = random.uniform(0, 1, rows)
        frame = pl.DataFrame({"x": x, "y": np.sin(14 * x) / np.exp(2 * x) + random.normal(0, 0.1, rows)})
        frame.write_csv(scratch / "log.csv", float_precision=7)
        del x, frame
        window.start_with(None, None)
        longest_stall(window.document)
        header(f"Action at {rows:,} rows", "Until all is drawn", "Longest stall")
        for name, *steps in actions(window, scratch):
            start = time.perf_counter()
            stall = longest_stall(window.document, *steps)
            assert window.document.current_fit is not None, window.document.error
            row(name, duration(time.perf_counter() - start), duration(stall))
