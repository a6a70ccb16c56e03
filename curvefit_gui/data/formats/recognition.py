"""Which reader a file needs, by its first bytes: suffixes mislead, as when an instrument calls its text .xls."""

import io
import zipfile
from collections.abc import Callable

from curvefit_gui import limits
from curvefit_gui.data.draft import Draft
from curvefit_gui.data.formats import arrays
from curvefit_gui.data.formats.workbook import read_workbook
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.errors import Error
from curvefit_gui.progress import Cancelled

Reader = Callable[[io.BytesIO, ReadOptions], Draft]

HEAD_BYTES = 520
_HDF5 = b"\x89HDF\r\n\x1a\n"


def _read_archive(file: io.BytesIO, options: ReadOptions) -> Draft:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    file.seek(0)
    names = [member.filename for member in members]
    if any(name.endswith(".npy") for name in names):
        return arrays.read_npz(file, options)
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise Error("this is a zip archive, not a table. Unpack it, and open the data file inside.")
    unpacked = sum(member.file_size for member in members)
    limits.require_within(
        unpacked, limits.WORKBOOK_UNPACKED_BYTES, "bytes of unpacked workbook", "Save the sheet as CSV."
    )
    return read_workbook(file, options)


_FORMATS: dict[bytes, tuple[str, Reader]] = {
    b"PK\x03\x04": ("a workbook or NPZ archive", _read_archive),
    b"\xd0\xcf\x11\xe0": ("a workbook without a password", read_workbook),
    b"\x93NUMPY": ("an NPY file", arrays.read_npy),
    b"MATLAB 5.0 MAT": ("a MAT file", arrays.read_mat),
    b"MATLAB 7.3 MAT": ("a MAT file", arrays.read_hdf5),
    _HDF5: ("an HDF5 file", arrays.read_hdf5),
    b"TDSm": ("a TDMS file", arrays.read_tdms),
    b"PAR1\x15": ("a Parquet file", arrays.read_parquet),
}


def binary_format(head: bytes, suffix: str) -> tuple[str, Reader] | None:
    """What to call the format, and its reader. None for text."""
    if head[512:520] == _HDF5:
        return _FORMATS[_HDF5]
    found = next((entry for magic, entry in _FORMATS.items() if head.startswith(magic)), None)
    # Level 4 MAT files have no signature.
    return found or (("a MAT file", arrays.read_mat) if suffix.lower() == ".mat" and b"\0" in head[:4] else None)


def read_binary(content: bytes, entry: tuple[str, Reader], options: ReadOptions) -> Draft:
    description, reader = entry
    try:
        return reader(io.BytesIO(content), options)
    except (Error, Cancelled, KeyboardInterrupt, SystemExit, MemoryError, ImportError):
        raise
    except BaseException as error:
        # Each library has its own exceptions for damage, and a panic in a Rust one is not even an Exception.
        detail = str(error).partition("\n")[0][:120] or type(error).__name__
        raise Error(
            f"it cannot be read as {description} ({detail}). It may be cut off: copy or save it again."
        ) from error
