"""Fifty simulated sensors, one file corrupt: a table with pass or fail, and a project that opens without the files."""

import shutil

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from tests.export.fits import read_csv
from tests.gui.driving import write_csv
from tests.gui.jobs.user import CTRL
from tests.gui.saving.dialogs import type_file_names

PRESSURE = np.linspace(0, 100, 21)
NOISY, CORRUPT, TOLERANCE = (7, 31), 23, 0.01


def write_sensors(folder):
    """Each readable file's coefficients and verdict, by its name."""
    random, expected = np.random.default_rng(8), {}
    folder.mkdir()
    for number in range(1, 51):
        path = folder / f"sensor {number}.csv"
        if number == CORRUPT:
            path.write_bytes(bytes(range(32)) * 20)
            continue
        noise = random.normal(0, 0.02 if number in NOISY else 0.002, len(PRESSURE))
        output = 0.5 + random.normal(0.04, 4e-4) * PRESSURE + 2e-5 * PRESSURE**2 + noise
        write_csv(path, **{"pressure (kPa)": PRESSURE, "output (V)": output})
        values = np.polyfit(PRESSURE, output, 2)
        passes = np.abs(output - np.polyval(values, PRESSURE)).max() <= TOLERANCE
        expected[path.name] = (pytest.approx(values[1]), pytest.approx(values[0]), "pass" if passes else "fail")
    return expected


def shown(user):
    return [[cell.text for cell in row.values()] for row in user.table("Batch results")]


def test_a_folder_becomes_one_table_and_a_project(user, monkeypatch):
    expected = write_sensors(folder := user.folder / "sensors")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.click("Fit a folder")
    user.type("Degree", "2\r")
    user.type("Tolerance", "0,01\r")
    assert user.bench.batch.status.text() == "47 pass, 2 fail, 1 error"
    named = "No result: sensor 23.csv. Outside the tolerance: sensor 7.csv, sensor 31.csv."
    assert user.bench.batch.message.text() == named

    summary, project = user.folder / "summary.csv", user.folder / "sensors.curvefit"
    type_file_names(monkeypatch, summary, project)
    user.click("Export…")
    rows = {row["file"]: row for row in read_csv(summary)}
    assert rows.pop(f"sensor {CORRUPT}.csv")["result"] == "error"
    found = {name: (float(row["pressure"]), float(row["pressure^2"]), row["result"]) for name, row in rows.items()}
    assert found == expected

    before = shown(user)
    user.key("S", CTRL)
    assert not user.window.isWindowModified()
    shutil.rmtree(folder)
    user.menu("Examples", "Drop test")
    user.activate(user.window)
    assert user.document.batch is None
    user.menu("File", "Open recent", project.name)
    assert shown(user) == before
