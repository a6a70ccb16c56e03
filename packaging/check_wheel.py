"""Install CurveFit from a wheel and from a git URL, each into a fresh environment, and try it there."""

import sys
import tempfile
import zipfile
from pathlib import Path

from environments import HERE, copy_sources, fresh_environment, pip, run


def missing_from(wheel: Path, sources: Path) -> set[str]:
    places = {"curvefit_gui": "curvefit_gui", "resources": "curvefit_gui/resources"}
    expected = {
        f"{place}/{path.relative_to(sources / folder).as_posix()}"
        for folder, place in places.items()
        for path in (sources / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        return expected - set(archive.namelist())


def install_and_try(python: Path, requirement: str | Path) -> None:
    print(f"Installing {requirement}", flush=True)
    pip(python, "install", requirement)
    run(python, HERE / "smoke_test.py", python.parent, python, HERE / "window_probe.py")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="curvefit-wheel-") as name:
        scratch = Path(name)
        sources = copy_sources(scratch / "sources")
        # A repository of its own, so that uncommitted changes are checked too.
        unsigned = ("-c", "user.name=check_wheel", "-c", "user.email=", "-c", "commit.gpgsign=false")
        run("git", "init", "--quiet", cwd=sources)
        run("git", "add", "--all", cwd=sources)
        run("git", *unsigned, "commit", "--quiet", "--message", "Sources", cwd=sources)
        python = fresh_environment(scratch / "from-wheel")
        pip(python, "wheel", "--no-deps", "--wheel-dir", scratch, sources)
        (wheel,) = scratch.glob("*.whl")
        if missing := missing_from(wheel, sources):
            sys.exit(f"The wheel lacks: {', '.join(sorted(missing))}")
        install_and_try(python, wheel)
        install_and_try(fresh_environment(scratch / "from-git"), f"git+{sources.as_uri()}")


if __name__ == "__main__":
    main()
