import pytest

from curvefit_gui.gui.canvas import Canvas
from tests.gui.canvas.hand import Hand


@pytest.fixture
def canvas(qtbot, document):
    canvas = Canvas(document)
    qtbot.addWidget(canvas)
    canvas.resize(846, 470)
    canvas.show()
    return canvas


@pytest.fixture
def hand(qtbot, canvas):
    return Hand(qtbot, canvas)
