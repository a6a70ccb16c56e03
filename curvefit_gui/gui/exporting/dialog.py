"""Every format with its options and a preview. It is also where a failed export is explained."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QHideEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QPlainTextEdit,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from curvefit_gui.errors import Error
from curvefit_gui.export import FORMATS, Format, provenance
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting import preferences
from curvefit_gui.gui.exporting.exporter import Exporter, no_fit, with_view
from curvefit_gui.gui.exporting.options_form import OptionsForm
from curvefit_gui.gui.exporting.preview import Preview, preview
from curvefit_gui.gui.widgets.labels import Message, TextLabel, described

OFFERED = tuple(each for each in FORMATS if each.writer)
"""The project is saved from the File menu."""
PREVIEW_JOB = "export preview"
TYPING_MILLISECONDS = 120


class ExportDialog(QDialog):
    def __init__(self, document: Document, exporter: Exporter, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._exporter = document, exporter
        self.setWindowTitle("Export")
        self.formats = described(QListWidget(), "Format", "What to export.")
        self.formats.setSpacing(2)
        self.formats.addItems([each.label for each in OFFERED])
        self.formats.setCurrentRow(0)
        self.formats.setFixedWidth(self.formats.sizeHintForColumn(0) + 28)
        self.description, self.form = TextLabel(tone="muted", wrap=True), OptionsForm()
        self.failure, self.warning, self.remark = Message(), Message(), Message()
        self.text = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview", "The start of the file.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.image = described(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview", "The figure, as in the plot.")
        self.image.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.text)
        self._pages.addWidget(self.image)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.export_button = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        described(self.export_button, "Export", "Choose a file, and write it.")
        self._lay_out(buttons)
        self.export_button.setDefault(True)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._start_preview)
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        self.formats.currentRowChanged.connect(self._choose)
        for signal in (self.form.changed, document.fit_changed, document.view_changed, document.overlays_changed):
            signal.connect(self._outdate)
        document.opened.connect(self.form.forget_data)
        self.resize(940, 620)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        details = QVBoxLayout()
        for widget in (self.description, self.form, self.remark, self.warning):
            details.addWidget(widget)
        details.addWidget(self._pages, 1)
        body = QHBoxLayout()
        body.setSpacing(12)
        body.addWidget(self.formats)
        body.addLayout(details, 1)
        whole = QVBoxLayout(self)
        whole.addWidget(self.failure)
        whole.addLayout(body, 1)
        whole.addWidget(buttons)

    @property
    def chosen(self) -> Format:
        return OFFERED[max(self.formats.currentRow(), 0)]

    def present(self, chosen: Format | None = None, failure: Error | None = None) -> None:
        if chosen is not None:
            self.formats.setCurrentRow(OFFERED.index(chosen))
        self.show()
        self.raise_()
        self.activateWindow()
        self._choose()
        self.failure.say(failure)
        (self.form.max_error if "max_error" in self.chosen.options else self.formats).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._pages.currentWidget() is self.image:
            self._outdate()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._document.jobs.cancel(PREVIEW_JOB)
        super().hideEvent(event)

    def _choose(self) -> None:
        self.description.setText(self.chosen.description)
        self.failure.say(None)
        self._show(Preview(remark="Preparing the preview…"))
        self._start_preview()

    def _outdate(self) -> None:
        if self.isVisible():
            self._document.jobs.cancel(PREVIEW_JOB)
            self.export_button.setEnabled(True)
            self._pause.start()

    def _start_preview(self) -> None:
        document, chosen = self._document, self.chosen
        self._pause.stop()
        document.jobs.cancel(PREVIEW_JOB)
        if not self.isVisible():
            return
        fit = document.current_fit
        self.form.show_for(chosen, document.fit.curve.output.unit if document.fit else None)
        self.warning.say(fit and provenance.warning(fit), "warning")
        try:
            options = with_view(document, chosen, self.form.values(chosen))
        except Error as error:
            self._refuse(error)
            return
        if document.error:
            self._refuse(no_fit(document.error))
        elif fit is None:
            self._show(Preview(remark="Waiting for the fit…"))
        else:
            room = self._pages.size() * self.devicePixelRatioF()
            work = partial(preview, fit, chosen, options, (room.width(), room.height()))
            document.jobs.start(PREVIEW_JOB, work, self._show, self._refuse)

    def _show(self, shown: Preview) -> None:
        self.remark.say(shown.remark, "text")
        self.export_button.setEnabled(True)
        wrapping = QPlainTextEdit.LineWrapMode
        self.text.setLineWrapMode(wrapping.WidgetWidth if self.chosen.name == "workbook" else wrapping.NoWrap)
        self.text.setPlainText(shown.text)
        self._pages.setCurrentWidget(self.image if shown.image else self.text)
        if shown.image:
            for layout in self.findChildren(QVBoxLayout):
                layout.activate()
            picture, room = QPixmap(), self._pages.size() * self.devicePixelRatioF()
            picture.loadFromData(shown.image)
            if picture.width() > room.width() or picture.height() > room.height():
                picture = picture.scaled(
                    room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self.image.setPixmap(picture)

    def _refuse(self, error: Error) -> None:
        self._show(Preview())
        self.remark.say(error)
        self.export_button.setEnabled(False)

    def _export(self) -> None:
        try:
            options = self.form.values(self.chosen)
        except Error as error:
            self._refuse(error)
            return
        self.failure.say(None)
        if self._exporter.ask_and_export(self, self.chosen, options):
            if "separator" in options:
                preferences.remember_csv_marks(options["separator"], options["decimal"])
            if not self.failure.text():
                self.accept()
