"""The designer and the formula line in one window, and a user's hands."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QHBoxLayout, QWidget

from curvefit_gui.gui.designer import Designer, FormulaLine
from tests.gui.driving import open_columns, settle, wave

Key, LEFT, CONTROL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


class Bench(QWidget):
    def __init__(self, qtbot, document, folder):
        super().__init__()
        self.qtbot, self.document, self.folder = qtbot, document, folder
        self.designer, self.formula = Designer(document), FormulaLine(document)
        self.designer.setFixedWidth(290)
        layout = QHBoxLayout(self)
        layout.addWidget(self.formula)
        layout.addWidget(self.designer)
        undo = document.undo_stack.createUndoAction(self)
        undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.addActions([undo, *self.designer.model_actions])
        self.resize(800, 700)

    def open(self, formula=None, **columns):
        open_columns(self.qtbot, self.document, self.folder, formula, **(columns or wave()))
        return self.editor(0) if self.designer.cards else None

    def settle(self):
        settle(self.qtbot, self.document)
        # Without a display, a popup takes the activation from the window and does not hand it back.
        if not (QApplication.activePopupWidget() or QApplication.activeModalWidget()):
            self.activateWindow()
            self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self)

    def editor(self, position):
        return self.designer.cards[position].editor

    def section(self, title):
        section = self.designer.sections[title]
        self.click(section.header)
        return section.form

    @property
    def text(self):
        return self.formula.field.text()

    @property
    def term(self):
        return self.document.model.terms[0]

    @property
    def steps(self):
        return self.document.undo_stack.index()

    def click(self, widget):
        assert widget.isVisible()
        spot = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
        QTest.mouseClick(widget, LEFT, pos=spot)
        self.settle()

    def receiver(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            QTest.keyClick(self.receiver(), key, modifier)
        self.settle()

    def keys(self, text):
        for character in text:
            QTest.keyClicks(self.receiver(), character)

    def write(self, field, text):
        assert field.isVisible()
        field.setFocus()
        QTest.keyClick(field, Key.Key_A, CONTROL)
        QTest.keyClick(field, Key.Key_Delete)
        self.keys(text)

    def enter(self, field, text):
        self.write(field, text)
        self.press(Key.Key_Return)

    def pick(self, combo, label):
        self.click(combo)
        combo.view().setCurrentIndex(combo.model().index(combo.findText(label), 0))
        QTest.keyClick(combo.view(), Key.Key_Return)
        self.settle()

    def pick_choice(self, field, label):
        field.setFocus()
        self.press(Key.Key_Down)
        row = next(row for row, word in enumerate(field.listed) if word.label.startswith(label))
        popup = QApplication.activePopupWidget()
        QTest.mouseClick(popup.viewport(), LEFT, pos=popup.visualRect(popup.model().index(row, 0)).center())
        self.settle()

    def pick_action(self, menu, *texts):
        menu.popup(QPoint(50, 50))
        action = next(action for action in menu.actions() if action.text().partition("\t")[0] == texts[0])
        if texts[1:]:
            self.pick_action(action.menu(), *texts[1:])
        else:
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        menu.hide()
        self.settle()

    def click_cell(self, table, row, column):
        box = table.visualRect(table.model().index(row, column))
        QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
        self.settle()

    def enter_cell(self, table, row, column, text):
        table.setFocus()
        table.setCurrentIndex(table.model().index(row, column))
        self.press(Key.Key_F2)
        self.enter(QApplication.focusWidget(), text)
        self.settle()

    def wheel(self, widget):
        at, none = QPointF(widget.rect().center()), Qt.KeyboardModifier.NoModifier
        event = QWheelEvent(
            at, at, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(widget, event)
        self.settle()


def column(table, number):
    return [row[number] for row in table.cells.rows]
