"""The dialogs that choose a batch's members."""

from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from curvefit_gui.gui.widgets.labels import TextLabel, described


def choose_folder(parent: QWidget, start: Path) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, "Fit every file in a folder", str(start))
    return [Path(name)] if name else []


def choose_files(parent: QWidget, start: Path) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Fit these files", str(start))[0]]


def choose_columns(parent: QWidget, names: Sequence[str], ticked: Collection[str]) -> tuple[str, ...]:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Y columns")
    listed = described(QListWidget(), "Y columns", "Each ticked column is fitted with the current model.")
    for name in names:
        QListWidgetItem(name, listed).setCheckState(
            Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
        )
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    for widget in (TextLabel("Fit the current model to each of:"), listed, buttons):
        layout.addWidget(widget)
    accepted = dialog.exec()
    chosen = tuple(name for at, name in enumerate(names) if listed.item(at).checkState() == Qt.CheckState.Checked)
    dialog.deleteLater()
    return chosen if accepted else ()
