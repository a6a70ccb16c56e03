"""The line in which a reference curve is typed."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.expression import spell_name
from curvefit_gui.gui.canvas.curves import reference_values
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described


class ReferenceBar(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.message = document, Message()
        self.line = described(
            QLineEdit(clearButtonEnabled=True),
            "Reference curve",
            "A curve to draw beside the fit, such as a datasheet's. Enter draws it; an empty line removes it.",
        )
        self.line.returnPressed.connect(self._apply)
        done = described(QPushButton("Draw"), "Draw the reference curve", "Draw this curve and close the line.")
        done.clicked.connect(self._apply)
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 0, 8, 4)
        for column, widget in enumerate((TextLabel("Reference curve"), self.line, done)):
            grid.addWidget(widget, 0, column)
        grid.addWidget(self.message, 1, 1, 1, 2)
        document.opened.connect(self.hide)
        self.hide()

    def open(self) -> None:
        self.line.setText(self.document.view.reference or "")
        self.line.setPlaceholderText(f"For example 0.5 + 2*{spell_name(str(self.document.view.x))}")
        self.message.say(None)
        self.show()
        self.line.setFocus()

    def _apply(self) -> None:
        text = self.line.text().strip()
        try:
            if text:
                reference_values(text, str(self.document.view.x), np.ones(1))
        except Error as error:
            self.message.say(error)
            return
        self.document.set_view(reference=text or None)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)
