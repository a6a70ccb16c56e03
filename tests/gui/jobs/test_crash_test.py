"""Knots by hand against suggested ones, a band that follows the noise, and a figure."""

import numpy as np
import pytest

from tests.gui.jobs.impact import ACCELERATION, COLUMNS, NOISE, TIME, cubic_spline


def test_own_knots_are_compared_with_suggested_ones(user):
    user.open(COLUMNS)
    user.key("K")
    for place in (10, 30, 50):
        user.hand.click(place)
    user.menu("Model", "Suggest knots")
    user.tab("Compare")
    own, suggested = rows = user.table("Models")
    assert (own["Verdict"].text, suggested["Verdict"].text) == ("worse", "★ best")
    for row, named in zip(rows, user.document.work.models, strict=True):
        errors = ACCELERATION - cubic_spline(named.model.terms[0].knots)(TIME)
        assert row["RMSE"].number == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert "Model 1" in user.hand.legend


def test_the_band_widens_with_the_noise_and_reaches_the_figure(user):
    user.open(COLUMNS)
    user.key("K")
    for place in (11, 15, 21, 26, 31, 38):
        user.hand.click(place)
    user.menu("View", "Band", "Prediction")
    drawn = user.bench.canvas.presenter.trace
    quiet, loud = np.interp([6, 32], drawn.x, drawn.band[1] - drawn.curve)
    assert loud == pytest.approx(1.96 * NOISE.max(), rel=0.35)
    assert quiet < loud / 3

    figure = user.export("Figure (SVG)", "figure.svg", {"Vertical axis label": "Head acceleration (g)"})
    drawing = figure.read_text(encoding="utf-8")
    assert [text for text in ("Head acceleration (g)", "time (ms)", "95% prediction band") if text not in drawing] == []
    assert "<image" not in drawing
