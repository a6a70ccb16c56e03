"""The banner that says why a file did not open, and asks the questions that a file can leave open."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from curvefit_gui.gui.data_panel.importing import Importing
from curvefit_gui.gui.widgets.controls import tool_button
from curvefit_gui.gui.widgets.labels import Message, described
from curvefit_gui.project.file_name import is_project

ANSWERS = {
    ("date_order", "dmy"): ("Day first", "03/04/25 is 3 April 2025."),
    ("date_order", "mdy"): ("Month first", "03/04/25 is 4 March 2025."),
    ("date_order", "ymd"): ("Year first", "03/04/25 is 25 April 2003."),
    ("decimal", ","): ("Decimal comma", "1,234 is a little over one, and 1.234 is over a thousand."),
    ("decimal", "."): ("Decimal point", "1.234 is a little over one, and 1,234 is over a thousand."),
}


class OpenProblem(QFrame):
    def __init__(self, importing: Importing) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._importing = importing
        self.message = Message()
        layout = QHBoxLayout(self)
        layout.addWidget(self.message, 1)
        self.answers = {}
        for (option, value), (words, example) in ANSWERS.items():
            button = self.answers[value] = described(QPushButton(words), words, example)
            button.clicked.connect(partial(self._answer, option, value))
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

    def _answer(self, option: str, value: str, _checked: bool = False) -> None:
        self._importing.change(**{option: value})

    def _follow(self) -> None:
        error, source = self._importing.error, self._importing.unopened
        # The reader's last sentence names the option and the values that fit; here buttons take its place.
        question, _, way_out = str(error).rpartition(" Set ")
        offered = [value for option, value in ANSWERS if error and error.option == option and f'"{value}"' in way_out]
        if offered:
            self.message.say(question, "warning")
        else:
            self.message.say(error)
        for value, button in self.answers.items():
            button.setVisible(value in offered)
        readable = not isinstance(source, Path) or (source.is_file() and not is_project(source))
        self.settings_button.setVisible(readable)
        self.setVisible(error is not None and not self._importing.dialog_is_open)
