import csv
import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QListWidget

from curvefit_gui.data.preparation import exclude_rows
from curvefit_gui.gui.batch import BatchPanel
from curvefit_gui.gui.saving import Saving
from curvefit_gui.model import parse_formula
from tests.batches.sensors import X, reading, write_sensors
from tests.gui.driving import open_columns, settle
from tests.gui.saving.dialogs import Answers, type_file_names


class Driver:
    def __init__(self, qtbot, document):
        self.qtbot, self.document, self.panel = qtbot, document, BatchPanel(document)
        self.saving, self.answers = Saving(document, self.panel), Answers(self.panel)
        qtbot.addWidget(self.panel)
        self.panel.resize(840, 300)
        self.panel.show()

    def settle(self):
        settle(self.qtbot, self.document)

    def press(self, button):
        self.qtbot.mouseClick(button, Qt.LeftButton)
        self.settle()

    def click(self, row, modifier=Qt.NoModifier):
        table = self.panel.table
        self.qtbot.mouseClick(
            table.viewport(), Qt.LeftButton, modifier, table.visualRect(table.cells.index(row, 0)).center()
        )
        self.settle()

    def choose(self, text):
        menu = self.panel.split_menu
        menu.popup(QPoint())
        action = next(each for each in menu.actions() if text in each.text())
        self.qtbot.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
        self.settle()

    def column(self, header):
        cells = self.panel.table.cells
        return [row[cells.headers.index(header)].text for row in cells.rows]

    @property
    def slope(self):
        return round(self.document.current_fit.coefficients[1].value)


@pytest.fixture
def driver(qtbot, document):
    driver = Driver(qtbot, document)
    yield driver
    driver.saving.close()


@pytest.fixture
def folder(driver, tmp_path, monkeypatch):
    """A folder that has been fitted with a line, from an empty window."""
    folder = write_sensors(tmp_path / "sensors")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    driver.panel.open_action.trigger()
    driver.settle()
    driver.document.set_model(parse_formula("y ~ x"), "Edit")
    driver.qtbot.waitUntil(lambda: "has changed" in driver.panel.message.text())
    driver.press(driver.panel.run_button)
    return folder


def test_a_folder_becomes_a_table_that_reopens_without_it(driver, folder, tmp_path, monkeypatch):
    panel = driver.panel
    driver.qtbot.keyClicks(panel.tolerance, "0.05\r")
    driver.settle()
    assert [text.split()[1] for text in driver.column("Result")] == ["Pass", "Error:", "Fail", "Pass", "Pass"]
    assert panel.status.text() == "3 pass, 1 fail, 1 error"
    type_file_names(monkeypatch, tmp_path / "summary", tmp_path / "sensors.curvefit")
    driver.press(panel.export_button)
    rows = list(csv.DictReader((tmp_path / "summary.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert float(rows[4]["x"]) == pytest.approx(np.polyfit(X, reading(10), 1)[0], rel=1e-12)
    driver.saving.save_action.trigger()
    driver.settle()
    shown = panel.table.cells.rows
    open_columns(driver.qtbot, driver.document, tmp_path, a=X, b=X**2)
    assert not panel.table.isVisible()
    shutil.rmtree(folder)
    driver.saving.open_project(tmp_path / "sensors.curvefit")
    driver.settle()
    assert (panel.table.cells.rows, panel.message.tone, driver.answers.asked) == (shown, "muted", [])
    driver.click(3)
    assert "cannot be opened" in panel.message.text()
    assert driver.slope == 1


def test_rows_open_without_a_question_and_keep_the_table(driver, folder):
    for row, slope in ((4, 10), (2, 3), (1, 3)):
        driver.click(row)
        assert (driver.slope, driver.panel.table.selected_rows()) == (slope, [row])
    assert driver.panel.message.text().startswith("s2.csv: ")
    driver.qtbot.keyClick(driver.panel.table, Qt.Key_Up)
    driver.settle()
    assert (driver.slope, driver.panel.message.text(), driver.answers.asked) == (1, "No result: s2.csv.", [])
    assert driver.document.modified


def test_selected_rows_are_overlaid_in_any_order(driver, folder):
    header = driver.panel.table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(0) + 15, 5)
    for _ in range(2):
        driver.qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=place)
    assert driver.column("File")[0] == "s10.csv"
    driver.click(0)
    driver.click(3, Qt.ShiftModifier)
    overlaid = {name: round(fit.coefficients[1].value) for name, fit in driver.document.overlays["batch"]}
    assert overlaid == {"s10.csv": 10, "s4.csv": 4, "s3.csv": 3}
    driver.click(1)
    assert not driver.document.overlays.get("batch")


def test_each_files_exclusions_stay_with_it(driver, folder):
    document = driver.document
    for row, excluded in ((0, [1]), (2, [4, 5])):
        driver.click(row)
        document.set_preparation(exclude_rows(document.preparation, np.array(excluded)), "Exclude")
        driver.click(4)
        assert (len(driver.answers.asked), driver.slope) == (1 + bool(row), row + 1)
        driver.press(driver.panel.run_button)
    assert driver.column("Rows") == ["39", "", "38", "40", "40"]
    driver.click(0)
    assert (len(document.fit.rows), len(driver.answers.asked)) == (39, 2)


def test_groups_of_the_open_file(driver, tmp_path):
    columns = {"x": np.tile(X, 2), "y": np.r_[reading(1), reading(4)], "id": np.repeat(["a", "b"], 40)}
    open_columns(driver.qtbot, driver.document, tmp_path, "y ~ x", **columns)
    driver.choose("group of id")
    for row, slope in ((1, 4), (0, 1)):
        driver.click(row)
        assert (driver.slope, driver.panel.message.text()) == (slope, "")
    driver.press(driver.panel.run_button)
    assert driver.column("Group") == ["a", "b"]


def test_y_columns_of_the_open_file(driver, tmp_path):
    open_columns(driver.qtbot, driver.document, tmp_path, "a ~ x", x=X, a=reading(1), b=reading(3), c=reading(4))

    def untick_b():
        listed = QApplication.activeModalWidget().findChild(QListWidget)
        listed.setCurrentRow(1)
        driver.qtbot.keyClick(listed, Qt.Key_Space)
        driver.qtbot.keyClick(listed.window(), Qt.Key_Return)

    QTimer.singleShot(0, untick_b)
    driver.choose("Y columns")
    driver.click(1)
    assert (driver.column("Column"), driver.slope, driver.panel.message.text()) == (["a", "c"], 4, "")


def test_stop_keeps_the_earlier_table(driver, folder):
    earlier = driver.document.batch
    driver.panel.run_files([folder] * 500)
    assert driver.panel.run_button.text() == "Stop"
    driver.press(driver.panel.run_button)
    assert (driver.document.batch, driver.panel.run_button.text()) == (earlier, "Run again")


def test_bad_choices_are_explained(driver, folder, tmp_path):
    driver.qtbot.keyClicks(driver.panel.tolerance, "-1\r")
    assert "negative" in driver.panel.message.text()
    (tmp_path / "empty").mkdir()
    driver.panel.run_files([tmp_path / "empty"])
    driver.settle()
    assert "no data files" in driver.panel.message.text()
    assert len(driver.column("File")) == 5


def test_saving_cannot_replace_the_only_copy_of_a_projects_data(driver, folder, tmp_path):
    driver.saving.save_to(tmp_path / "a.curvefit")
    driver.settle()
    driver.click(2)
    assert driver.document.project_path == tmp_path / "a.curvefit"
    shutil.copy(folder / "s10.csv", folder / "s3.csv")
    driver.click(3)
    assert (driver.slope, driver.document.project_path) == (4, None)
    driver.click(2)
    assert driver.slope == 10
    assert "s3.csv has changed" in driver.panel.message.text()
