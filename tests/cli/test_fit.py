import json
import os
import shlex
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import curvefit_gui as cf
from curvefit_gui.cli import fit as fit_command
from curvefit_gui.cli.arguments import EXAMPLES, parser
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.export import ExportOptions
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.project.file import load, save
from curvefit_gui.project.view import View
from tests.batches.sensors import X, reading

COMMAND = [sys.executable, "-m", "curvefit_gui.cli"]


def facts(result):
    assert result.status == 0, result.err
    return json.loads(result.out, parse_constant=pytest.fail)


def test_every_option_has_a_flag():
    flags = parser().parse_args(["fit", "a.csv"]).flags
    wanted = {field.name for kind in (FitOptions, ReadOptions) for field in fields(kind)}
    wanted |= {f"export_{field.name}" for field in fields(ExportOptions)} - {"export_view", "export_overlays"}
    assert wanted <= flags.keys()


@pytest.mark.parametrize("command", EXAMPLES)
def test_the_examples_in_the_help_parse(command, curvefit):
    shown = curvefit(f"{command} --help").out
    for example in EXAMPLES[command]:
        assert example in shown
        assert parser().parse_args([command, *shlex.split(example)]).command == command


def test_flags_reach_the_fit(curvefit):
    found = facts(curvefit("fit s4.csv 'y ~ u' --name x=t --derive u=2*t --where 't >= 5' --through 0,1 --json"))
    u, y = 2 * X[X >= 5], reading(4)[X >= 5]
    assert_allclose([row["value"] for row in found["coefficients"]], [1, u @ (y - 1) / (u @ u)])


def test_undefined_numbers_are_null(curvefit):
    found = facts(curvefit("fit s1.csv 'y ~ x' --where 'row <= 2' --json"))
    assert found["coefficients"][1]["std_error"] is None


def test_the_default_output_is_rounded_and_has_units(curvefit):
    lines = [line.split() for line in curvefit("fit s4.csv 'y ~ x'").out.splitlines()]
    assert f"{np.polyfit(X, reading(4), 1)[0]:.5f}" == next(line[1] for line in lines if line[:1] == ["x"])
    assert next(line for line in lines if line[:1] == ["RMSE"])[-1] == "V"


def test_each_output_has_its_own_format(curvefit):
    result = curvefit("fit s1.csv 'y ~ x' -o a.csv -o b.csv --format curve --points 7 --csv-decimal comma")
    assert result.status == 0, result.err
    assert Path("a.csv").read_text(encoding="utf-8-sig").startswith("term;basis;value")
    assert len(Path("b.csv").read_text(encoding="utf-8-sig").splitlines()) == 8


def test_flags_and_a_formula_override_a_projects(curvefit):
    first = facts(curvefit("fit s1.csv 'y ~ x' --where 'x > 5' --ridge 2 -o a.curvefit --json"))
    Path("s1.csv").unlink()
    assert facts(curvefit("fit a.curvefit --json")) == first
    changed = facts(curvefit("fit a.curvefit 'y ~ u' --derive u=x^2 --ridge 0 --json -o b.curvefit"))
    assert (changed["formula"], changed["statistics"]["n"]) == ("y ~ u", 20)
    assert cf.load("b.curvefit").options.ridge == 0
    assert facts(curvefit("inspect b.curvefit --json"))["models"] == [{"name": "Model 1", "formula": "y ~ u"}]
    assert curvefit("fit a.curvefit -o a.curvefit").status == 2


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("fit s1.csv", "needs a formula"),
        ("fit gone.csv 'y ~ x'", "gone.csv"),
        ("fit s2.csv 'y ~ x'", "s2.csv"),
        ("fit s1.csv 'y ~ x' --test-fraction 2", "--test-fraction must"),
        ("fit s1.csv 'y ~ x' --first-row 0", "--first-row is"),
        ("fit s1.csv 'y ~ x' --robust hubert", "--robust must"),
        ("fit s1.csv 'y ~ x' --sigma nothing", "--sigma"),
        ("fit s1.csv 'y ~ x' --level nan", "--level"),
        ("fit s1.csv 'y ~ x' --through 1,a", "--through"),
        ("fit s1.csv 'y ~ x' --derive u", "--derive"),
        ("fit s1.csv 'y ~ x' -o a.csv --dpi 100", "--dpi"),
        ("fit gone.csv 'y ~ x' -o a.csv -o a.doc", "a.doc"),
        ("fit s1.csv 'y ~ x' -o a.csv -o nowhere/b.csv", "no folder"),
        ("fit s1.csv 'y ~ x' -o a.csv -o ./a.csv", "same name"),
        ("fit s1.csv 'y ~ x' -o a.csv -o ../sensors/s1.csv", "input"),
        ("batch 'y ~ x' . -o s1.csv", "input"),
        ("batch 'y ~ x' . --jobs 0", "--jobs"),
        ("apply s1.csv s3.csv -o a.csv", "not a CurveFit project"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(line, named, curvefit):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = curvefit(line)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert named in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_inspect_accounts_for_every_line(curvefit):
    Path("log.csv").write_text("t (s),v\n" + "1,2\n2,3\n" * 5 + "\x1b[2Jreset\n" + "4,\n5,7\n" * 5)
    found, shown = facts(curvefit("inspect log.csv --json")), curvefit("inspect log.csv").out
    assert found["rows"] == 20
    assert found["columns"][1] == {"name": "v", "unit": None, "kind": "number", "missing": 5, "min": 2, "max": 7}
    assert "line 12:" in shown
    assert "\x1b" not in shown


def test_ctrl_c_ends_quietly(curvefit, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(fit_command, "read_file", interrupt)
    result = curvefit("fit s1.csv 'y ~ x'")
    assert (result.status, result.err) == (130, "curvefit: Interrupted.\n")


def test_help_and_version_need_no_numpy():
    result = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--version"], capture_output=True)
    assert result.stdout.split() == [b"curvefit", cf.__version__.encode()]
    assert b"numpy" not in result.stderr


def test_a_narrow_console_and_a_closed_pipe(curvefit):
    words = [*COMMAND, "fit", "s1.csv", "y ~ x"]
    assert b"R\\xb2" in subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()


def test_a_projects_figure_shows_its_other_models(curvefit):
    workspace = load(Path(__file__).parents[1] / "project/format1.curvefit")
    save(replace(workspace, view=View("load")), "a.curvefit")
    assert curvefit("fit a.curvefit --model Spline -o a.svg").status == 0
    assert "Quadratic" in Path("a.svg").read_text(encoding="utf-8")


def test_flags_may_come_before_the_formula(curvefit):
    assert curvefit("fit s1.csv --level 0.9 'y ~ x'").out == curvefit("fit s1.csv 'y ~ x' --level 0.9").out != ""
    assert "unrecognized arguments: more" in curvefit("fit s1.csv --level 0.9 'y ~ x' more").err
