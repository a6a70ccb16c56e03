"""Trying import settings, on the open file or on one that failed to open."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.errors import Error
from curvefit_gui.gui.document import Document
from curvefit_gui.lazy import lazy

if TYPE_CHECKING:
    from curvefit_gui.gui.data_panel.import_dialog import ImportDialog


class Importing(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.document, self._widget = document, parent
        self.options = ReadOptions()
        """What was last asked for, whether or not it worked."""
        self.error: Error | None = None
        self.unopened: Path | str | None = None
        """The file or pasted text that `error` is about, unless it is the open one."""
        self.dialog_is_open = False
        self._trying = False
        """Whether a read with `options` is under way."""
        document.opened.connect(self._opened)
        document.open_failed.connect(self._failed)

    @lazy
    def dialog(self) -> "ImportDialog":
        from curvefit_gui.gui.data_panel.import_dialog import ImportDialog

        return ImportDialog(self, self._widget.window())

    def change(self, **changes: Any) -> None:
        """Read again with these settings changed."""
        try:
            self.options, self._trying = replace(self.options, **changes), True
            if isinstance(self.unopened, Path):
                self.document.open_file(self.unopened, self.options)
            elif self.unopened is not None:
                self.document.open_text(self.unopened, self.options)
            else:
                self.document.reread(self.options)
            # No read starts if the user prefers to keep unsaved work.
            self._trying = self.document.jobs.is_running("open")
        except Error as error:
            self.error, self._trying = error, False
            self.changed.emit()

    def change_open_file(self, **changes: Any) -> None:
        self.dismiss()
        self.change(**changes)

    def reload(self) -> None:
        self.change_open_file()

    def dismiss(self) -> None:
        """Forget a failure, and turn back to the open file."""
        source = self.document.workspace.table.source if self.document.is_open else None
        self.options, self.error, self.unopened = source.asked if source else ReadOptions(), None, None
        self.changed.emit()

    def show_settings(self) -> None:
        self.dialog.show()
        self.dialog.raise_()

    def show_open_file(self) -> None:
        self.dismiss()
        self.show_settings()

    def show_left_out(self) -> None:
        self.show_open_file()
        self.dialog.show_left_out()

    def _opened(self) -> None:
        self._trying = False
        self.dismiss()

    def _failed(self, error: Error, source: Path | str) -> None:
        open_source = self.document.workspace.table.source if self.document.is_open else None
        is_open = open_source is not None and open_source.path == source
        pasted_again = isinstance(source, str) and self.unopened is None
        if not (self._trying and (source == self.unopened or is_open or pasted_again)):
            self.dismiss()
            if not is_open:
                self.options, self.unopened = ReadOptions(), source
        elif error.option == "names" and open_source:
            # A refused name must not fail every later change too.
            self.options = replace(self.options, names=open_source.asked.names)
        self.error, self._trying = error, False
        self.changed.emit()
