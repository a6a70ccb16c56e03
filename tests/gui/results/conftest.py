import pytest
from PySide6.QtCore import Qt

from curvefit_gui.gui.results import ResultTabs
from tests.gui.driving import settle


@pytest.fixture
def tabs(qtbot, document):
    tabs = ResultTabs(document)
    qtbot.addWidget(tabs)
    tabs.resize(840, 190)
    with qtbot.waitActive(tabs):
        tabs.show()
        tabs.activateWindow()
    return tabs


@pytest.fixture
def visit(qtbot, document, tabs):
    """Click a tab's title, and return the tab once its work is done."""

    def visit(page):
        bar = tabs.tabBar()
        qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(tabs.indexOf(page)).center())
        settle(qtbot, document)
        return page.content if hasattr(page, "content") else page

    return visit
