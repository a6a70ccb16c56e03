"""The files that were opened or saved last."""

from pathlib import Path

from curvefit_gui.gui.home import settings

KEPT = 8


def recent_files() -> list[Path]:
    return [Path(name) for name in settings().value("recent", [], list)]  # type: ignore[attr-defined]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:KEPT])


def forget_files() -> None:
    settings().remove("recent")
