"""Asking where an export should go."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from curvefit_gui.export import Format
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting import preferences

_ENDINGS = {"python": "curve", "c": "curve", "workbook": "fit", "png": "fit", "svg": "fit", "pdf": "fit"}


def suggested_path(document: Document, chosen: Format) -> Path:
    """Never the data file's own name, and one that Python can import."""
    source = document.workspace.table.source
    beside = document.project_path or (source.path if source else None)
    stem = re.sub(r"\W+", "_", beside.stem if beside else document.model.target).strip("_")[:80]
    folder = preferences.folder() or (beside.parent if beside and beside.parent.is_dir() else Path.home())
    return folder / f"{stem}_{_ENDINGS.get(chosen.name, chosen.name)}{chosen.suffix}"


def ask_destination(parent: QWidget, document: Document, chosen: Format) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(
        parent,
        f"Export: {chosen.label}",
        str(suggested_path(document, chosen)),
        f"{chosen.label.partition(' (')[0]} (*{chosen.suffix})",
    )
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() != chosen.suffix:
        # The file dialog asked about the name as typed, which is another file.
        path = Path(name + chosen.suffix)
        if path.exists() and not _may_replace(parent, path):
            return None
    preferences.remember_folder(path.parent)
    return path


def _may_replace(parent: QWidget, path: Path) -> bool:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", "", buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f'"{path.name}" already exists. Replace it?')
    box.setDefaultButton(buttons.No)
    answer = box.exec()
    box.deleteLater()
    return answer == buttons.Yes
