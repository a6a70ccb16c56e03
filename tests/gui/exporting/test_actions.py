from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from curvefit_gui.export import FORMATS
from curvefit_gui.gui.exporting import ExportActions
from curvefit_gui.gui.exporting.destination import suggested_path
from curvefit_gui.gui.exporting.dialog import OFFERED
from curvefit_gui.model import parse_formula
from curvefit_gui.project.examples import examples
from tests.export.fits import read_csv
from tests.gui.driving import open_columns, settle, wave

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


class Bench:
    """A window with the export actions, whose file dialog answers with `answer`."""

    def __init__(self, qtbot, document, monkeypatch):
        self.qtbot, self.document, self.window = qtbot, document, QWidget()
        self.actions = ExportActions(document, self.window)
        self.answer, self.suggested, self.said = "", [], []
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self._ask)
        document.announced.connect(self.said.append)
        qtbot.addWidget(self.window)
        self.window.show()
        with qtbot.waitActive(self.window):
            self.window.activateWindow()

    def _ask(self, parent, title, suggested, filters):
        self.suggested.append(suggested)
        return str(self.answer), filters

    def press_export(self, answer):
        self.answer = answer
        self.qtbot.keyClick(self.window, Qt.Key.Key_E, CONTROL)
        settle(self.qtbot, self.document)

    def choose(self, label):
        self.qtbot.keyClick(self.window, Qt.Key.Key_E, CONTROL | SHIFT)
        dialog = self.actions.dialog
        (item,) = dialog.formats.findItems(label, Qt.MatchFlag.MatchExactly)
        place = dialog.formats.visualItemRect(item).center()
        self.qtbot.mouseClick(dialog.formats.viewport(), Qt.MouseButton.LeftButton, pos=place)
        settle(self.qtbot, self.document)
        return dialog


@pytest.fixture
def bench(qtbot, document, monkeypatch, tmp_path):
    bench = Bench(qtbot, document, monkeypatch)
    assert not any(action.isEnabled() for action in bench.actions.menu.actions())
    open_columns(qtbot, document, tmp_path, "y ~ poly(x, 3)", **wave(60))
    return bench


def test_one_key_and_one_dialog_export_the_coefficients(bench, tmp_path):
    (tmp_path / "results").mkdir()
    bench.press_export(tmp_path / "results" / "out")
    values = [float(row["value"]) for row in read_csv(tmp_path / "results" / "out.csv")]
    assert values == [row.value for row in bench.document.fit.coefficients]
    assert "out.csv" in bench.said[-1]
    bench.press_export("")
    assert bench.suggested == [str(folder / "data_coefficients.csv") for folder in (tmp_path, tmp_path / "results")]


def test_an_example_is_not_exported_into_the_installation(qtbot, document):
    example = examples()[0]
    document.open_workspace(example.workspace, example.path)
    settle(qtbot, document)
    assert suggested_path(document, FORMATS[0]).parent == Path.home()


def test_an_export_waits_for_the_fit_under_way(bench, tmp_path):
    bench.document.set_model(parse_formula("y ~ poly(x, 5)"), "Edit")
    assert bench.document.current_fit is None
    bench.press_export(tmp_path / "out.csv")
    assert len(read_csv(tmp_path / "out.csv")) == 6


def test_a_stale_fit_is_never_exported(bench, tmp_path):
    bench.document.set_model(parse_formula("y ~ log(-x)"), "Edit")
    bench.press_export(tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    assert bench.actions.dialog.failure.isVisible()
    assert not bench.actions.dialog.export_button.isEnabled()


@pytest.mark.parametrize("replace", [False, True])
def test_an_added_suffix_asks_before_overwriting(replace, bench, tmp_path, monkeypatch):
    (tmp_path / "out.csv").write_text("old")
    text = "Replace" if replace else "Keep it"
    monkeypatch.setattr(QMessageBox, "exec", lambda box: next(b for b in box.buttons() if b.text() == text).click())
    bench.press_export(tmp_path / "out")
    assert ((tmp_path / "out.csv").read_bytes() != b"old") == replace


def test_a_failure_is_shown_and_the_data_file_survives(bench, tmp_path):
    before = (tmp_path / "data.csv").read_bytes()
    bench.press_export(tmp_path / "data.csv")
    assert bench.actions.dialog.failure.isVisible()
    assert "input files" in bench.actions.dialog.failure.text()
    assert (tmp_path / "data.csv").read_bytes() == before


def test_the_arrow_keys_preview_every_format(bench, qtbot):
    dialog = bench.choose(OFFERED[0].label)
    for each in OFFERED:
        assert dialog.chosen is each
        assert dialog.text.toPlainText() or (dialog.image.isVisible() and dialog.image.pixmap().width() > 300)
        qtbot.keyClick(dialog.formats, Qt.Key.Key_Down)
        settle(qtbot, bench.document)


def test_the_lookup_table_has_the_points_that_the_dialog_shows(bench, qtbot, tmp_path):
    dialog, bench.answer = bench.choose("Lookup table (CSV)"), tmp_path / "table.csv"
    qtbot.keyClicks(dialog.form.max_error, "0,01x")
    qtbot.waitUntil(lambda: "must be a number" in dialog.remark.text())
    assert not dialog.export_button.isEnabled()
    qtbot.keyClick(dialog.form.max_error, Qt.Key.Key_Backspace)
    qtbot.waitUntil(lambda: "0.01 allowed" in dialog.remark.text())
    shown = dialog.remark.text()
    qtbot.keyClick(dialog.form.max_error, Qt.Key.Key_Return)
    settle(qtbot, bench.document)
    assert shown.startswith(f"{len(read_csv(bench.answer))} points")
    assert not dialog.isVisible()


def test_choosing_float_shows_its_error(bench, qtbot):
    dialog = bench.choose("C function")
    qtbot.keyClick(dialog.form.precision, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: "float adds an error" in dialog.remark.text())
    assert "float predict(float in_x)" in dialog.text.toPlainText()


def test_the_shortcut_keeps_the_last_separators(bench, qtbot, tmp_path):
    dialog, bench.answer = bench.choose("Coefficients (CSV)"), tmp_path / "first.csv"
    qtbot.keyClick(dialog.form.marks, Qt.Key.Key_Down)
    qtbot.mouseClick(dialog.export_button, Qt.MouseButton.LeftButton)
    with qtbot.waitActive(bench.window):
        bench.window.activateWindow()
    bench.press_export(tmp_path / "second.csv")
    assert "," in read_csv(tmp_path / "second.csv", ";")[0]["value"]


def test_copy_equation(bench, qtbot):
    for action, part in zip(bench.actions.copy_menu.actions(), ("*x^3", "*A2^3", "x^{3}"), strict=True):
        action.trigger()
        settle(qtbot, bench.document)
        assert QApplication.clipboard().text().endswith(part)


class GreedyField(QLineEdit):
    """Keeps Ctrl+E on every platform, as Qt's fields do on X11."""

    def event(self, event):
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


def test_the_shortcut_exports_what_is_being_typed(bench, qtbot, tmp_path):
    field, bench.answer = GreedyField(bench.window), tmp_path / "out.csv"
    field.editingFinished.connect(lambda: bench.document.set_model(parse_formula(field.text()), "Edit"))
    field.show()
    field.setFocus()
    qtbot.keyClicks(field, "y ~ sin(x)")
    qtbot.keyClick(field, Qt.Key.Key_E, CONTROL)
    settle(qtbot, bench.document)
    assert [row["basis"] for row in read_csv(bench.answer)] == ["1", "sin(x)"]
