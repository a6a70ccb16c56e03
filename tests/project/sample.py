"""Writes a simulated project that uses every field of the file format.

    python -m tests.project.sample tests/project/format1.curvefit

Run it once for each new format, under a new name: the committed samples stand for files that users hold.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from curvefit_gui.batches.browsing import recipe_of
from curvefit_gui.batches.running import run_batch
from curvefit_gui.data.preparation import Correction, DerivedColumn, FitRange, Preparation, exclude_rows
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_text
from curvefit_gui.data.table import with_origins
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import parse_formula
from curvefit_gui.project.batch_record import BatchRecord, BatchRow
from curvefit_gui.project.file import save
from curvefit_gui.project.view import View
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

ROWS = 60


def logger_text():
    random = np.random.default_rng(1)
    lines = ["Simulated logger", "when;load (kN);reading;s;probe"]
    for row in range(ROWS):
        load = row / 6
        reading = "-9999" if row == 7 else f"{2 + 3 * load - 0.1 * load**2 + 0.05 * random.normal():.4f}"
        numbers = f"{load:.4f};{reading};0.05".replace(".", ",")
        lines.append(f"03/04/2024 {10 + row // 30}:{2 * row % 60:02}:00;{numbers};{'Aµ'[row % 2]}")
    return "\n".join([*lines, "End of run"])


def sample():
    reading = ReadOptions(
        "utf-8", ";", ",", 2, 1, "dmy", False, {"probe": "text"}, {"reading": "signal"}, {"reading": "mV"}
    )
    table = with_origins(read_text(logger_text(), reading, "run.csv"), {"when": np.datetime64("2024-04-03T09:00:00")})
    table = replace(table, source=replace(table.source, path=Path("/data/run.csv")), included=np.arange(ROWS) != 20)
    preparation = Preparation(
        (DerivedColumn("h", "hours(when)", "h"),),
        (Correction("signal", 3, "3.47"),),
        "load > 0.1",
        FitRange("load", 0.0, 9.5),
    )
    quadratic = parse_formula("signal ~ poly(load, 2) + fourier(h, period=1, harmonics=1)")
    quadratic = quadratic.with_term(1, replace(quadratic.terms[1], enabled=False))
    constrained = FitOptions(
        "bootstrap", 0.9, 200, 5, 0.01, "1/s", None, "huber", ("increasing",), ((0, 2),), (), 0.2, "random", None, 0.5
    )
    held = FitOptions(sigma="s", hold={"c": 2}, test_fraction=0.5, split_by="probe")
    models = (
        NamedModel("Spline", parse_formula("signal ~ spline(load, knots=[3, 6], degree=2)"), constrained),
        NamedModel("Quadratic", quadratic, FitOptions(intervals="analytic", tolerance=0.1)),
        NamedModel("Equation", parse_formula("signal ~ 0 + equation(c + a*load + b*load^2, a=3, b=0)"), held),
        NamedModel("Drift", parse_formula("log(signal) ~ when + rbf(h, n=3, width=0.5)"), FitOptions(ridge="auto")),
    )
    view = View("load", "predicted", "prediction", True, True, True, True, False, False, False, True, True, "2 + 3*x")
    workspace = Workspace(
        table,
        Work(models, 1, exclude_rows(preparation, np.array([11, 12]))),
        replace(view, x_range=(1.0, 9.0), y_range=(2.0, 25.0)),
    )
    batch = run_batch(replace(recipe_of(workspace), by="probe", columns=("signal",)), [("run.csv", table)])
    lost = BatchRow("lost.csv", Path("/data/lost.csv"), error="It is empty.")
    return replace(workspace, batch=BatchRecord(batch.recipe, (*batch.rows, lost)))


if __name__ == "__main__":
    save(sample(), sys.argv[1])
