"""Asking where an export should go."""

import re
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curvefit_gui.export import Format
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting import preferences
from curvefit_gui.gui.saving.questions import ask_where
from curvefit_gui.project.examples import FOLDER as EXAMPLES

_ENDINGS = {"python": "curve", "c": "curve", "workbook": "fit", "png": "fit", "svg": "fit", "pdf": "fit"}


def suggested_path(document: Document, chosen: Format) -> Path:
    """Never the data file's own name, and one that Python can import."""
    source = document.workspace.table.source
    beside = document.project_path or (source.path if source else None)
    stem = re.sub(r"\W+", "_", beside.stem if beside else document.model.target).strip("_")[:80]
    # The examples lie inside the installation, which may be read-only and is replaced by an upgrade.
    own = beside.parent if beside and beside.parent != EXAMPLES and beside.parent.is_dir() else Path.home()
    folder = preferences.folder() or own
    return folder / f"{stem}_{_ENDINGS.get(chosen.name, chosen.name)}{chosen.suffix}"


def ask_destination(parent: QWidget, document: Document, chosen: Format) -> Path | None:
    kind = chosen.label.partition(" (")[0]
    path = ask_where(parent, f"Export: {chosen.label}", kind, suggested_path(document, chosen))
    if path is not None:
        preferences.remember_folder(path.parent)
    return path
