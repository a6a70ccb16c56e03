"""How often a 95% band holds the true curve, over simulated data sets, and how wide it is."""

import numpy as np
from scipy.signal import lfilter

import curvefit_gui as cf
from benchmarks.timing import header, row

RUNS = 400
GRID = np.linspace(0.03, 0.97, 20)


def white(random, x):
    return random.normal(size=len(x))


def drift(rho):
    return lambda random, x: lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=len(x) + 2000))[2000:]


def filtered(random, x):
    return np.convolve(random.normal(size=len(x) + 14), np.full(15, 15**-0.5), "valid")


def set_points(random, x):
    levels, which = np.unique(x, return_inverse=True)
    return random.normal(size=len(levels))[which] + 0.4 * white(random, x)


def spiky(random, x):
    return drift(0.7)(random, x) + 15 * white(random, x) * (random.uniform(size=len(x)) < 0.05)


def even(rows):
    return np.linspace(0, 1, rows)


def line(x):
    return 1 + 2 * x


CASES = [
    ("6 points", even(6), "x", white, line, {}),
    ("white noise", even(300), "spline(x, n=4)", white, line, {}),
    ("heavy tails (t, 3 degrees of freedom)", even(80), "poly(x, 2)", lambda r, x: r.standard_t(3, len(x)), line, {}),
    ("noise grows 15-fold with x", even(150), "poly(x, 3)", lambda r, x: (0.2 + 2.8 * x) * white(r, x), line, {}),
    ("errors shared at 12 set points", np.repeat(even(12), 25), "poly(x, 2)", set_points, line, {}),
    ("correlated, ρ = 0.6, 120 rows", even(120), "x", drift(0.6), line, {}),
    ("correlated, ρ = 0.92", even(3000), "poly(x, 3)", drift(0.92), line, {}),
    ("low-pass filtered", even(1500), "spline(x, n=3)", filtered, line, {}),
    ("correlated, ρ = 0.99, 50,000 rows", even(50_000), "spline(x, n=8)", drift(0.99), line, {}),
    ("weights, correlated", even(800), "x", lambda r, x: drift(0.8)(r, x) * (1 + x), line, {"weights": "1/(1 + x)^2"}),
    ("ridge 2", even(100), "poly(x, 5)", white, np.exp, {"ridge": 2}),
    (
        "automatic smoothing, correlated",
        even(1500),
        'spline(x, n=20, smooth="auto")',
        drift(0.7),
        lambda x: np.sin(7 * x),
        {},
    ),
    ("bisquare, spikes, correlated", even(600), "poly(x, 2)", spiky, line, {"robust": "bisquare"}),
]


def measure(x, terms, noise, truth, options, intervals):
    """(Coverage, median width against a band that knows the estimate's true error.)"""
    random, curves, bands = np.random.default_rng(11), [], []
    for _ in range(RUNS):
        data = {"x": x, "y": truth(x) + 0.1 * noise(random, x)}
        fit = cf.fit(data, f"y ~ {terms}", intervals=intervals, replicates=400, **options)
        curves.append(fit.predict(GRID))
        bands.append(fit.band(GRID))
    low, high = np.moveaxis(bands, 1, 0)
    ideal = 2 * 1.96 * np.sqrt(np.mean((curves - truth(GRID)) ** 2, axis=0))
    return np.mean((low <= truth(GRID)) & (truth(GRID) <= high)), np.median((high - low) / ideal)


if __name__ == "__main__":
    header("Data", "Default band", "Its width against the ideal", "Textbook band", "Row bootstrap")
    for name, *case in CASES:
        (ours, width), (textbook, _), (resampled, _) = (
            measure(*case, each) for each in ("auto", "analytic", "bootstrap")
        )
        row(name, f"{ours:.1%}", f"{width:.2f}x", f"{textbook:.1%}", f"{resampled:.1%}")
