"""Each kind of fit and of file, small and large: through `cf.fit`, the command and the window. `[LARGE_ROWS]`

A fit's time includes its coefficients, statistics, notices and band. The window's runs from the edit to the last paint.
"""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import polars as pl
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat
from scipy.signal import lfilter

import curvefit_gui as cf
from benchmarks.timing import duration, header, race, row, seconds
from benchmarks.windows import longest_stall, main_window
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import parse_formula

SMALL_ROWS = 700
SHEET_ROWS = 100_000
FITS = [
    ("cubic", "y ~ poly(x, 3)", {}),
    ("correlated noise", "drifting ~ spline(x, n=8)", {}),
    ("known σ", "y ~ spline(x, n=8)", {"sigma": "s"}),
    ("bisquare", "y ~ spline(x, n=8)", {"robust": "bisquare"}),
    ("automatic smoothing, 40 knots", 'y ~ spline(x, n=40, smooth="auto")', {}),
    ("row bootstrap", "y ~ spline(x, n=8)", {"intervals": "bootstrap"}),
    ("six inputs, a spline on each", "y ~ " + " + ".join(f"spline({name}, n=3)" for name in "xabcde"), {}),
    ("500 knots", "y ~ spline(x, n=500)", {}),
    ("increasing", "y ~ spline(x, n=12)", {"shape": "increasing"}),
    ("equation, no start values", "y = top*(1 - exp(-x/tau)) + level", {}),
    ("three free knots", "y ~ spline(x, n=3, degree=1, free=True)", {}),
    ("free period", "cycling ~ x + fourier(x, free=True)", {}),
]


def log(rows):
    random = np.random.default_rng(7)
    columns = {name: random.uniform(0, 10, rows) for name in "xabcde"}
    x, noise = columns["x"], random.normal(0, 0.1, rows)
    rise = 2 + 3 * (1 - np.exp(-x / 2.5))
    drift = lfilter([0.2], [1, -0.98], noise)
    return columns | {
        "y": rise + noise,
        "drifting": rise + drift,
        "cycling": np.sin(9.1 * x) + noise,
        "s": 0.1 + x / 1000,
    }


def whole_fit(data, formula, options):
    fit = cf.fit(data, formula, **options)
    return fit.coefficients, fit.statistics, fit.notices, fit.band({name: data[name][:500] for name in data})


def command(path, formula, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    subprocess.run(
        [Path(sys.executable).with_name("curvefit"), "fit", path, formula, *flags], check=True, capture_output=True
    )


def in_window(document, action):
    start = time.perf_counter()
    stall = longest_stall(document, action)
    assert document.current_fit is not None, document.error
    return duration(time.perf_counter() - start), duration(stall)


def fits(document, folder, rows):
    small, large, path = log(SMALL_ROWS), log(rows), folder / "log.csv"
    pl.DataFrame(large).write_csv(path, float_precision=6)
    longest_stall(document, partial(document.open_file, path, formula="y ~ x"))
    header(
        "Fit",
        f"`cf.fit`, {SMALL_ROWS} rows",
        f"`cf.fit`, {rows:,} rows",
        "Command, with the CSV",
        "Window",
        "Its longest stall",
    )
    for name, formula, options in FITS:
        named = replace(document.work.named, model=parse_formula(formula), options=FitOptions(**options))
        times = [
            *race(partial(whole_fit, small, formula, options), rounds=3),
            seconds(partial(whole_fit, large, formula, options)),
        ]
        times.append(seconds(partial(command, path, formula, options)))
        row(name, *map(duration, times), *in_window(document, partial(document.set_named, named, name)))


def write_tdms(path, columns):
    with TdmsWriter(str(path)) as writer:
        writer.write_segment([ChannelObject("log", name, values) for name, values in columns.items()])


def write_hdf5(path, columns):
    with h5py.File(path, "w") as file:
        file.update(columns)


WRITERS = {
    "csv": lambda path, columns: pl.DataFrame(columns).write_csv(path),
    "parquet": lambda path, columns: pl.DataFrame(columns).write_parquet(path),
    "npz": lambda path, columns: np.savez(path, **columns),
    "mat": savemat,
    "h5": write_hdf5,
    "tdms": write_tdms,
    "xlsx": lambda path, columns: pl.DataFrame(columns).head(SHEET_ROWS).write_excel(path),
}


def files(document, folder, rows):
    columns = {name: values for name, values in log(rows).items() if name in ("x", "y")}
    header("File of two columns", "Rows", "`cf.read`", "Window, to the first fit", "Its longest stall")
    for suffix, write in WRITERS.items():
        path = folder / f"columns.{suffix}"
        write(path, columns)
        (reading,) = race(partial(cf.read, path), rounds=1)
        shown = in_window(document, partial(document.open_file, path, formula="y ~ poly(x, 3)"))
        row(suffix, f"{len(document.table):,}", duration(reading), *shown)


if __name__ == "__main__":
    large_rows = int(float(sys.argv[1])) if sys.argv[1:] else 10**6
    with main_window() as (window, scratch):
        files(window.document, scratch, large_rows)
        fits(window.document, scratch, large_rows)
