"""Undo and redo in the whole window."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from curvefit_gui.data.preparation import Correction, DerivedColumn
from curvefit_gui.project.file import load, save
from tests.gui.canvas.hand import RIGHT, Hand

CTRL = Qt.KeyboardModifier.ControlModifier
ROWS = 300


def simulated(kind):
    random = np.random.default_rng(0)
    share, z = np.linspace(0, 1, ROWS), random.uniform(size=ROWS)
    x = np.datetime64("2024-05-01T06:00") + np.arange(ROWS) * np.timedelta64(10, "m") if kind == "time" else share
    y = 5 + np.sin(5 * share) + (kind == "two inputs") * z + 0.05 * random.normal(size=ROWS)
    return {"x": 10 ** (3 * share) if kind == "log" else x, "z": z, "y": y}


def edits(hand):
    document, pane = hand.document, hand.canvas.plot.main

    def at(across, up=0.5):
        x, y = pane.frame.x, pane.frame.y
        return QPoint(round(x.start + across * (x.end - x.start)), round(y.start + up * (y.end - y.start)))

    def use(tool, step, *places):
        hand.tool(tool)
        step(*places)

    def prepare(**changes):
        document.set_preparation(replace(document.preparation, **changes), "Prepare")

    yield use("Knot", hand.click, at(0.3))
    yield use("Knot", hand.click, at(0.6))
    yield hand.drag(hand.grip("knot", 1), at(0.7))
    yield hand.key("Left")
    yield hand.key("L")
    yield use("Centre", hand.click, at(0.5))
    yield hand.key("Up")
    yield use("Exclude", hand.drag, at(0.1, 0.02), at(0.15, 0.98))
    yield use("Range", hand.drag, at(0.18), at(0.9))
    yield hand.drag(hand.grip("edge", 1), at(0.85))
    yield use("Pin", hand.click, at(0.4, 0.8))
    yield hand.click(hand.grip("pin"), RIGHT)
    yield hand.click(hand.grip("centre"), RIGHT)
    yield hand.options(robust="huber")
    yield prepare(derived=(DerivedColumn("u", "2*z"),))
    yield prepare(corrections=(Correction("y", 150, "5.5"),))
    yield prepare(where="u > 0.2")
    yield document.set_work(document.work.with_copy(), "Copy")
    yield document.set_axes("u", "y")
    yield document.set_work(document.work.without_current(), "Delete")


@pytest.mark.parametrize("kind", ["time", "log", "two inputs"])
def test_every_kind_of_edit_is_one_step_that_undoes_and_redoes(qtbot, window, tmp_path, kind):
    hand, document = Hand(qtbot, window.bench.canvas), window.document
    argument = {"time": "hours(x)", "log": "log(x)"}.get(kind, "x")
    hand.open(f"y ~ poly({argument}, 3)" + " + z" * (kind == "two inputs"), **simulated(kind))
    hand.view(log_x=kind == "log", log_y=kind == "log")

    def state():
        hand.settle()
        assert document.error is None
        assert document.view.x in document.current_fit.model.inputs
        return document.work, document.current_fit.residuals

    def travel(key, expected):
        for work, residuals in expected:
            QTest.keyClick(hand.canvas.plot, key, CTRL)
            assert state()[0] == work
            assert_allclose(document.current_fit.residuals, residuals)

    states = [state()]
    for _ in edits(hand):
        states.append(state())
        assert hand.steps == len(states) - 1
    travel(Qt.Key.Key_Z, states[-2::-1])
    assert not document.modified
    travel(Qt.Key.Key_Y, states[1:])
    save(document.workspace, tmp_path / "a.curvefit")
    assert load(tmp_path / "a.curvefit").work == document.work
