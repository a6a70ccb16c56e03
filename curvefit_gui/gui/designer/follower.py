"""Telling a view when to catch up with the document."""

from PySide6.QtCore import QObject, QTimer, Signal

from curvefit_gui.gui.document import Document

DRAG_REFRESH_MS = 100


class Follower(QObject):
    """`due` follows each change at once. During a drag it comes only as often as numbers can be read."""

    due = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._timer = QTimer(self, singleShot=True, interval=DRAG_REFRESH_MS)
        self._timer.timeout.connect(self.due)
        for signal in (document.edited, document.fit_changed, document.table_changed):
            signal.connect(self._changed)

    def _changed(self) -> None:
        if not self.document.dragging:
            self._timer.stop()
            self.due.emit()
        elif not self._timer.isActive():
            self._timer.start()
