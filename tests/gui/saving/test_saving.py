import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curvefit_gui.gui.document import Document
from curvefit_gui.gui.home import home
from curvefit_gui.gui.saving import Saving, autosave
from curvefit_gui.model import parse_formula
from curvefit_gui.project.file import load
from tests.gui.driving import open_columns, settle, wave, write_csv
from tests.gui.saving.dialogs import Answers, type_file_names

CRASH = """
import os, sys, pathlib
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.home import home
from curvefit_gui.gui.saving import Saving, autosave
autosave.DELAY_MILLISECONDS = 10
app, document, window = QApplication(), Document(), QWidget()
saving = Saving(document, window)
document.opened.connect(lambda: document.set_options("Edit", ridge=3))
document.open_file(pathlib.Path(sys.argv[1]))
timer = QTimer(interval=10, timeout=lambda: any(home().glob("recovery/*/unsaved.json")) and os._exit(0))
timer.start()
app.exec()
"""


@pytest.fixture
def start(qtbot, monkeypatch):
    """Starts a window that has nothing but saving in it."""
    monkeypatch.setattr(autosave, "DELAY_MILLISECONDS", 10)
    started, holder = [], QWidget()
    answers = Answers(holder)

    def start():
        widget, document = QWidget(), Document()
        qtbot.addWidget(widget)
        widget.show()
        widget.activateWindow()
        qtbot.waitActive(widget)
        started.append(
            SimpleNamespace(widget=widget, document=document, saving=Saving(document, widget), answers=answers)
        )
        return started[-1]

    yield start
    answers.timer.stop()
    for window in started:
        window.document.jobs.shut_down()
        window.saving.close()


@pytest.fixture
def window(start, qtbot, tmp_path):
    window = start()
    open_columns(qtbot, window.document, tmp_path, **wave())
    window.document.set_model(parse_formula("y ~ spline(x, n=3)"), "Edit")
    settle(qtbot, window.document)
    return window


def press_save(qtbot, window):
    window.widget.activateWindow()
    qtbot.waitUntil(window.widget.isActiveWindow)
    qtbot.keyClick(window.widget, Qt.Key_S, Qt.ControlModifier)
    settle(qtbot, window.document)


def notes():
    return list(home().glob("recovery/*/unsaved.json"))


def test_ctrl_s_asks_once_and_the_project_reopens(window, start, qtbot, tmp_path, monkeypatch):
    type_file_names(monkeypatch, tmp_path / "run 1.5")
    press_save(qtbot, window)
    window.document.set_options("Edit", ridge=2)
    window.document.set_view(log_x=True)
    press_save(qtbot, window)
    assert not window.document.modified
    (tmp_path / "data.csv").unlink()
    later = start()
    later.saving.open_project(tmp_path / "run 1.5.curvefit")
    settle(qtbot, later.document)
    assert later.document.fit.coefficients == window.document.fit.coefficients
    assert later.document.view.log_x
    assert window.answers.asked == []


def test_a_name_that_gains_its_suffix_does_not_replace_a_file_unasked(window, qtbot, tmp_path, monkeypatch):
    (tmp_path / "a.curvefit").write_text("earlier")
    type_file_names(monkeypatch, tmp_path / "a")
    press_save(qtbot, window)
    assert (tmp_path / "a.curvefit").read_text() == "earlier"
    assert "exists" in window.answers.asked[0]


@pytest.mark.parametrize(
    ("answer", "name", "opens"),
    [("Cancel", "a", False), ("Discard", "a", True), ("Save", "a", True), ("Save", "", False), ("Save", "no/a", False)],
)
def test_opening_something_else_asks_first(answer, name, opens, window, qtbot, tmp_path, monkeypatch):
    type_file_names(monkeypatch, *[tmp_path / name] * bool(name))
    window.answers.planned = [answer]
    window.document.open_file(write_csv(tmp_path / "other.csv", a=[1, 2, 3], b=[2, 4, 7]))
    settle(qtbot, window.document)
    assert ("a" in window.document.table) == opens
    assert (tmp_path / "a.curvefit").exists() == (answer == "Save" and opens)
    assert any("was not saved" in text for text in window.answers.asked) == (name == "no/a")


def test_another_windows_save_is_not_replaced_unasked(window, qtbot, tmp_path):
    path = tmp_path / "a.curvefit"
    window.saving.save_to(path)
    settle(qtbot, window.document)
    os.utime(path, (1e9, 1e9))
    window.document.set_options("Edit", ridge=2)
    press_save(qtbot, window)
    assert load(path).work.named.options.ridge == 0
    window.answers.planned = ["Replace"]
    press_save(qtbot, window)
    assert load(path).work.named.options.ridge == 2


def test_a_damaged_project_leaves_the_work_open(window, qtbot, tmp_path):
    (tmp_path / "bad.curvefit").write_bytes(b"PK cut off")
    window.answers.planned = ["Discard"]
    with qtbot.waitSignal(window.document.open_failed) as failure:
        window.saving.open_project(tmp_path / "bad.curvefit")
    assert "damaged" in str(failure.args[0])
    assert window.document.modified


def test_an_edit_rewrites_the_work_but_not_the_data(window, qtbot, tmp_path):
    qtbot.waitUntil(lambda: bool(notes()))
    (data,), (work,) = (list(home().glob(f"recovery/*/*-{part}.curvefit")) for part in ("data", "work"))
    written = data.stat()
    window.document.set_options("Edit", ridge=2)
    qtbot.waitUntil(lambda: load(data, work_path=work).work.named.options.ridge == 2)
    assert (data.stat().st_mtime_ns, data.stat().st_ino) == (written.st_mtime_ns, written.st_ino)
    window.saving.save_to(tmp_path / "a.curvefit")
    qtbot.waitUntil(lambda: not notes())


def test_an_open_windows_work_is_not_offered_and_closing_leaves_nothing(window, start, qtbot):
    qtbot.waitUntil(lambda: bool(notes()))
    second = start()
    second.saving.offer_recovery()
    second.saving.close()
    assert (second.answers.asked, len(notes())) == ([], 1)
    window.saving.close()
    assert not any((home() / "recovery").iterdir())


def test_the_start_after_a_crash_offers_the_work(start, qtbot, tmp_path):
    subprocess.run([sys.executable, "-c", CRASH, write_csv(tmp_path / "run.csv", **wave())], check=True, timeout=60)
    (tmp_path / "run.csv").unlink()
    (left,), window = notes(), start()
    window.answers.planned = ["Later", "Restore"]
    window.saving.offer_recovery()
    assert not window.document.is_open
    window.saving.offer_recovery()
    settle(qtbot, window.document)
    assert (window.document.fit.options.ridge, len(window.document.table), window.document.modified) == (3, 200, True)
    qtbot.waitUntil(lambda: not left.parent.exists())
    assert len(notes()) == 1
