"""From a file to a spline shaped by hand, and to coefficients that rebuild it."""

import numpy as np
import pytest

from tests.gui.jobs.impact import COLUMNS, TIME, cubic_spline
from tests.gui.jobs.user import CTRL, rebuilt


def knots_of(user):
    (spline,) = user.document.model.terms
    return spline.knots


def test_six_knots_are_clicked_one_is_dragged_and_the_csv_rebuilds_the_curve(user):
    user.open(COLUMNS)
    user.click("Knot")
    for place in (12, 17, 22, 30, 36, 44):
        user.hand.click(place)
    user.hand.drag(user.hand.grip("knot", 2), 24.5)
    assert knots_of(user) == pytest.approx([12, 17, 24.5, 30, 36, 44], abs=0.15)

    user.click("Contributions")
    user.click("Ensemble")
    drawn, expected = user.bench.canvas.presenter.trace, cubic_spline(knots_of(user))
    np.testing.assert_allclose(drawn.curve, expected(drawn.x), atol=1e-6)
    np.testing.assert_allclose(sum(part.values for part in drawn.contributions), drawn.curve, atol=1e-6)
    low, high = drawn.band
    assert 0.85 < np.mean((low < drawn.ensemble) & (drawn.ensemble < high)) < 1

    np.testing.assert_allclose(rebuilt(user.export_coefficients(), TIME), expected(TIME), atol=1e-6)
    user.key("Z", CTRL)
    assert knots_of(user)[2] == pytest.approx(22, abs=0.15)


def test_three_knots_need_only_two_shortcuts_one_key_and_three_clicks(user):
    user.open(COLUMNS)
    user.key("K")
    for place in (15, 22, 31):
        user.hand.click(place)
    rows = user.export_coefficients()
    assert knots_of(user) == pytest.approx([15, 22, 31], abs=0.15)
    np.testing.assert_allclose(rebuilt(rows, TIME), cubic_spline(knots_of(user))(TIME), atol=1e-6)
