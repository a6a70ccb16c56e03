import numpy as np
import pytest

from curvefit_gui.expression import evaluate, names, parse
from curvefit_gui.fitting.search.separation import separate


@pytest.mark.parametrize(
    "text, linear, groups",
    [
        ("a*exp(-x/t) + c", "ac", [[0]]),
        ("a*b*x/(1 + b*x)", "a", [[0]]),
        ("d + (a - d)/(1 + (x/c)^h)", "da", [[0, 1]]),
        ("a*exp(-x/s) - b*exp(-(x - m)^2/t) + atan(k*x)", "ab", [[0], [1, 2], [3]]),
        ("a*(x > a) + exp(b)", "", [[0], [1]]),
    ],
)
def test_the_parts_add_up_to_the_expression(text, linear, groups):
    tree = parse(text)
    free = tuple(name for name in names(tree) if name != "x")
    parts = separate(tree, free, free)
    assert ("".join(parts.linear), parts.groups) == (linear, groups)
    values = {"x": np.linspace(0.1, 2, 9)} | dict(zip(free, np.linspace(0.5, 1.5, len(free)), strict=True))
    others = {name: value for name, value in values.items() if name not in parts.linear}
    summands = [values[name] * evaluate(part, others) for name, part in zip(parts.linear, parts.columns, strict=True)]
    assert evaluate(parts.rest, others) + sum(summands) == pytest.approx(evaluate(tree, values))
