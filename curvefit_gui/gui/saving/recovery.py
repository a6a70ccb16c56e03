"""One window's copy of its unsaved work, in a locked folder that outlives only a crash."""

import json
import secrets
import shutil
import threading
import weakref
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from curvefit_gui import atomic
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.gui.home import home
from curvefit_gui.project.workspace import Workspace

NOTE = "unsaved.json"
"""Written last and removed first: a folder that has one is complete, and holds work that was not saved."""


@dataclass(frozen=True)
class Note:
    name: str
    project: str | None = None
    project_modified: int | None = None
    """When the project was last written, as the window knew it."""
    copy: str = ""
    """What the names of the data's and the work's files begin with."""


class Recovery:
    """`keep` and `forget` run on a worker."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / "recovery" / secrets.token_hex(8)
        self._lock = QLockFile(str(self.folder.with_suffix(".lock")))
        # The lock holds for as long as its process lives, however long that is.
        self._lock.setStaleLockTime(0)
        self._writing = threading.Lock()
        self._kept: weakref.ref[Table] | None = None
        self._copy, self._removed = "", False

    def claim(self) -> bool:
        """False if the folder belongs to a window that is open, or cannot be written."""
        with suppress(OSError):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def keep(self, workspace: Workspace, note: Note) -> None:
        """The data is written once for each table; an edit rewrites only the work."""
        from curvefit_gui.project.file import save

        with self._writing:
            if self._removed:
                return
            with suppress(OSError):
                self.folder.mkdir(mode=0o700, exist_ok=True)
            if self._kept is None or self._kept() is not workspace.table or not self._file("data").exists():
                self._kept, self._copy = None, secrets.token_hex(4)
                save(workspace, self._file("data"))
                self._kept = weakref.ref(workspace.table)
            save(workspace, self._file("work"), data=False)
            with atomic.replacing(self.folder / NOTE) as file:
                file.write(json.dumps(asdict(note) | {"copy": self._copy}).encode())
            for earlier in self.folder.glob("*.curvefit"):
                if not earlier.name.startswith(self._copy):
                    with suppress(OSError):
                        earlier.unlink()

    def forget(self) -> None:
        with self._writing, suppress(OSError):
            (self.folder / NOTE).unlink()

    def read_note(self) -> Note | None:
        try:
            note = Note(**json.loads((self.folder / NOTE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        self._copy = note.copy
        return note

    def restore(self) -> Workspace:
        from curvefit_gui.project.file import load

        try:
            return load(self._file("data"), work_path=self._file("work"))
        except Error as error:
            raise Error(f"The unsaved work in {self.folder} cannot be restored. {error}") from None

    def written_at(self) -> float:
        try:
            return (self.folder / NOTE).stat().st_mtime
        except OSError:
            return 0

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self.forget()
        with self._writing:
            self._removed = True
            shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def _file(self, part: str) -> Path:
        return self.folder / f"{self._copy}-{part}.curvefit"


def left_behind() -> list[Recovery]:
    """Every window's folder, the latest first. Those of windows that are still open cannot be claimed."""
    folders = {path.with_suffix("") for path in (home() / "recovery").glob("[0-9a-f]" * 16 + "*")}
    return sorted(map(Recovery, folders), key=Recovery.written_at, reverse=True)
