"""How often a sweep finds the true degree of simulated data, and how long the checks take on a million rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.signal import lfilter

import curvefit_gui as cf
from benchmarks.timing import duration, header, race, row
from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.choosing.comparison import compare
from curvefit_gui.fitting.choosing.sweep import sweep
from curvefit_gui.fitting.diagnostics.effects import standardised_coefficients
from curvefit_gui.fitting.diagnostics.residuals import diagnose
from curvefit_gui.fitting.diagnostics.thumbnails import thumbnails

TRIALS = 200


def cubic(rows: int, correlation: float, seed: int) -> dict[str, Floats]:
    x = np.linspace(-1, 1, rows)
    shocks = np.random.default_rng(seed).normal(size=rows + 200)
    noise = lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], shocks)[200:]
    return {"x": x, "y": x**2 + 4 * x**3 + 0.2 * noise}


def choices() -> None:
    header("Rows", "Noise correlation", "Simplest as good", "Lowest validation error", "Lowest AIC")
    for rows, correlation in ((50, 0.0), (500, 0.0), (500, 0.9), (5000, 0.9)):
        found = np.zeros(3)
        for seed in range(TRIALS):
            fit = cf.fit(cubic(rows, correlation, seed), "y ~ x")
            swept = sweep(fit, "degree")
            aic = [rows * np.log(score.training**2) + 2 * score.parameters for score in swept.comparison.scores]
            chosen = (swept.simplest, swept.best, swept.candidates[np.argmin(aic)])
            found += [each is not None and each.value == 3 for each in chosen]
        row(rows, correlation, *(f"{share:.0%}" for share in found / TRIALS))


def times() -> None:
    data = cubic(1_000_000, 0.9, 0)
    polynomial, spline = cf.fit(data, "y ~ poly(x, 3)"), cf.fit(data, "y ~ spline(x, n=20)")
    header("On 1,000,000 rows", "Time")
    checks: dict[str, Callable[[], object]] = {
        "Sweep of degree 1 to 10": partial(sweep, polynomial, "degree"),
        "Sweep of 0 to 40 knots": partial(sweep, spline, "knots"),
        "Comparison of two fits": partial(compare, [polynomial, spline]),
        "Residual checks, 20 knots": partial(diagnose, spline),
        "Standardised coefficients, 20 knots": partial(standardised_coefficients, spline),
        "One input's thumbnail": partial(thumbnails, spline.table, "y"),
    }
    for name, work in checks.items():
        row(name, duration(race(work, rounds=1)[0]))


if __name__ == "__main__":
    choices()
    times()
