"""Coverage of shape-constrained 95% bands on simulated data, and what shapes, conversions and suggestions cost.

Run: python -m benchmarks.shapes [DATA_SETS]
"""

import sys
from collections.abc import Callable

import numpy as np

import curvefit_gui as cf
from benchmarks.timing import duration, header, race, row
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.choosing.suggest import suggest_knots
from curvefit_gui.fitting.converting.inversion import solve_for_input
from curvefit_gui.fitting.shapes.holding import hold_shape

CASES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "steep line": ("increasing", lambda x: x),
    "gentle line": ("increasing", lambda x: 0.1 * x),
    "flat, then rising": ("increasing", lambda x: 5 * np.maximum(x - 3 / 7, 0) ** 3),
    "flat": ("increasing", np.zeros_like),
    "straight": ("convex", lambda x: x),
    "zero": ("positive", np.zeros_like),
}


def coverage(data_sets: int) -> None:
    random, x, at = np.random.default_rng(1), np.linspace(0, 1, 100), np.linspace(0, 1, 11)
    header("Truth", "Shape", "Coverage", "At the worst point", "Width, against the free band")
    for name, (shape, truth) in CASES.items():
        hits, widths = [], []
        for seed in range(data_sets):
            data = {"x": x, "y": truth(x) + 0.1 * random.normal(size=len(x))}
            low, high = cf.fit(data, "y ~ spline(x, n=6)", shape=shape, replicates=300, seed=seed).band(at)
            hits.append((low - 1e-9 <= truth(at)) & (truth(at) <= high + 1e-9))
            widths.append(np.mean(high - low) / np.ptp(cf.fit(data, "y ~ spline(x, n=6)").band(at), axis=0).mean())
        worst = np.mean(hits, axis=0).min()
        row(name, shape, f"{np.mean(hits):.1%}", f"{worst:.0%}", f"{np.mean(widths):.2f}")


def timed(name: str, work: Callable[[], object]) -> None:
    row(name, duration(race(work, rounds=3)[0]))


def costs() -> None:
    random = np.random.default_rng(2)
    x = random.uniform(0, 1, 1_000_000)
    many = {"x": x, "y": np.tanh(12 * (x - 0.5)) + 0.1 * random.normal(size=len(x))}
    few = {name: values[:1000] for name, values in many.items()}
    fit = cf.fit(few, "y ~ spline(x, n=12)", shape="increasing")
    header("Work", "Time")
    timed("hold a 12-knot spline increasing", lambda: hold_shape(fit.estimate.solution, fit.options))
    timed("the same fit with 1,000 members", lambda: cf.fit(few, fit.formula, shape="increasing").ensemble([0.5]))
    plain, large = cf.fit(few, "y ~ x + tanh(12*(x - 0.5))"), cf.fit(many, "y ~ x")
    timed("invert a million readings, with intervals", lambda: solve_for_input(plain, 1.8 * x - 0.9))
    timed("suggest knots, 1,000 rows", lambda: suggest_knots(cf.fit(few, "y ~ x")))
    timed("suggest knots, a million rows", lambda: suggest_knots(large))


if __name__ == "__main__":
    coverage(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
    costs()
