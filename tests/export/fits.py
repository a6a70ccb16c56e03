"""Simulated fits of every kind, and independent ways to run what is exported from them."""

import csv
import ctypes
import shutil
import subprocess
from copy import copy
from functools import cache

import numpy as np
import pytest

import curvefit_gui as cf

_RANDOM = np.random.default_rng(0)
X = _RANDOM.uniform(1, 9, 200)
DATA = {
    "x": X,
    "z": _RANDOM.uniform(-0.9, 0.9, 200),
    "stamp": 1.7e9 + 600 * X,
    "t": np.datetime64("2024-03-01T12:00:00") + (3600 * X).astype("m8[s]"),
    "y": 5 + np.sin(X) + 3 * np.exp(-X / 2) + 0.05 * _RANDOM.normal(size=200),
}
EVERY_FUNCTION = (
    "y ~ log10(x) + log2(x)*z + sqrt(x) + abs(z) + sign(z) + floor(x - 5) + tan(z) + asin(z) + acos(z)*x + atan(x)"
    " + sinh(z)*x^2 + cosh(z) + tanh(x) + erf(z) + erfc(x/3) + min(x, 4) + max(z, 0)*x + cos(pi*x)"
)
FORMULAS = [
    "y ~ 1",
    "y ~ 0 + x",
    "y ~ poly(x, 6)",
    "y ~ poly(stamp, 5)",
    "y ~ spline(x, n=60, degree=5)",
    'y ~ spline(log(x), n=4, ends="natural") + poly(z, 2)',
    "y ~ x + rbf(x, n=6, width=1) + fourier(x, period=6, harmonics=2)",
    "1/(y + 273.15) ~ poly(log(x), powers=[1, 3])",
    "log(y) ~ spline(stamp, n=3) + sin(z)",
    "y ~ (-x^2) + (-z)^3 + 2^(-x) + x^z^2 + (x - (z - 1)*x)/(2/x)",
    "y ~ (x > 3 and z <= 0.5) + (not x < 5 or z == 0) + (floor(x) != 2)",
    "y ~ 1/(1 + exp(300*(x - 5)))",
    "y ~ days(t) + fourier(hours(t), period=6, harmonics=1)",
    "y ~ sin(x) + equation(-a*exp(-x/tau), a=-1, tau=1)",
    "y ~ x + equation(sin(x))",
    EVERY_FUNCTION,
]
AWKWARD_NAMES = [
    *("=1+1", "-x", "@a", 'a */ b """ c \\', "/* ??/", "<b id=mine>", "<r>&</r>", "$a^{$", "line\nbreak", "温度"),
    *("double", "lambda", "np", "total", "exp", "NAN", "_erf", "fitted", "2nd", "µ strain"),
]


@cache
def fitted(formula):
    return cf.fit(DATA, formula)


def named_fit(name):
    return cf.fit({name: X, "y": DATA["y"]}, f"y ~ poly(`{name}`, 2) + exp(-`{name}`)")


def unsound_fit():
    fit = copy(fitted("y ~ poly(x, 2)"))
    fit.converged = False
    return fit


def input_values(fit):
    return [fit.table.column(name).numbers for name in fit.model.inputs]


def read_csv(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def compiled(source, arguments, function="predict", precision="double"):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    library = source.with_suffix(".so")
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wdouble-promotion", "-Werror"]
    subprocess.run(["cc", "-std=c99", *warnings, "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    call, real = getattr(ctypes.CDLL(str(library)), function), getattr(ctypes, f"c_{precision}")
    call.restype, call.argtypes = real, [real] * arguments
    return np.vectorize(call) if arguments else call
