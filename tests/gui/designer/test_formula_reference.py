import re
from pathlib import Path

import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui.expression import FUNCTIONS

PAGE = (Path(__file__).parents[3] / "docs" / "formulas.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("formula", re.findall(r"^\| `([^`]+ [~=] [^`]+)` \|", PAGE, re.MULTILINE))
def test_each_example_fits(formula):
    random = np.random.default_rng(0)
    x = np.linspace(0.05, 1, 80)
    fit = cf.fit(
        {"x": x, "z": random.normal(size=80), "y": 1 + np.exp(-3 * x) + 0.01 * random.normal(size=80)}, formula
    )
    assert np.isfinite(fit.statistics["rmse"])


def test_every_function_is_listed():
    rows = [line for line in PAGE.partition("## Expressions")[2].splitlines() if line.startswith("|")]
    assert set(FUNCTIONS) <= set(re.findall(r"\w+", " ".join(rows)))
