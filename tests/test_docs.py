"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import curvefit_gui as cf
from curvefit_gui.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def files_that_the_manual_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources" / "examples", "resources/examples")
    x = np.linspace(0.01, 1, 60)
    y = 2 * x - 0.3 * x**2 + np.random.default_rng(0).normal(0, 0.005, 60)
    columns = {"x": x, "strain": x, "load": 300 * x, "R": 1e4 * x, "T": 80 - 30 * y, "sensor": np.arange(60) % 2}
    columns |= dict.fromkeys(["y", "force", "signal", "ch1", "ch2", "ch3"], y)
    names = ["run7.lvm", "run8.lvm", "log.txt", "runs/a.lvm", "sensors/a.csv", "sensors/b.csv"]
    for name in [*names, *(f"{stem}.csv" for stem in ("probe", "readings", "cell", "load_cell", "all", "rig"))]:
        Path(name).parent.mkdir(exist_ok=True)
        np.savetxt(name, np.column_stack(list(columns.values())), "%.6f", ";", header=";".join(columns), comments="")
    Path("log.txt").write_text("0;1,5\n1;2,5\n2;3,5\n", encoding="utf-8")
    cf.fit("run7.lvm", "force ~ poly(strain, 2)").export("force.curvefit")


@pytest.mark.usefixtures("files_that_the_manual_names")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page):
    table = cf.read("run7.lvm")
    known = {"cf": cf, "table": table, "fit": cf.fit(table, "force ~ poly(strain, 2)"), "readings": table["signal"]}
    for language, code in blocks(page):
        if language == "python":
            exec(code, known)
        for line in code.replace("\\\n", "").splitlines():
            if language == "sh" and line.startswith("curvefit "):
                assert main(shlex.split(line, comments=True)[1:]) == 0, line
