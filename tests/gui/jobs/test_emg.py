"""A joint angle from four simulated muscle signals, of which two matter and one acts through its square."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.gui.canvas.hand import LEFT

ROWS = 400
MUSCLES = ("rectus", "biceps", "vastus", "semitendinosus")
RANDOM = np.random.default_rng(2)
SIGNALS = RANDOM.uniform(-1, 1, (4, ROWS))
ANGLE = 20 + 12 * SIGNALS[0] - 9 * SIGNALS[2] ** 2 + RANDOM.normal(0, 1, ROWS)


def least_squares(degree):
    """The coefficients, and the RMSE of the rows when each is left out in turn."""
    basis = np.column_stack([np.ones(ROWS), *(each**power for each in SIGNALS for power in range(1, degree + 1))])
    solver = np.linalg.pinv(basis)
    values = solver @ ANGLE
    return values, np.sqrt(np.mean(((ANGLE - basis @ values) / (1 - np.diag(basis @ solver))) ** 2))


def test_the_degree_is_chosen_and_idle_inputs_have_intervals_that_include_zero(user):
    user.open({**dict(zip(MUSCLES, SIGNALS, strict=True)), "angle (deg)": ANGLE})
    user.click("Y column")
    user.choose("angle (deg)")
    user.tab("Inputs")
    assert tuple(plot.name for plot in user.bench.results.inputs.content.painter.plots) == MUSCLES

    user.menu("Model", "Add a term", "Same term for many inputs")
    user.click("All columns")
    user.click("OK")
    user.activate(user.window)
    assert user.document.model.inputs == MUSCLES

    user.tab("Sweep")
    tab = user.bench.results.sweep.content
    held_out = [score.validation for score in tab.result[1].comparison.scores[:3]]
    assert held_out == pytest.approx([least_squares(degree)[1] for degree in (1, 2, 3)], rel=0.03)
    QTest.mouseClick(tab.plot.viewport(), LEFT, pos=tab.plot.position_of(1).toPoint())
    user.settle()

    user.tab("Coefficients")
    assert [row["Value"].number for row in user.table("Coefficients")] == pytest.approx(least_squares(2)[0])
    user.tab("Effects")
    rows = user.table("Standardised coefficients")
    assert [row["Basis"].text for row in rows if "includes 0" not in row[""].text] == ["rectus", "vastus^2"]
