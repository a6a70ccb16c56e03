"""From files, folders and patterns to the list of files in a batch."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from curvefit_gui.batches.summary import is_summary
from curvefit_gui.errors import Error
from curvefit_gui.project.file_name import SUFFIX

NOT_DATA = {SUFFIX, ".tdms_index", ".ini", ".db", ".md", ".py", ".c", ".html", ".pdf", ".svg", ".png", ".jpg", ".jpeg"}
"""What a folder of measurements also tends to hold. Any other suffix may be an instrument's."""


def expand(given: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """A folder gives the data files directly in it. Patterns are expanded here, because Windows' shells do not.

    A name that matches nothing stays, to become a row with its error.
    """
    files: list[Path] = []
    for word in [os.fspath(each) for each in given]:
        if os.path.isdir(word):  # noqa: PTH112 - unlike Path.is_dir, it raises for no name
            found = _data_files(glob.escape(word) + os.sep + "*")
            if not found:
                raise Error(f'The folder "{word}" holds no data files. Choose the one that they are directly in.')
            files += found
        else:
            files += (not os.path.lexists(word) and _data_files(word)) or [Path(word)]
    if not files:
        raise Error("A batch needs at least one file.")
    return files


def _data_files(pattern: str) -> list[Path]:
    matches = map(Path, glob.glob(pattern, recursive=True))  # noqa: PTH207 - Path.glob takes no absolute pattern
    return sorted(filter(_may_be_data, matches), key=lambda path: natural_order(str(path)))


def _may_be_data(path: Path) -> bool:
    """Excel marks an open workbook with a file named ~$…, and the last run's table may lie among the data."""
    if path.suffix.lower() in NOT_DATA or path.name.startswith("~$"):
        return False
    return not path.exists() or (path.is_file() and not is_summary(path))


def natural_order(name: str) -> list[str]:
    """A key that puts run2 before run10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def short_names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with as many of their folders as it takes to tell them apart."""
    depth, deepest = 1, max(len(path.parts) for path in paths)
    while depth < deepest and len({path.parts[-depth:] for path in paths}) < len(set(paths)):
        depth += 1
    return [str(Path(*path.parts[-depth:])) for path in paths]
