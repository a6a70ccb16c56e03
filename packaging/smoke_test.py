"""Use an installed CurveFit from outside, with no Python on the PATH: `smoke_test.py COMMANDS_FOLDER PROBE...`.

PROBE is the command that runs window_probe.py on that installation. This script's own interpreter only writes the
inputs and judges the results. The window is offscreen unless QT_QPA_PLATFORM says otherwise.
"""

import csv
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from sample_files import X, Y, write_samples

from curvefit_gui.export import FORMATS

PATIENCE_SECONDS = 300
PARABOLA = np.polynomial.polynomial.polyfit(X, Y, 2)
SIGNATURES = {
    ".c": b"return",
    ".csv": b",",
    ".curvefit": b"PK",
    ".html": b"data:image/",
    ".pdf": b"/FontFile2",
    ".png": b"IEND",
    ".py": b"def predict(",
    ".svg": b"</svg>",
    ".xlsx": b"xl/workbook.xml",
}
_PASSED_ON = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "QT_QPA_PLATFORM", "SYSTEMROOT", "WINDIR")


class Installation:
    def __init__(self, commands: Path, probe: list[str], folder: Path) -> None:
        self.commands, self.probe, self.folder = commands, probe, folder
        self.samples = write_samples(folder / "Meßdaten 1")
        self.data = folder / "Meßdaten 1/run.csv"
        self.environment = {
            "QT_QPA_PLATFORM": "offscreen",
            "LANG": "C.UTF-8",
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(("PATH", "HOME", "USERPROFILE", "TEMP", "CURVEFIT_HOME"), str(folder)),
        }

    def run(self, *words: str | Path) -> bytes:
        done = subprocess.run(
            words, cwd=self.folder, env=self.environment, capture_output=True, timeout=PATIENCE_SECONDS
        )
        complaints = done.stderr.decode(errors="replace")
        failed = done.returncode or "Traceback" in complaints or "Warning" in complaints
        assert not failed, f"{words} ended with status {done.returncode}:\n{complaints}"
        return done.stdout

    def curvefit(self, *words: str | Path) -> bytes:
        return self.run(self.commands / "curvefit", *words)

    def fitted(self, *words: str | Path) -> dict[str, float]:
        return {
            row["basis"]: row["value"] for row in json.loads(self.curvefit("fit", *words, "--json"))["coefficients"]
        }

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def reads_every_format_in_a_parallel_batch(installed: Installation) -> None:
    installed.curvefit("batch", "y ~ poly(x, 2)", *installed.samples, "--jobs", "2", "-o", "summary.csv")
    rows = installed.rows("summary.csv")
    assert [row["error"] for row in rows] == [""] * len(installed.samples)
    assert_allclose([float(row["x^2"]) for row in rows], PARABOLA[2])
    assert json.loads(installed.curvefit("inspect", installed.data, "--json"))["rows"] == len(X)


def fits_an_equation(installed: Installation) -> None:
    found = installed.fitted(installed.data, "y = a*exp(-x/tau) + c")
    assert_allclose([found["a"], found["tau"], found["c"]], [5, 0.4, 1], rtol=0.02)


def fits_a_shape(installed: Installation) -> None:
    # The free parabola turns upwards before x = 1, so the constraint binds there.
    found = installed.fitted(installed.data, "y ~ poly(x, 2)", "--shape", "decreasing")
    assert PARABOLA[1] + 2 * PARABOLA[2] > 0.1
    assert abs(found["x"] + 2 * found["x^2"]) < 1e-3


def writes_every_export(installed: Installation) -> None:
    names = [f"{each.name}{each.suffix}" for each in FORMATS]
    outputs = [word for name, each in zip(names, FORMATS, strict=True) for word in ("-o", name, "--format", each.name)]
    installed.curvefit("fit", installed.data, "y ~ poly(x, 2)", *outputs, "--max-error", "0.01")
    for path in map(installed.folder.joinpath, names):
        assert SIGNATURES[path.suffix] in path.read_bytes(), f"{path.name} is incomplete"
    expected = np.polynomial.polynomial.polyval(X, PARABOLA)
    assert_allclose([float(row["value"]) for row in installed.rows("coefficients.csv")], PARABOLA)
    assert_allclose(runpy.run_path(str(installed.folder / "python.py"))["predict"](X), expected)
    installed.curvefit("apply", "project.curvefit", installed.data, "-o", "applied.csv")
    assert_allclose([float(row["fit"]) for row in installed.rows("applied.csv")], expected)


def opens_a_file_in_the_window(installed: Installation) -> None:
    settings, log = installed.folder / "settings.ini", installed.folder / "errors.log"
    command = [installed.commands / "curvefit-gui", installed.data, "y ~ spline(x, n=3)"]
    with subprocess.Popen(command, cwd=installed.folder, env=installed.environment) as window:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            # A file joins the recent ones once it is open.
            while not (settings.exists() and b"run.csv" in settings.read_bytes()):
                assert not log.exists(), log.read_text(encoding="utf-8")
                assert window.poll() is None and time.monotonic() < deadline, "the window did not open the file"
                time.sleep(0.2)
            # Windows cannot send Ctrl+C to a program that has no console.
            if os.name != "nt":
                window.send_signal(signal.SIGINT)
                assert window.wait(30) == 0, "the window did not close cleanly"
        finally:
            window.kill()
    assert not log.exists(), log.read_text(encoding="utf-8")


def shows_every_example_and_exports_clicked_knots(installed: Installation) -> None:
    installed.run(*installed.probe, installed.data, installed.folder / "clicked.csv")
    assert sum(row["basis"].startswith("max(") for row in installed.rows("clicked.csv")) == 3


CHECKS = (
    reads_every_format_in_a_parallel_batch,
    fits_an_equation,
    fits_a_shape,
    writes_every_export,
    opens_a_file_in_the_window,
    shows_every_example_and_exports_clicked_knots,
)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="curvefit-smoke-", ignore_cleanup_errors=True) as folder:
        installed = Installation(Path(sys.argv[1]).absolute(), sys.argv[2:], Path(folder))
        for check in CHECKS:
            check(installed)
            print(f"  ok: {check.__name__.replace('_', ' ')}", flush=True)


if __name__ == "__main__":
    main()
