"""Time `curvefit batch` against a pandas and statsmodels loop, each as a whole process, on simulated files.

python benchmarks/batches.py [--files 200] [--rows 100000] [--repeats 3] [--pools]
"""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

FORMULA = "y ~ poly(x, 3)"
LOOP = """
import sys, pathlib, numpy as np, pandas as pd, statsmodels.api as sm
rows = []
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    data = pd.read_csv(path)
    fit = sm.OLS(data["y"].to_numpy(), np.vander(data["x"].to_numpy(), 4, increasing=True)).fit()
    rows.append([path.name, *fit.params, *fit.bse, *fit.conf_int().ravel(), fit.rsquared, np.abs(fit.resid).max()])
pd.DataFrame(rows).rename(columns={2: "x"}).to_csv(sys.argv[2], index=False)
"""
PROCESSES = f"""
import sys, multiprocessing, concurrent.futures, curvefit_gui as cf
with concurrent.futures.ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
    cf.batch(sys.argv[1], "{FORMULA}", executor=pool).export(sys.argv[2])
"""


def simulate(folder: Path, files: int, rows: int) -> None:
    random = np.random.default_rng(0)
    for number in range(files):
        x = np.linspace(0, 10, rows)
        y = 1 + (2 + 0.01 * number) * x - 0.03 * x**2 + 0.1 * random.normal(size=rows)
        pl.DataFrame({"x": x, "y": y}).write_csv(folder / f"sensor{number:04}.csv", float_precision=6)


def slopes(path: Path) -> list[float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [float(row["x"]) for row in csv.DictReader(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in (("--files", 200), ("--rows", 100_000), ("--repeats", 3)):
        parser.add_argument(flag, type=int, default=default)
    parser.add_argument("--pools", action="store_true", help="also time one thread, and spawned processes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "data"), Path(scratch, "out.csv")
        folder.mkdir()
        simulate(folder, arguments.files, arguments.rows)
        ours = ["-m", "curvefit_gui.cli", "batch", FORMULA, folder, "-q", "-o", out]
        commands = {"pandas and statsmodels": ["-c", LOOP, folder, out], "curvefit batch": ours}
        if arguments.pools:
            commands |= {"one thread": [*ours, "--jobs", "1"], "spawned processes": ["-c", PROCESSES, folder, out]}
        times: dict[str, list[float]] = {name: [] for name in commands}
        expected = None
        for _ in range(arguments.repeats):
            for name, words in commands.items():
                began = time.perf_counter()
                subprocess.run([sys.executable, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
                times[name].append(time.perf_counter() - began)
                expected = expected or slopes(out)
                np.testing.assert_allclose(slopes(out), expected, rtol=1e-8)
    baseline = statistics.median(times["pandas and statsmodels"])
    print(f"{arguments.files} files of {arguments.rows:,} rows, {FORMULA}, median of {arguments.repeats}")
    for name, seconds in times.items():
        print(f"{name:24} {statistics.median(seconds):6.2f} s {baseline / statistics.median(seconds):5.1f}x")


if __name__ == "__main__":
    main()
