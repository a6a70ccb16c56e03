"""The dialogs that stand between the user and a loss."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from curvefit_gui.gui.widgets.labels import described

_Role = QMessageBox.ButtonRole


def ask(parent: QWidget | None, question: str, detail: str, safe: str, risky: str = "", neither: str = "Cancel") -> str:
    """The text of the chosen button. Enter chooses `safe`, and Escape `neither`."""
    box = QMessageBox(QMessageBox.Icon.Question, "CurveFit", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    roles = {safe: _Role.AcceptRole, risky: _Role.DestructiveRole, neither: _Role.RejectRole}
    buttons = {text: described(box.addButton(text, role), text, text) for text, role in roles.items() if text}
    box.setDefaultButton(buttons[safe])
    box.setEscapeButton(buttons[neither])
    box.exec()
    chosen = next((text for text, button in buttons.items() if button is box.clickedButton()), neither)
    box.deleteLater()
    return chosen


def ask_where(parent: QWidget | None, title: str, kind: str, suggestion: Path) -> Path | None:
    """A file to write, with the suggestion's suffix. The user has agreed to replace it if it exists."""
    suffix = suggestion.suffix
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"{kind} (*{suffix})")
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() == suffix:
        return path
    # The file dialog asked about the name as typed, which is another file.
    path = path.with_name(path.name + suffix)
    if path.exists() and ask(parent, f'"{path.name}" exists.', "Replace it?", "Keep it", "Replace") != "Replace":
        return None
    return path
