"""NPY, NPZ, MAT, HDF5, TDMS and Parquet. Nothing is unpickled, and no link to another file is followed."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np

from curvefit_gui import limits
from curvefit_gui.data.draft import Draft
from curvefit_gui.data.formats.variables import Variable, draft_column, read_variables
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.errors import Error

_UNIT_KEYS = ("unit", "units", "Unit", "Units", "unit_string")
_STEP_KEYS = ("dt", "sample_interval", "sampling_interval", "wf_increment")
_RATE_KEYS = ("fs", "Fs", "sample_rate", "sampling_rate", "samplerate", "sampling_frequency", "srate")


def read_npy(file: io.BytesIO, options: ReadOptions) -> Draft:
    return read_variables([_npy_variable("", file)], "numpy", options)


def read_npz(file: io.BytesIO, options: ReadOptions) -> Draft:
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        variables = [_npy_variable(name.removesuffix(".npy"), archive.open(name)) for name in names]
        return read_variables(_with_interval(variables), "numpy", options)


def _npy_variable(name: str, file: IO[bytes]) -> Variable:
    header = np.lib.format
    read_header = header.read_array_header_1_0 if header.read_magic(file) == (1, 0) else header.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise Error("it holds pickled Python objects, which could run code and are never loaded. Save plain arrays.")

    def load() -> Any:
        file.seek(0)
        return header.read_array(file, allow_pickle=False)

    return Variable("", name, shape, load, fields=len(dtype.names or "1"), item_bytes=dtype.itemsize)


def read_mat(file: io.BytesIO, options: ReadOptions) -> Draft:
    from scipy.io import loadmat, whosmat

    unpacked = sum(8 * int(np.prod(shape, dtype=float)) for _, shape, kind in whosmat(file) if kind != "sparse")
    limits.require_within(unpacked, limits.FILE_BYTES, "bytes of unpacked data", "Save fewer variables.")
    contents = {name: value for name, value in loadmat(file, simplify_cells=True).items() if not name.startswith("__")}
    return read_variables(_with_interval(list(_mat_variables("", contents))), "mat", options)


def _mat_variables(group: str, fields: dict[str, Any]) -> Iterator[Variable]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _mat_variables(f"{group}.{name}".lstrip("."), value)
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1):
            yield from _mat_variables(
                f"{group}.{name}".lstrip("."), {f"{name}{n}": item for n, item in enumerate(value, 1)}
            )
        elif isinstance(value, np.ndarray | int | float) and np.asarray(value).dtype.kind in "fiubc":
            yield Variable(group, name, np.shape(value), partial(np.asarray, value))


def _with_interval(variables: list[Variable]) -> list[Variable]:
    """A scalar such as `fs` or `dt` gives the arrays beside it a time axis, unless they have one."""
    settings: dict[str, dict[str, Any]] = {}
    for variable in variables:
        if variable.name in (*_STEP_KEYS, *_RATE_KEYS) and variable.rows == 1:
            settings.setdefault(variable.group, {})[variable.name] = variable.load()
    timed = {
        (variable.group, variable.rows) for variable in variables if variable.name.lower() in ("t", "time", "times")
    }
    return [
        replace(
            variable,
            step=None
            if (variable.group, variable.rows) in timed
            else variable.step or _step(settings.get(variable.group, {})),
        )
        for variable in variables
    ]


def _step(settings: Any) -> float | None:
    for key in (*_STEP_KEYS, *_RATE_KEYS):
        value = np.asarray(settings.get(key, 0))
        if value.size == 1 and value.dtype.kind in "fiu" and 0 < value.item() < np.inf:
            return float(value.item() if key in _STEP_KEYS else 1 / value.item())
    return None


def _unit(settings: Any) -> str | None:
    unit = next((settings[key] for key in _UNIT_KEYS if key in settings), None)
    return unit.decode(errors="replace") if isinstance(unit, bytes) else unit if isinstance(unit, str) else None


def read_hdf5(file: io.BytesIO, options: ReadOptions) -> Draft:
    import h5py

    variables = []

    def visit(path: str, node: Any) -> None:
        if not isinstance(node, h5py.Dataset) or node.shape is None or node.external or node.is_virtual:
            return
        is_text = h5py.check_string_dtype(node.dtype) is not None
        if (
            path.startswith("#")
            or node.attrs.get("MATLAB_class") == b"char"
            # An empty array stores its shape, and a string, table or other object stores references.
            or "MATLAB_empty" in node.attrs
            or "MATLAB_object_decode" in node.attrs
            or (node.dtype.kind == "O" and not is_text)
        ):
            return
        group, _, name = path.rpartition("/")
        load = partial((node.asstr(errors="replace") if is_text else node).__getitem__, ())
        step, fields = _step(node.attrs) or _step(node.parent.attrs), len(node.dtype.names or "1")
        variables.append(
            Variable(group, name, node.shape, load, _unit(node.attrs), step, 0.0, fields, node.dtype.itemsize)
        )

    with h5py.File(file, "r") as root:
        root.visititems(visit)
        return read_variables(_with_interval(variables), "hdf5", options)


def read_tdms(file: io.BytesIO, options: ReadOptions) -> Draft:
    from nptdms import TdmsFile

    with TdmsFile.open(file) as tdms:
        if tdms.file_status.incomplete_final_segment:
            raise Error("the file is cut off within its last segment. Copy it again once the recording has finished.")
        variables = [
            Variable(
                group.name,
                channel.name,
                (len(channel),),
                channel.read_data,
                _unit(channel.properties),
                _step(channel.properties),
                float(channel.properties.get("wf_start_offset", 0.0)),
            )
            for group in tdms.groups()
            for channel in group.channels()
        ]
        return read_variables(_with_interval(variables), "tdms", options)


def read_parquet(file: io.BytesIO, options: ReadOptions) -> Draft:
    import polars as pl

    scan = pl.scan_parquet(file)
    schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    limits.require_within(rows, limits.ROWS, "rows", "Split the file.")
    limits.require_within(len(schema), limits.COLUMNS, "columns", "Save fewer columns.")
    limits.require_within(8 * rows * len(schema), limits.FILE_BYTES, "bytes of unpacked data", "Split the file.")
    nested = [name for name, dtype in schema.items() if dtype.is_nested() or dtype == pl.Binary]
    if not rows or len(nested) == len(schema):
        raise Error("it holds no rows of plain values. Save the data as flat columns.")
    columns = [
        draft_column(series.name, series) for series in scan.collect().get_columns() if series.name not in nested
    ]
    notices = (f"Columns of lists, records or bytes were left out: {', '.join(nested[:10])}.",) if nested else ()
    return Draft(columns, "parquet", notices=notices)
