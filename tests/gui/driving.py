"""Steps that many window tests share."""

import csv

import numpy as np


def settle(qtbot, document, timeout=30_000):
    """Wait until no job is running, and none follows from the last one's result."""
    while True:
        qtbot.waitUntil(lambda: not document.jobs.busy, timeout=timeout)
        qtbot.wait(1)
        if not document.jobs.busy:
            return


def write_csv(path, **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
        csv.writer(file).writerows([list(columns), *rows])
    return path


def open_columns(qtbot, document, folder, formula=None, **columns):
    document.open_file(write_csv(folder / "data.csv", **columns), formula=formula)
    settle(qtbot, document)


def wave(rows=200, noise=0.1, seed=0):
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, 1, rows))
    return {"x": x, "y": np.sin(8 * x) / np.exp(2 * x) + noise * random.normal(size=rows)}
