"""Exclusions and the fit range."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from curvefit_gui.data.preparation import FitRange, excluded_mask
from tests.gui.canvas.hand import LEFT, RIGHT, SHIFT
from tests.gui.driving import wave


def excluded(document):
    return np.flatnonzero(excluded_mask(document.preparation, len(document.table))).tolist()


@pytest.fixture
def line(hand):
    x = np.arange(21.0)
    y = 2 * x + 15 * (x == 7)
    hand.open("y ~ x", x=x, y=y)
    hand.tool("Exclude")


def test_a_click_excludes_greys_and_counts_a_point_and_another_restores_it(hand, document, line):
    before = hand.colour_at((7, 29))
    hand.click((7, 29))
    assert excluded(document) == [7]
    assert document.fit.coefficients[1].value == pytest.approx(2)
    assert "Excluded (1)" in hand.legend
    assert hand.colour_at((7, 29)).min() > before.max() + 40
    hand.click((7, 29))
    assert (excluded(document), hand.steps) == ([], 2)


def test_a_click_on_nothing_changes_nothing(hand, line):
    hand.click((15, 5))
    assert hand.steps == 0


def test_quick_clicks_all_count(hand, canvas, document, line):
    for x in (2, 4, 12):
        QTest.mouseClick(canvas.surface, LEFT, pos=hand.pixel((x, 2 * x)))
    hand.settle()
    assert excluded(document) == [2, 4, 12]


def test_a_box_excludes_and_with_shift_restores(hand, document, line):
    hand.drag((9.5, 18), (14.5, 35))
    assert excluded(document) == [10, 11, 12, 13, 14]
    hand.drag((12.5, 18), (17.5, 39), SHIFT)
    assert excluded(document) == [10, 11, 12]


def test_a_point_can_be_excluded_from_the_residual_plot(hand, canvas, document, line):
    down = canvas.plot.residuals.frame.y.pixels(document.fit.residuals[7])
    hand.click(QPoint(hand.pixel(7).x(), round(down)))
    assert excluded(document) == [7]


def test_a_box_over_a_density_image_finds_every_row(hand, canvas, document):
    data = wave(150_000)
    hand.open("y ~ poly(x, 3)", **data)
    hand.tool("Exclude")
    frame, one, other = canvas.plot.main.frame, hand.pixel((0.4, 0.5)), hand.pixel((0.6, -0.3))
    (left, right), (low, high) = frame.x.between(one.x(), other.x()), frame.y.between(one.y(), other.y())
    hand.drag(one, other)
    x, y = data.values()
    assert excluded(document) == np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high)).tolist()


def test_excluding_every_row_leaves_them_on_show_to_be_restored(hand, canvas, document, line):
    for _ in range(2):
        hand.drag((-0.3, -2), (20.3, 42))
        assert (document.error is not None) == ("Excluded (21)" in hand.legend) == (hand.steps == 1)
    assert document.current_fit.statistics["n"] == 21


def test_a_range_is_dragged_out_adjusted_and_cleared(hand, document, line):
    hand.tool("Range")
    hand.drag(15.5, 8.5)
    assert document.preparation.fit_range == FitRange("x", 8.5, 15.5)
    assert "Excluded (14)" in hand.legend
    hand.drag(15.5, 18.5)
    assert document.preparation.fit_range == FitRange("x", 8.5, 18.5)
    assert document.fit.statistics["n"] == 10
    hand.click(8.5, RIGHT)
    assert document.preparation.fit_range is None
