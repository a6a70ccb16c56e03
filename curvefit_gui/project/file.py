"""The .curvefit file: a zip archive of JSON and .npy columns. It is plain data, and opening one runs nothing."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary
from zipfile import ZipFile, ZipInfo

import msgspec

from curvefit_gui import __version__, atomic, limits, progress
from curvefit_gui.data.preparation import Preparation
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.project import file_schema as schema
from curvefit_gui.project.file_columns import entry_name, read_column, write_column
from curvefit_gui.project.file_packing import encode, pack_data, pack_work
from curvefit_gui.project.file_unpacking import unpack_table, unpack_workspace
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

S = TypeVar("S")
AnyPath = str | PathLike[str]

HEADER, WORK, DATA = "format.json", "work.json", "data.json"
GROWTH_BYTES = 2**26
"""CurveFit compresses nothing, so only a repacked file unpacks to more than its own size. It may by this much."""

_loaded_from: WeakKeyDictionary[Table, Path] = WeakKeyDictionary()


def save(workspace: Workspace, path: AnyPath, data: bool = True) -> None:
    """Write atomically. Without `data` the file holds the work alone, and is for `load`'s `work_path`."""
    path, table = Path(path), workspace.table
    folder = path.absolute().parent
    with atomic.replacing(path, workspace.input_files) as file, ZipFile(file, "w") as archive:
        archive.writestr(_entry(HEADER), encode(schema.Header(schema.FORMAT, schema.VERSION, __version__)))
        archive.writestr(_entry(WORK), encode(pack_work(workspace, folder)))
        if not data:
            return
        archive.writestr(_entry(DATA), encode(pack_data(table, folder)))
        for position, column in enumerate(table.columns):
            with archive.open(_entry(entry_name(position, column.kind)), "w", force_zip64=True) as entry:
                advance = _reporter("Saving the project", position, len(table.columns), len(table))
                write_column(entry, column.values, column.kind, advance)


def save_fit(fit: Fit, path: AnyPath) -> None:
    """A project of one model. It may not replace the project that the fit came from, which may hold more."""
    table = fit.table.as_read
    atomic.refuse_input(Path(path), [_loaded_from.get(table)])
    named = NamedModel("Model 1", fit.asked, fit.options)
    save(Workspace(table, Work((named,), preparation=fit.table.preparation or Preparation())), path)


def load(path: AnyPath, model: str | None = None, work_path: Path | None = None) -> Workspace:
    """`model` names the one to make current. `work_path` holds later work on the same data."""
    path = Path(path)
    folder = path.absolute().parent
    with _reading(work_path or path) as archive:
        work = _decode(archive, WORK, schema.Work)
    with _reading(path) as archive:
        workspace = unpack_workspace(_read_table(archive, folder), work, folder)
    _loaded_from[workspace.table] = path.absolute()
    return workspace if model is None else _with_current(workspace, model)


def _with_current(workspace: Workspace, name: str) -> Workspace:
    names = [named.name for named in workspace.work.models]
    if name not in names:
        raise Error(f'There is no model "{name}".{did_you_mean(name, names)} It has: {", ".join(names)}.', "model")
    return replace(workspace, work=replace(workspace.work, current=names.index(name)))


def _entry(name: str) -> ZipInfo:
    """Undated, so that the same work gives the same bytes."""
    entry = ZipInfo(name)
    entry.external_attr = 0o644 << 16
    return entry


def _reporter(activity: str, position: int, columns: int, rows: int) -> Callable[[int], None]:
    return lambda done: progress.report(activity, (position + done / max(rows, 1)) / columns)


def _decode(archive: ZipFile, name: str, kind: type[S]) -> S:
    return msgspec.json.decode(archive.read(name), type=kind)


def _read_table(archive: ZipFile, folder: Path) -> Table:
    data = _decode(archive, DATA, schema.Data)
    limits.require_within(data.rows, limits.ROWS, "rows", "")
    limits.require_within(len(data.columns), limits.COLUMNS, "columns", "")
    values = [
        read_column(archive, at, column.kind, data.rows, _reporter("Opening", at, len(data.columns), data.rows))
        for at, column in enumerate(data.columns)
    ]
    return unpack_table(data, values, folder)


class _Refusal(Exception):
    """The file is whole, but cannot be opened here."""


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    """The archive, of a known version and a sane size. Whatever goes wrong within the block becomes an `Error`."""
    try:
        file = path.open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Error(f"{path.name}: it cannot be opened at {path}. {cause}.") from None
    try:
        with file:
            if file.read(2) != b"PK":
                raise _Refusal("it is not a CurveFit project. A project is a .curvefit file that CurveFit saved.")
            with ZipFile(file) as archive:
                _require_readable(archive, os.fstat(file.fileno()).st_size)
                yield archive
    except _Refusal as refusal:
        raise Error(f"{path.name}: {refusal}") from None
    except MemoryError:
        raise Error(f"{path.name}: there is not enough memory to open it. Close other programs.") from None
    except Exception as error:
        # zipfile, zlib, numpy and msgspec between them raise a dozen kinds of exception for a changed byte.
        cause = str(error.args[0] if isinstance(error, KeyError) else error).strip().rstrip(".")[:300]
        cause = "it is cut off" if cause == "File is not a zip file" else cause
        raise Error(f"{path.name}: the project is damaged ({cause}). Open a backup or an earlier copy.") from error


def _require_readable(archive: ZipFile, size: int) -> None:
    if HEADER not in archive.namelist():
        raise _Refusal("it is not a CurveFit project, or it is damaged. Open a backup or an earlier copy.")
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > size + GROWTH_BYTES:
        raise _Refusal(
            f"it would unpack to {unpacked:,} bytes, which no project of its size does. "
            "If you repacked it, do so without compression."
        )
    header = _decode(archive, HEADER, schema.Header)
    if header.format != schema.FORMAT or header.version < 1:
        raise _Refusal("it is not a CurveFit project.")
    if header.version > schema.VERSION:
        raise _Refusal(
            f"it was saved by a newer version of CurveFit ({header.written_by[:40]}, format {header.version}). "
            f"This is {__version__}, which reads format {schema.VERSION}. Update CurveFit to open it."
        )
