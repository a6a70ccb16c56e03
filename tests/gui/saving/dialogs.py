"""Answering the dialogs that saving and batches open."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox


class Answers(QObject):
    """Clicks the buttons in `planned`, one for each question, and dismisses any other. `asked` has their texts."""

    def __init__(self, parent):
        super().__init__(parent)
        self.planned, self.asked = [], []
        self.timer = QTimer(self, interval=5)
        self.timer.timeout.connect(self._answer)
        self.timer.start()

    def _answer(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox):
            self.asked.append(box.text())
            wanted = self.planned.pop(0) if self.planned else box.escapeButton().text()
            QTest.mouseClick(next(each for each in box.buttons() if each.text() == wanted), Qt.LeftButton)


def type_file_names(monkeypatch, *paths):
    """What the system's file dialog will return, in turn; then it is cancelled."""
    names = iter(map(str, paths))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (next(names, ""), ""))
