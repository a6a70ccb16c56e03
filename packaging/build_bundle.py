"""Build the application that needs no Python, in a clean environment, then try a copy of it away from the checkout."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from environments import HERE, ROOT, copy_sources, fresh_environment, pip, run

DIST = ROOT / "dist"
MACOS = sys.platform == "darwin"
BUNDLE = DIST / ("CurveFit.app" if MACOS else "CurveFit")
PROBE = "window_probe.exe" if os.name == "nt" else "window_probe"


def build(python: Path, work: Path) -> Path:
    """Returns the window's probe: a program frozen from the same modules, which is no part of the bundle."""
    places = ("--workpath", work, "--distpath", DIST)
    run(python, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "curvefit.spec", cwd=work)
    if MACOS:
        shutil.rmtree(DIST / "CurveFit")
    return work / "curvefit" / PROBE


def pack() -> Path:
    name = DIST / f"CurveFit-{platform.system()}-{platform.machine()}".lower()
    # tar keeps the links and the permissions, which zip would lose.
    return Path(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", DIST, BUNDLE.name))


def try_unpacked(python: Path, archive: Path, probe: Path, folder: Path) -> None:
    shutil.unpack_archive(archive, folder)
    commands = folder / BUNDLE.name / ("Contents/MacOS" if MACOS else "")
    run(python, HERE / "smoke_test.py", commands, shutil.copy(probe, commands))


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="curvefit-bundle-") as name:
        scratch = Path(name)
        print("Installing into a clean environment", flush=True)
        python = fresh_environment(scratch / "environment")
        pip(python, "install", f"{copy_sources(scratch / 'sources')}[bundle]")
        print("Building", flush=True)
        probe = build(python, scratch)
        archive = pack()
        try_unpacked(python, archive, probe, scratch / "Prüfstand 7")
    unpacked = sum({each.st_ino: each.st_size for each in map(Path.lstat, BUNDLE.rglob("*"))}.values())
    print(f"{BUNDLE}: {unpacked / 1e6:.0f} MB\n{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
