"""Seeded clicks, drags, keys and undos that do not wait for one another."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curvefit_gui.fitting.trace import along
from curvefit_gui.model import parse_formula
from tests.gui.canvas.hand import LEFT, PLAIN, RIGHT, SHIFT
from tests.gui.driving import wave

FORMULAS = (
    "y ~ spline(x, n=3) + z",
    "y ~ rbf(x, n=3)",
    "log(y) ~ poly(log(x), 2)",
    "y ~ 1",
    "z ~ fourier(y, period=1, harmonics=2)",
    "y = a*exp(-x/b)",
    "y ~ rbf(1/x, centers=[2, 4]) + spline(z, knots=[0])",
)
KEYS = ("Space", "Left", "Up", "Delete", "L", "Return", "Escape", "Plus", "Minus")


@pytest.mark.parametrize(("seed", "rows"), [(0, 60), (1, 8000)])
def test_the_picture_ends_up_true_to_the_document(hand, canvas, document, seed, rows):
    choose, data = random.Random(seed), wave(rows)
    hand.open(FORMULAS[0], z=np.random.default_rng(1).normal(size=rows), **data)

    def somewhere():
        if canvas.presenter.grips and choose.random() < 0.4:
            grip = choose.choice(canvas.presenter.grips)
            return QPoint(round(grip.x) or 1, round(grip.y))
        return QPoint(choose.randrange(1, 846), choose.randrange(1, 440))

    moves = [
        lambda: choose.choice(canvas.tool_actions).trigger(),
        lambda: choose.choice([*canvas.views.actions(), canvas.reset_action]).trigger(),
        lambda: canvas.views.layout_menu.actions()[0].trigger(),
        lambda: document.set_model(parse_formula(choose.choice(FORMULAS)), "Formula"),
        lambda: QTest.keyClick(canvas.plot, Qt.Key[f"Key_{choose.choice(KEYS)}"]),
        lambda: QTest.mouseClick(canvas.surface, choose.choice([LEFT, LEFT, RIGHT]), pos=somewhere()),
        lambda: hand.press(somewhere(), choose.choice([PLAIN, PLAIN, SHIFT])),
        lambda: hand.move(somewhere()),
        lambda: QTest.mouseRelease(canvas.surface, LEFT, pos=somewhere()),
        document.undo_stack.undo,
        hand.settle,
    ]
    for _ in range(4):
        for move in choose.choices(moves, [2, 1, 1, 1, 3, 3, 3, 5, 2, 1, 3], k=30):
            move()
            QApplication.processEvents()
            if menu := QApplication.activePopupWidget():
                menu.close()
        hand.release(somewhere())
        assert not document.dragging
        if (fit := document.current_fit) is not None:
            assert canvas.presenter.scene.subject.fit is fit
            if document.view.layout == "curve":
                shown = canvas.presenter.trace
                assert np.array_equal(shown.curve, fit.predict(along(fit, document.view.x, shown.x)), equal_nan=True)
