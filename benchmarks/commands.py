"""Whole processes: `curvefit fit` from CSV to coefficients, and the window from start to first paint."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

from benchmarks.timing import duration, header, race, row

SCRIPT = """
import sys, numpy as np
x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
print(np.polyfit(x, y, 3)[::-1].tolist())
"""
# Each prints the clock at its window's first paint. Ours prints it again when every panel is built.
WATCHER = """
import os, time
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
def report(last):
    print(time.time(), flush=True)
    if last: os._exit(0)
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self.painted)
        return False
watcher = Watcher()
"""
BARE_WINDOW = """
import pyqtgraph as pg
application = pg.mkQApp()
plot = pg.PlotWidget()
watcher.painted = lambda: report(True)
plot.viewport().installEventFilter(watcher)
plot.show()
application.exec()
"""
OUR_WINDOW = """
from curvefit_gui.gui import app
run = QApplication.exec
def watch(application):
    (window,) = (each for each in application.topLevelWidgets() if hasattr(each, "assembled"))
    watcher.painted = lambda: report(False)
    window.installEventFilter(watcher)
    window.assembled.connect(lambda: report(True))
    return run()
QApplication.exec = watch
app.main([])
"""


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def fit_a_file(folder, rows):
    random, path = np.random.default_rng(2), folder / "log.csv"
    x = random.uniform(0, 10, rows)
    pl.DataFrame({"x": x, "y": 1 + x - 0.02 * x**3 + random.normal(size=rows)}).write_csv(path, float_precision=6)
    ours = partial(output, Path(sys.executable).with_name("curvefit"), "fit", path, "y ~ poly(x, 3)", "--json")
    script = partial(output, sys.executable, "-c", SCRIPT, path)
    assert np.allclose([each["value"] for each in json.loads(ours())["coefficients"]], json.loads(script()))
    steps = f"@0 < '{path}:1:2::' csv; F = Cubic(~0, ~0, ~0, ~0); fit; info F"
    fityk = [partial(output, "cfityk", "-q", "-I", "-n", "-c", steps)] if shutil.which("cfityk") else []
    own, *peers = race(ours, script, *fityk, rounds=3 if rows > 10**6 else 7)
    cells = [f"{duration(peer)} ({peer / own:.1f}x)" for peer in peers]
    row(f"{rows:,}", duration(own), *cells, *["not installed"] * (not fityk))


def moments(program, folder):
    settings = {"CURVEFIT_HOME": str(folder)} | ({} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"})
    start = time.time()
    printed = subprocess.run(
        [sys.executable, "-c", WATCHER + program], env=os.environ | settings, check=True, capture_output=True, text=True
    )
    return [float(line) - start for line in printed.stdout.split()]


def start_up(folder):
    turns = [[*moments(BARE_WINDOW, folder), *moments(OUR_WINDOW, folder)] for _ in range(8)]
    bare, *ours = (median(times) for times in zip(*turns[1:], strict=True))
    header("Bare pyqtgraph window", "CurveFit's first paint", "Every panel built")
    row(duration(bare), *(f"{duration(each)} ({each / bare:.2f} times as long)" for each in ours))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header("Rows of a CSV, cubic", "`curvefit fit`", "`loadtxt` and `polyfit` script", "`cfityk`")
        for size in map(int, sys.argv[1:] or (100, 10**6, 10**7)):
            fit_a_file(Path(scratch), size)
        start_up(Path(scratch))
