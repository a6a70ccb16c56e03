"""The banner that says why a file did not open, and asks the one question that a file can leave open."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from curvefit_gui.data.read_options import DATE_ORDERS
from curvefit_gui.gui.data_panel.importing import Importing
from curvefit_gui.gui.widgets.controls import tool_button
from curvefit_gui.gui.widgets.labels import Message, described
from curvefit_gui.project.file_name import is_project

DATE_EXAMPLES = {
    "dmy": "03/04/25 is 3 April 2025.",
    "mdy": "03/04/25 is 4 March 2025.",
    "ymd": "03/04/25 is 25 April 2003.",
}


class OpenProblem(QFrame):
    def __init__(self, importing: Importing) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._importing = importing
        self.message = Message()
        layout = QHBoxLayout(self)
        layout.addWidget(self.message, 1)
        self.order_buttons = {}
        for order, words in DATE_ORDERS.items():
            button = self.order_buttons[order] = described(QPushButton(words.capitalize()), words, DATE_EXAMPLES[order])
            button.clicked.connect(partial(self._choose_order, order))
            layout.addWidget(button)
        self.settings_button = described(
            QPushButton("Import settings…"), "Import settings", "Say how the file is laid out."
        )
        self.settings_button.clicked.connect(importing.show_settings)
        close = tool_button("Dismiss", "Hide this message.", "remove", flat=True)
        close.clicked.connect(importing.dismiss)
        layout.addWidget(self.settings_button)
        layout.addWidget(close)
        importing.changed.connect(self._follow)
        self.hide()

    def _choose_order(self, order: str, _checked: bool = False) -> None:
        self._importing.change(date_order=order)

    def _follow(self) -> None:
        error, source = self._importing.error, self._importing.unopened
        asking = error is not None and error.option == "date_order"
        self.message.say(error, "warning" if asking else "error")
        for button in self.order_buttons.values():
            button.setVisible(asking)
        readable = not isinstance(source, Path) or (source.is_file() and not is_project(source))
        self.settings_button.setVisible(readable and not asking)
        self.setVisible(error is not None and not self._importing.dialog_is_open)
