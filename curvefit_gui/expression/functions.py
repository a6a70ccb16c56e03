"""The functions that an expression may call."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Function:
    compute: Callable[..., Any]
    description: str
    slope: str | None
    """The derivative, as an expression in u. None for the functions of two arguments."""
    inverse: str | None = None

    @property
    def arity(self) -> int:
        return 2 if self.slope is None else 1


def _special(name: str) -> Callable[[Any], Any]:
    """scipy is slow to import, so it loads only when one of its functions is called."""
    return lambda u: getattr(import_module("scipy.special"), name)(u)


FUNCTIONS = {
    "exp": Function(np.exp, "e to the power of the value", "exp(u)", "log(u)"),
    "log": Function(np.log, "natural logarithm", "1/u", "exp(u)"),
    "log10": Function(np.log10, "logarithm to base 10", "1/(u*log(10))", "10^u"),
    "log2": Function(np.log2, "logarithm to base 2", "1/(u*log(2))", "2^u"),
    "sqrt": Function(np.sqrt, "square root", "0.5/sqrt(u)", "max(u, 0)^2"),
    "abs": Function(np.abs, "size without the sign", "sign(u)"),
    "sign": Function(np.sign, "−1, 0 or 1", "0"),
    "floor": Function(np.floor, "the whole number at or below the value", "0"),
    "sin": Function(np.sin, "sine of an angle in radians", "cos(u)", "asin(u)"),
    "cos": Function(np.cos, "cosine of an angle in radians", "-sin(u)", "acos(u)"),
    "tan": Function(np.tan, "tangent of an angle in radians", "1/cos(u)^2", "atan(u)"),
    "asin": Function(np.arcsin, "inverse sine, in radians", "1/sqrt(1 - u^2)", "sin(u)"),
    "acos": Function(np.arccos, "inverse cosine, in radians", "-1/sqrt(1 - u^2)", "cos(u)"),
    "atan": Function(np.arctan, "inverse tangent, in radians", "1/(1 + u^2)", "tan(u)"),
    "sinh": Function(np.sinh, "hyperbolic sine", "cosh(u)", "log(u + sqrt(u^2 + 1))"),
    "cosh": Function(np.cosh, "hyperbolic cosine", "sinh(u)"),
    "tanh": Function(np.tanh, "hyperbolic tangent", "1 - tanh(u)^2", "log((1 + u)/(1 - u))/2"),
    "erf": Function(_special("erf"), "error function", "2/sqrt(pi)*exp(-u^2)"),
    "erfc": Function(_special("erfc"), "1 − erf, exact in the tail", "-2/sqrt(pi)*exp(-u^2)"),
    "min": Function(np.minimum, "the smaller of two values", None),
    "max": Function(np.maximum, "the larger of two values", None),
    "minutes": Function(lambda u: u / 60, "a time column in minutes", "1/60", "u*60"),
    "hours": Function(lambda u: u / 3600, "a time column in hours", "1/3600", "u*3600"),
    "days": Function(lambda u: u / 86400, "a time column in days", "1/86400", "u*86400"),
}

ALIASES = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
