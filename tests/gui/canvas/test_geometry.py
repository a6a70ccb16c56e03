"""The arithmetic behind the picture."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curvefit_gui.gui.canvas.axis import Axis
from curvefit_gui.gui.canvas.cloud import KINDS, Series
from curvefit_gui.gui.canvas.marks import SHADES, marks_in
from curvefit_gui.gui.canvas.scale import Frame, Scale, roundest


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e6))
def test_the_roundest_number_lies_inside_and_is_short(low, width):
    chosen = roundest(low, low + width)
    assert low <= chosen <= low + width
    assert chosen == round(chosen, 1 - int(np.floor(np.log10(width))))


def test_roundest_examples():
    assert [roundest(0.2994, 0.3011), roundest(-1, 2), roundest(1234, 1251), roundest(96, 103)] == [0.3, 0, 1240, 100]


def test_shifting_columns_gives_the_image_of_the_shifted_points():
    random = np.random.default_rng(0)
    x, y = random.uniform(0, 1, 20_000), random.uniform(-0.5, 0.5, 20_000)
    frame = Frame(Scale(0, 1, False, 50, 250), Scale(-1, 1, False, 100, 20))
    before, after = (marks_in((Series("fitted", x, y + rise),), frame, 2.0) for rise in (0, 0.25))
    assert before.shades.shape == (160, 400)
    assert np.array_equal(before.raised(np.array([0.0, 1.0]), np.array([0.25, 0.25])), after.shades)


def test_mixed_test_rows_do_not_hide_the_training_rows():
    x, y = np.random.default_rng(0).uniform(0, 1, (2, 100_000))
    cloud = Series("fitted", x[:80_000], y[:80_000]), Series("test", x[80_000:], y[80_000:])
    shades = marks_in(cloud, Frame(Scale(0, 1, False, 0, 100), Scale(0, 1, False, 100, 0)), 1.0).shades
    assert 0.15 < np.mean((shades - 1) // SHADES == KINDS.index("test")) < 0.25


@pytest.mark.parametrize("height", [12, 25, 35, 45, 80])
def test_a_low_strip_keeps_a_scale_without_overlapping_labels(qapp, height):
    axis = Axis("left")
    for reach in np.geomspace(1, 10, 25):
        axis.show_scale(scale := Scale(-reach, reach, False, height, 0))
        ((_, ticks),) = axis.tickValues(-reach, reach, height)
        assert any(ticks)
        assert np.all(-np.diff(scale.pixels(np.array(ticks))) >= axis.fontMetrics.height() - 1e-9)
