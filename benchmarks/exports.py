"""How long each export of a simulated spline fit takes, on a small table and on a large one."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import curvefit_gui as cf
from benchmarks.timing import duration, header, race, row
from curvefit_gui.export import FORMATS, export
from curvefit_gui.fitting.fit import Fit

SIZES = (100, 1_000_000)


def wave(rows: int) -> Fit:
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, rows)
    return cf.fit({"x": x, "y": np.sin(8 * x) + 0.1 * random.normal(size=rows)}, "y ~ spline(x, n=8)")


def main() -> None:
    fits = [wave(rows) for rows in SIZES]
    header("Export", *(f"{rows:,} rows" for rows in SIZES))
    with TemporaryDirectory() as folder:
        for each in FORMATS:
            exports = (partial(export, fit, Path(folder, f"out{each.suffix}"), each.name) for fit in fits)
            row(each.label, *map(duration, race(*exports, rounds=3)))


if __name__ == "__main__":
    main()
