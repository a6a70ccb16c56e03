"""Running exports on workers, each with the fit that belongs to the work as it stands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from curvefit_gui.errors import Error
from curvefit_gui.export import Format, export, provenance
from curvefit_gui.export.formats import EQUATION_STYLES
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.exporting.destination import ask_destination


def with_view(document: Document, chosen: Format, options: dict[str, Any]) -> dict[str, Any]:
    """The options, and what the format takes of how the fit is being shown."""
    view = document.view
    overlays = [fits for supplier, fits in document.overlays.items() if view.overlay_models or supplier != "models"]
    shown = {"view": view, "overlays": sum(overlays, ())}
    return {name: value for name, value in (shown | options).items() if name in chosen.options}


def no_fit(error: Error) -> Error:
    return Error(f"There is no fit to export. {error}")


class Exporter(QObject):
    failed = Signal(object, object)
    """The `Format`, or None for a copied equation, and the `Error`."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._waiting: list[tuple[Format | None, Callable[[Fit], None]]] = []
        document.fit_changed.connect(self._start_waiting)
        document.opened.connect(self._drop_waiting)
        document.jobs.cancelled.connect(self._announce_cancelled)

    def ask_and_export(self, parent: QWidget, chosen: Format, options: dict[str, Any]) -> bool:
        """Whether the user chose a file."""
        path = ask_destination(parent, self._document, chosen)
        if path is not None:
            self._when_fitted(chosen, partial(self._export, chosen, path, options))
        return path is not None

    def copy_equation(self, style: str) -> None:
        self._when_fitted(None, partial(self._copy, style))

    def _when_fitted(self, chosen: Format | None, start: Callable[[Fit], None]) -> None:
        self._waiting.append((chosen, start))
        self._start_waiting()
        if self._waiting:
            self._document.announced.emit("The export will follow as soon as the fit is done.")

    def _start_waiting(self) -> None:
        fit, error = self._document.current_fit, self._document.error
        while self._waiting and (fit or error):
            chosen, start = self._waiting.pop(0)
            if fit is not None:
                start(fit)
            elif error is not None:
                self._fail(chosen, no_fit(error))

    def _drop_waiting(self) -> None:
        while self._waiting:
            self._fail(self._waiting.pop(0)[0], Error("The data changed before its fit was done. Export again."))

    def _export(self, chosen: Format, path: Path, options: dict[str, Any], fit: Fit) -> None:
        document = self._document
        inputs = [document.project_path, *document.workspace.input_files]
        work = partial(export, fit, path, chosen.name, inputs, **with_view(document, chosen, options))
        marks = " with semicolons" * (options.get("separator") == ";")
        done = partial(self._announce, f'Exported "{path.name}"{marks}.', provenance.warning(fit))
        # A kind of its own, so that one export does not cancel another.
        failed = partial(self._fail, chosen)
        document.jobs.start(f"export to {path}", work, done, failed, f"Exporting {path.name}", apart=True)

    def _copy(self, style: str, fit: Fit) -> None:
        def write() -> tuple[str, str | None]:
            from curvefit_gui.export.equation_text import equation_text, excel_cells

            cells = excel_cells(fit) if style == "excel" else {}
            places = ", ".join(f"{name} from {cell}" for name, cell in cells.items())
            return equation_text(fit, style), f"It reads {places}." if places else None

        def put(written: tuple[str, str | None]) -> None:
            QGuiApplication.clipboard().setText(written[0])
            self._announce(f"Copied the equation: {EQUATION_STYLES[style]}.", provenance.warning(fit), written[1])

        self._document.jobs.start("copy equation", write, put, partial(self._fail, None))

    def _announce(self, *sentences: str | None) -> None:
        self._document.announced.emit(" ".join(filter(None, sentences)))

    def _announce_cancelled(self, kind: str) -> None:
        if kind.startswith("export to "):
            self._announce("The export was cancelled.")

    def _fail(self, chosen: Format | None, error: Error) -> None:
        outcome = Error(f"{'Not copied' if chosen is None else 'Not exported'}. {error}", error.option)
        self._announce(str(outcome))
        self.failed.emit(chosen, outcome)
