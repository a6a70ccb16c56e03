"""What the user should know about the fit."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.results.tab import ResultTab, grey_out, pad
from curvefit_gui.gui.widgets.labels import described


class NoticesTab(ResultTab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = described(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True),
            "Notices",
            "Rows left out, and what the fit found or had to decide.",
        )
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        layout = QVBoxLayout(self)
        pad(layout)
        layout.addWidget(self.text)

    def refresh(self) -> None:
        fit = self.document.fit
        text = "\n".join(f"•  {notice}" for notice in fit.notices) or "Nothing to report." if fit else ""
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        grey_out(self.text, self.document.stale)
