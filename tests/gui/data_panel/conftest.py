import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from curvefit_gui.gui.data_panel import DataPanel
from tests.gui.driving import settle


class User:
    """Works the data panel with the mouse and the keyboard, and waits for each result."""

    def __init__(self, qtbot, document, folder):
        self.qtbot, self.document, self.folder = qtbot, document, folder
        self.window, self.panel = QWidget(), DataPanel(document)
        layout = QVBoxLayout(self.window)
        layout.addWidget(self.panel.problem)
        layout.addWidget(self.panel)
        self.window.resize(1000, 760)
        qtbot.addWidget(self.window)
        self.window.show()

    @property
    def table(self):
        return self.document.table

    def wait(self):
        settle(self.qtbot, self.document)

    def open(self, text, name="data.csv", encoding="utf-8", formula=None):
        path = self.folder / name
        path.write_bytes(text.encode(encoding))
        self.document.open_file(path, formula=formula)
        self.wait()
        return path

    def click(self, button):
        assert button.isVisible()
        QTest.mouseClick(button, Qt.LeftButton)
        self.wait()

    def settings(self):
        self.click(self.panel.import_button)
        return self.panel.importing.dialog

    def type(self, field, text, then=Qt.Key_Return):
        assert field.isVisible()
        field.window().activateWindow()
        field.setFocus()
        self.qtbot.waitUntil(field.hasFocus)
        QTest.keyClick(field, Qt.Key_A, Qt.ControlModifier)
        QTest.keyClick(field, Qt.Key_Delete)
        QTest.keyClicks(field, text)
        if then:
            QTest.keyClick(field, then)
        self.wait()

    def choose(self, choice, start):
        """Picks the entry that starts with the given text from the open list."""
        row = choice.findText(start, Qt.MatchStartsWith)
        assert row >= 0
        assert choice.isVisible()
        QTest.mouseClick(choice, Qt.LeftButton)
        for key in (Qt.Key_Home, *[Qt.Key_Down] * row, Qt.Key_Return):
            QTest.keyClick(choice.view(), key)
        self.wait()

    def double_click(self, view, row, column):
        place = view.visualRect(view.model().index(row, column)).center()
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=place)
        QTest.mouseDClick(view.viewport(), Qt.LeftButton, pos=place)
        self.wait()

    def correct(self, row, column, text):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.double_click(self.panel.grid, row, column)
        self.type(QApplication.focusWidget(), text)


@pytest.fixture
def user(qtbot, document, tmp_path):
    return User(qtbot, document, tmp_path)
