"""Nonlinear fits beside curve_fit, lmfit and pwlf; a million rows; and how often the bands hold the truth.

Needs `pip install lmfit pwlf`. All data but NIST's is simulated.
"""

import json
import warnings
from functools import partial

import lmfit
import numpy as np
import pwlf
from scipy.optimize import curve_fit

import curvefit_gui as cf
from benchmarks.timing import REFERENCE_DATA, duration, header, race, row, seconds
from curvefit_gui.expression import evaluate, parse

TRIALS = 200


def bell(x, centre, width):
    return np.exp(-((x - centre) ** 2) / (2 * width**2))


def decay(x):
    return 1 + 3 * np.exp(-x / 0.2)


def peaks(x):
    return 1 + x + 3 * bell(x, 0.31, 0.02) + 2 * bell(x, 0.38, 0.03)


def cycle(x):
    return x + np.sin(2 * np.pi * x / 0.073 + 1)


def kinks(x):
    return x - 6 * np.maximum(x - 0.12, 0) + 9 * np.maximum(x - 0.2, 0) - 5 * np.maximum(x - 0.83, 0)


def bends(x):
    return 20 * x**3 - 150 * np.maximum(x - 0.3, 0) ** 3 + 400 * np.maximum(x - 0.65, 0) ** 3


MODELS = (
    ("decay", decay, "y = a*exp(-x/tau) + c", 0.1),
    ("two peaks", peaks, "y ~ x + rbf(x, n=2, free=True)", 0.1),
    ("free period", cycle, "y ~ x + fourier(x, free=True)", 0.3),
    ("3 straight knots", kinks, "y ~ spline(x, n=3, degree=1, free=True)", 0.02),
    ("2 cubic knots", bends, "y ~ spline(x, n=2, free=True)", 0.05),
)


def simulated(truth, noise, rows, seed=0):
    x = np.linspace(0, 1, rows)
    return {"x": x, "y": truth(x) + noise * np.random.default_rng(seed).normal(size=rows)}


def by_curvefit(case, table, start):
    starts = "".join(f", {name}={value}" for name, value in (start or {}).items())
    fit = cf.fit(table, f"{case['response']} ~ 0 + equation({case['equation']}{starts})", intervals="analytic")
    return {each.basis: each.value for each in fit.coefficients}


def residual_function(case, table):
    columns = {name: table[name] for name in table.names}
    response, equation = evaluate(parse(case["response"]), columns), parse(case["equation"])
    return lambda values: evaluate(equation, columns | values) - response


def by_curve_fit(case, table, start):
    residuals, names = residual_function(case, table), list(case["parameters"])
    first = [start[name] if start else 1.0 for name in names]
    zeros = np.zeros(len(table))
    found = curve_fit(lambda _, *values: residuals(dict(zip(names, values, strict=True))), zeros, zeros, first)[0]
    return dict(zip(names, found, strict=True))


def by_lmfit(case, table, start):
    residuals = residual_function(case, table)
    first = lmfit.create_params(**{name: start[name] if start else 1.0 for name in case["parameters"]})
    return lmfit.minimize(lambda values: residuals(values.valuesdict()), first).params.valuesdict()


def nist():
    cases = json.loads((REFERENCE_DATA / "nist/certified.json").read_text(encoding="utf-8"))["nonlinear"]
    header("NIST nonlinear, default settings", "6 digits, of 54 runs", "Certified minimum with no starts, of 27")
    for label, solve in (("CurveFit", by_curvefit), ("curve_fit", by_curve_fit), ("lmfit", by_lmfit)):
        accurate = unaided = 0
        for name, case in cases.items():
            table = cf.read(REFERENCE_DATA / f"nist/nonlinear/{name}.csv")
            for start in (case["start1"], case["start2"], None):
                try:
                    found = solve(case, table, start)
                except (RuntimeError, ValueError, cf.Error):
                    continue
                if start:
                    accurate += all(abs(found[p] / float(value) - 1) <= 1e-6 for p, value in case["parameters"].items())
                else:
                    rss = np.sum(residual_function(case, table)(found) ** 2)
                    unaided += bool(rss <= float(case["rss"]) * (1 + 1e-6) + 1e-20)
        row(label, accurate, unaided)


def knots():
    header("1,000 rows, straight pieces", "CurveFit", "pwlf `fit`", "Times as fast", "RSS ÷ pwlf's")
    for label, truth, noise, count in (
        ("one kink", lambda x: np.abs(x - 0.37), 0.05, 1),
        ("a plateau", lambda x: np.clip(x, 0.3, 0.6), 0.05, 2),
        ("three kinks", kinks, 0.05, 3),
        ("a sine", lambda x: np.sin(9 * x), 0.1, 4),
        ("two peaks", peaks, 0.1, 6),
    ):
        data = simulated(truth, noise, 1000)
        ours = partial(cf.fit, data, f"y ~ spline(x, n={count}, degree=1, free=True)")
        rival = pwlf.PiecewiseLinFit(data["x"], data["y"], seed=0)
        (fast,), slow = race(ours, rounds=3), seconds(partial(rival.fit, count + 1))
        ratio = ours().statistics["rss"] / rival.ssr
        row(f"{label}, n={count}", duration(fast), duration(slow), f"{slow / fast:.0f}", f"{ratio:.7f}")


def sizes():
    header("No start values", "400 rows", "Again, from its result", "1,000,000 rows")
    for label, truth, formula, noise in MODELS:
        small, large = simulated(truth, noise, 400), simulated(truth, noise, 10**6)
        again = partial(cf.fit, small, cf.fit(small, formula).formula)
        times = [*race(partial(cf.fit, small, formula), again), *race(partial(cf.fit, large, formula), rounds=1)]
        row(label, *map(duration, times))


def coverage():
    header(f"95% band, 200 rows, {TRIALS} trials", "Holds the truth", "If the found values were taken as known")
    at = {"x": np.linspace(0, 1, 101)}
    for label, truth, formula, noise in MODELS:
        held = np.zeros(2)
        for seed in range(TRIALS):
            data = simulated(truth, noise, 200, seed)
            free = cf.fit(data, formula)
            nonlinear = {each.basis: each.value for each in free.coefficients if each.basis == "tau"}
            known = cf.fit(data, free.formula.replace(", free=True", ""), hold=nonlinear)
            for index, (low, high) in enumerate((free.band(at), known.band(at))):
                held[index] += np.mean((low <= truth(at["x"])) & (truth(at["x"]) <= high)) / TRIALS
        row(label, *(f"{share:.1%}" for share in held))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    nist()
    knots()
    sizes()
    coverage()
