"""What the user last chose when exporting."""

from pathlib import Path

from curvefit_gui.gui.home import settings

CSV_MARKS = {
    "Commas, decimal point (1.5,2.5)": {"separator": ",", "decimal": "."},
    "Semicolons, decimal comma (1,5;2,5)": {"separator": ";", "decimal": ","},
    "Semicolons, decimal point (1.5;2.5)": {"separator": ";", "decimal": "."},
}


def folder() -> Path | None:
    stored = settings().value("export/folder")
    return Path(str(stored)) if stored and Path(str(stored)).is_dir() else None


def remember_folder(path: Path) -> None:
    settings().setValue("export/folder", str(path))


def csv_marks() -> dict[str, str]:
    stored = settings().value("export/csv")
    offered = list(CSV_MARKS.values())
    return next((marks for marks in offered if "".join(marks.values()) == stored), offered[0])


def remember_csv_marks(separator: str, decimal: str) -> None:
    settings().setValue("export/csv", separator + decimal)
