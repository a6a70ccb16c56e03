"""Works the whole window with mouse and key events, finding controls by the words on them.

Only the system's file dialog is replaced. Each step returns once the work that it started is done.
"""

import re

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QFileDialog, QListView, QMenu, QWidget

from tests.export.fits import read_csv
from tests.gui.canvas.hand import LEFT, PLAIN, Hand
from tests.gui.driving import settle, write_csv
from tests.gui.saving.dialogs import type_file_names

CTRL = Qt.KeyboardModifier.ControlModifier


class User:
    def __init__(self, qtbot, window, monkeypatch, folder):
        self.qtbot, self.window, self.monkeypatch, self.folder = qtbot, window, monkeypatch, folder
        self.document, self.bench = window.document, window.bench
        self.hand = Hand(qtbot, window.bench.canvas)

    def settle(self):
        settle(self.qtbot, self.document)

    def activate(self, top):
        """With no window manager, nothing else hands the keyboard back after a menu or a dialog."""
        top.activateWindow()
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is top)

    def key(self, name, modifier=PLAIN):
        QTest.keyClick(QApplication.focusWidget() or self.window, Qt.Key[f"Key_{name}"], modifier)
        self.settle()

    def open(self, columns):
        path = write_csv(self.folder / "simulated.csv", **columns)
        self.monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        self.key("O", CTRL)

    def control(self, name):
        """The one visible control that has this accessible name, or else this text."""
        shown = [each for each in self.window.findChildren(QWidget) if each.isVisible()]
        named = [each for each in shown if each.accessibleName() == name]
        (found,) = named or [each for each in shown if each.inherits("QAbstractButton") and each.text() == name]
        return found

    def click(self, name):
        control = self.control(name)
        at = QPoint(8, control.height() // 2) if isinstance(control, QCheckBox) else control.rect().center()
        QTest.mouseClick(getattr(control, "viewport", lambda: control)(), LEFT, pos=at)
        self.settle()
        return control

    def type(self, name, text):
        """Replace what a field holds."""
        field = self.click(name)
        QTest.keyClick(field, Qt.Key.Key_A, CTRL)
        QTest.keyClicks(field, text)
        self.settle()

    def choose(self, text):
        """Pick an entry of the list that a click has just dropped down."""
        view = QApplication.activePopupWidget().findChild(QListView)
        (entry,) = view.model().match(view.model().index(0, 0), Qt.DisplayRole, text, flags=Qt.MatchExactly)
        view.setCurrentIndex(entry)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.activate(self.window)
        self.settle()

    def menu(self, *texts):
        """Click through the menu bar, by how each entry begins."""
        holder = self.window.menuBar()
        for text in texts:
            action = next(each for each in holder.actions() if each.text().replace("&", "").startswith(text))
            at = holder.actionGeometry(action).center()
            if isinstance(holder, QMenu):
                holder.setActiveAction(action)
            QTest.mouseClick(holder, LEFT, pos=at)
            if (holder := QMenu.menuInAction(action)) is not None:
                self.qtbot.waitUntil(holder.isVisible)
        self.activate(next((each for each in self.window.findChildren(QDialog) if each.isVisible()), self.window))
        self.settle()

    def tab(self, title):
        tabs = self.bench.results
        index = next(index for index in range(tabs.count()) if tabs.tabText(index).startswith(title))
        QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())
        self.settle()

    def table(self, name):
        """A result table's rows, each as its cells by header."""
        cells = self.control(name).cells
        return [dict(zip(cells.headers, row, strict=True)) for row in cells.rows]

    def export_coefficients(self):
        type_file_names(self.monkeypatch, path := self.folder / "coefficients.csv")
        self.key("E", CTRL)
        return read_csv(path)

    def export(self, entry, name, fields=None):
        """Export through the dialog, typing into the `fields` that it names."""
        type_file_names(self.monkeypatch, path := self.folder / name)
        self.menu("File", "Export", entry)
        for field, text in (fields or {}).items():
            self.type(field, text)
        QTest.mouseClick(self.bench.exports.dialog.export_button, LEFT)
        self.settle()
        self.activate(self.window)
        return path


def rebuilt(rows, x):
    """A polynomial or spline from its coefficient CSV alone, read without the program's own parser."""
    total = np.zeros_like(x)
    for row in rows:
        knot, power = re.fullmatch(r"(?:1|\w+|max\(\w+ - ([\d.]+), 0\))(?:\^(\d))?", row["basis"]).groups()
        base = 1.0 if row["basis"] == "1" else x if knot is None else np.maximum(x - float(knot), 0)
        total += float(row["value"]) * base ** int(power or 1)
    return total
