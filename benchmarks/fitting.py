"""`cf.fit` beside numpy, scipy and statsmodels on the same work; and how its time and memory grow."""

import tracemalloc

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.interpolate import make_lsq_spline

import curvefit_gui as cf
from benchmarks.timing import duration, header, race, row, seconds

GRID = np.linspace(0, 1, 500)
KNOTS = np.linspace(0, 1, 22)[1:-1]
CENTRES = np.linspace(0, 1, 30)


def wave(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 1, rows)
    return {"x": x, "y": np.sin(8 * x) / np.exp(2 * x) + random.normal(0, 0.1, rows)}


def polynomial_peers(x, y):
    return [lambda: np.polyval(np.polyfit(x, y, 10), GRID), lambda: np.polynomial.Polynomial.fit(x, y, 10)(GRID)]


def spline_peers(x, y):
    def fit(method):
        order = np.argsort(x)
        return make_lsq_spline(x[order], y[order], np.r_[[0] * 4, KNOTS, [1] * 4], method=method)(GRID)

    return [lambda: fit("norm-eq"), lambda: fit("qr")]


def rbf_peers(width):
    def design(x):
        return np.column_stack([np.ones(len(x)), np.exp(-((x[:, None] - CENTRES) ** 2) / (2 * width**2))])

    return lambda x, y: [lambda: design(GRID) @ np.linalg.lstsq(design(x), y)[0]]


CASES = [
    ("degree 10", "poly(x, 10)", polynomial_peers),
    ("cubic spline, 20 knots", f"spline(x, knots={KNOTS.tolist()})", spline_peers),
    ("30 RBFs", f"rbf(x, centers={CENTRES.tolist()}, width=0.035)", rbf_peers(0.035)),
    ("30 crowded RBFs", f"rbf(x, centers={CENTRES.tolist()}, width=0.1)", rbf_peers(0.1)),
]


def curve(data, terms, band=False):
    fit = cf.fit(data, f"y ~ {terms}")
    return fit.predict({"x": GRID}), band and fit.band({"x": GRID})


def versus(ours, peer):
    return f"{duration(ours)} ({peer / ours:.1f}x)"


def million_rows(name, terms, peers):
    data = wave(10**6)
    rivals = peers(data["x"], data["y"])
    assert np.allclose(curve(data, terms)[0], rivals[0](), atol=2e-3)
    plain, banded, *others = race(lambda: curve(data, terms), lambda: curve(data, terms, band=True), *rivals)
    row(f"{name}, 1e6 unsorted rows", duration(min(others)), versus(plain, min(others)), versus(banded, min(others)))


def bootstrap():
    random, rows = np.random.default_rng(1), 177_179
    data = {name: random.normal(size=rows) for name in "abcd"}
    data["y"] = sum(np.sin(values) for values in data.values()) + random.normal(size=rows)
    design = np.column_stack([np.ones(rows), *(data[name] ** power for name in "abcd" for power in (1, 2, 3))])

    def loop():
        refits = []
        for _ in range(1000):
            picks = random.integers(rows, size=rows)
            chosen = design[picks]
            refits.append(np.linalg.solve(chosen.T @ chosen, chosen.T @ data["y"][picks]))
        return np.percentile(refits, [2.5, 97.5], axis=0)

    formula = "y ~ " + " + ".join(f"poly({name}, 3)" for name in "abcd")
    (ours,), peer = race(lambda: cf.fit(data, formula, intervals="bootstrap").coefficients), seconds(loop)
    row("1,000 row-bootstrap refits, 177,179 rows, four cubic inputs", duration(peer), "", versus(ours, peer))


def hundred_rows():
    data, at = wave(100), pd.DataFrame({"x": GRID})
    frame = pd.DataFrame(data)
    ours, peer = race(
        lambda: curve(data, "poly(x, 3)", band=True),
        lambda: smf.ols("y ~ x + I(x**2) + I(x**3)", frame).fit().get_prediction(at).conf_int(),
        rounds=101,
    )
    row("cubic, 100 rows", duration(peer), "", versus(ours, peer))


def growth(name, terms):
    small, large = wave(10**6), wave(10**7)
    times = race(lambda: curve(small, terms, band=True), lambda: curve(large, terms, band=True), rounds=3)
    tracemalloc.start()
    fit = cf.fit(large, f"y ~ {terms}")
    _ = fit.band({"x": GRID}), fit.coefficients, fit.statistics
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        name,
        duration(times[1]),
        f"{times[1] / times[0]:.1f}x",
        f"{peak / (large['x'].nbytes + large['y'].nbytes):.1f}x",
    )


if __name__ == "__main__":
    header("Work", "Fastest peer", "Fit and curve", "With the default band")
    for case in CASES:
        million_rows(*case)
    bootstrap()
    hundred_rows()
    header("Fit and band, 1e7 rows", "Time", "Against 1e6 rows", "Peak memory, with statistics, against the columns")
    for case in [*CASES[:3], ("500 knots", "spline(x, n=500)")]:
        growth(*case[:2])
