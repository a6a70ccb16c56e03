"""Expression + arrays → array."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression.functions import FUNCTIONS
from curvefit_gui.expression.tree import Binary, Call, Expression, Name, Number, Unary

Functions = Mapping[str, Callable[..., Any]]


def _power(base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) == 0 and exponent in (3, 4):
        # Much faster than pow, which is slowest on negative bases.
        square = base * base
        return square * (base if exponent == 3 else square)
    return np.asarray(base) ** exponent


def _truth(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A test that is worth 1 or 0, and missing where either side is."""
    return lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right))


def _connective(decisive: bool) -> Callable[[Any, Any], Any]:
    """`or` (decisive=True) or `and`: one side can decide the result even where the other is missing."""

    def decides(side: Any) -> Any:
        return np.abs(side) > 0 if decisive else side == 0

    undecided = _truth(lambda left, right: not decisive)
    return lambda left, right: np.where(decides(left) | decides(right), float(decisive), undecided(left, right))


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "<": _truth(np.less),
    "<=": _truth(np.less_equal),
    ">": _truth(np.greater),
    ">=": _truth(np.greater_equal),
    "==": _truth(np.equal),
    "!=": _truth(np.not_equal),
    "and": _connective(False),
    "or": _connective(True),
}


def evaluate(tree: Expression, values: Mapping[str, Any], functions: Functions | None = None) -> Any:
    """The tree's value, broadcast over `values`; a scalar if it has no names. What is undefined becomes NaN or inf.

    A bare name returns the caller's own array, so the result must not be written to.
    """
    if isinstance(tree, Name) and tree.name in values:
        return values[tree.name]
    with np.errstate(all="ignore"):
        return _evaluate(tree, values, functions or {})


def _evaluate(tree: Expression, values: Mapping[str, Any], functions: Functions) -> Any:
    if isinstance(tree, Binary):
        return _OPERATORS[tree.operator](
            _evaluate(tree.left, values, functions), _evaluate(tree.right, values, functions)
        )
    if isinstance(tree, Number):
        return tree.value
    if isinstance(tree, Name):
        if tree.name not in values:
            raise Error(f'There is no column "{tree.name}".{did_you_mean(tree.name, values)}')
        return values[tree.name]
    if isinstance(tree, Unary):
        operand = _evaluate(tree.operand, values, functions)
        return -operand if tree.operator == "-" else _OPERATORS["=="](operand, 0.0)
    assert isinstance(tree, Call)
    compute = functions.get(tree.function) or FUNCTIONS[tree.function].compute
    return compute(*(_evaluate(argument, values, functions) for argument in tree.arguments))
