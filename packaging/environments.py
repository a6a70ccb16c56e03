"""Fresh virtual environments, and a copy of the sources that no earlier build has touched."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
_BUILD_FILES = ("pyproject.toml", "setup.py", "README.md", ".gitignore")


def run(*words: str | Path, cwd: Path | None = None) -> None:
    if status := subprocess.run(words, cwd=cwd).returncode:
        sys.exit(f"Exit status {status} from: {' '.join(map(str, words))}")


def pip(python: Path, command: str, *words: str | Path) -> None:
    quietly = ("--quiet", "--disable-pip-version-check")
    run(python, "-m", "pip", command, *quietly, "--constraint", ROOT / "constraints.txt", *words)


def fresh_environment(folder: Path) -> Path:
    """Returns its interpreter, beside which pip puts the commands."""
    venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def copy_sources(folder: Path) -> Path:
    """setuptools builds in place, and would pack deleted modules that linger in the checkout's build folder."""
    for name in ("curvefit_gui", "resources"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in _BUILD_FILES:
        shutil.copy(ROOT / name, folder)
    return folder
