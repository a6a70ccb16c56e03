"""What can be checked in seconds. `make wheel` and `make bundle` build the real things and try them."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import import_module, metadata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="part of the Linux bundle")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def names(requirements):
    return {re.match(r"[\w.-]+", each)[0].lower().replace("_", "-") for each in requirements}


def imports(folder):
    nodes = [node for path in (ROOT / folder).rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}


def distributions(folder):
    owners = metadata.packages_distributions()
    own = {"curvefit_gui", "tests", "benchmarks", "scripts"}
    tops = {module.partition(".")[0] for module in imports(folder)} - sys.stdlib_module_names - own
    return names(owner for top in tops for owner in owners.get(top, [top]))


def test_the_dependencies_are_exactly_what_is_imported():
    assert distributions("curvefit_gui") == names(PROJECT["dependencies"])


def test_every_requirement_has_a_tested_version():
    extras = PROJECT["optional-dependencies"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pinned = names(line for line in lines if "==" in line)
    assert names([*PROJECT["dependencies"], *extras["test"], *extras["bundle"]]) <= pinned


def test_a_file_left_out_of_the_wheel_is_noticed(script, tmp_path):
    for name in ("curvefit_gui/api.py", "curvefit_gui/new/part.py", "resources/icons/app.svg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    with zipfile.ZipFile(tmp_path / "a.whl", "w") as wheel:
        wheel.writestr("curvefit_gui/api.py", "")
    missing = script("check_wheel").missing_from(tmp_path / "a.whl", tmp_path)
    assert missing == {"curvefit_gui/new/part.py", "curvefit_gui/resources/icons/app.svg"}


def test_the_program_loads_no_library_that_the_bundle_leaves_out(script):
    libraries = sorted(each for each in imports("curvefit_gui") if not each.startswith("curvefit_gui"))
    # A None in sys.modules makes the import fail, as it would in the bundle.
    code = f"import sys; sys.modules.update(dict.fromkeys({script('trimming').UNUSED_MODULES}))\n"
    code += "".join(f"import {module}\n" for module in libraries)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("place", "used"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        (r"PySide6\plugins\platforms\qwindows.dll", True),
        (r"PySide6\plugins\iconengines\qsvgicon.dll", True),
        ("matplotlib/mpl-data/fonts/ttf/DejaVuSans-Oblique.ttf", True),
        ("curvefit_gui/resources/icons/app.svg", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        (r"PySide6\translations\qt_de.qm", False),
        ("matplotlib/mpl-data/fonts/ttf/DejaVuSerif-Bold.ttf", False),
    ],
)
def test_each_system_keeps_the_files_that_it_needs(script, place, used):
    assert script("trimming").is_used(place) == used


def test_icons_are_drawn_for_windows_and_macos(script, tmp_path, qapp):
    script("icons").write_icons(ROOT / "resources/icons/app.svg", tmp_path)
    for name, pixels in (("curvefit.ico", 256), ("curvefit.icns", 1024)):
        with Image.open(tmp_path / name) as image:
            assert image.size == (pixels, pixels)
            assert np.ptp(np.asarray(image.convert("L"))) > 100


def test_notices_cover_what_is_bundled_and_nothing_else(script, tmp_path):
    bundled = [import_module(name).__file__ for name in ("jinja2", "PySide6.QtCore")]
    script("notices").write_notices(bundled, tmp_path / "notices.txt")
    text = (tmp_path / "notices.txt").read_text(encoding="utf-8")
    assert "Pallets" in text and "The Qt Company" in text and "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "pytest" not in text


@linux_only
def test_the_menu_entry_names_the_folder_it_was_added_from(tmp_path):
    folder = shutil.copytree(ROOT / "packaging/linux", tmp_path / "my tools")
    shutil.copy(ROOT / "resources/icons/app.svg", folder / "curvefit.svg")
    subprocess.run(["sh", folder / "add-to-menu.sh"], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    entry = (tmp_path / "applications/curvefit.desktop").read_text(encoding="utf-8")
    assert re.findall("Exec=.*", entry) == [f'Exec="{folder}/curvefit-gui" %f']
    assert (tmp_path / "icons/hicolor/scalable/apps/curvefit.svg").is_file()
