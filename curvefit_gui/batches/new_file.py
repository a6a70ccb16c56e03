"""Reading a new file for a fit: with the calibration's settings, time origins, units and derived columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.data.preparation import DerivedColumn, Preparation, prepare
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Table, origins, with_origins
from curvefit_gui.errors import Error
from curvefit_gui.expression import names
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.rows import column_or_expression
from curvefit_gui.project.usage import names_in

EXACT_INTEGERS = 2**53


def read_like(fit: Fit, path: Path, needed: Sequence[str], inherited: ReadOptions, plain: ReadOptions) -> Table:
    """`inherited` settings suit a file with the calibration's columns. Any other is first tried with the `plain` ones.

    A decimal comma, say, would turn the 1.250 of a typed list into 1250.
    """
    if inherited == plain:
        return _like(fit, read_file(path, plain), needed)
    calibration = fit.table.as_read
    found = None
    with suppress(Error):
        table = read_file(path, inherited)
        taken = [name.replace("_", " ") for name, value in vars(inherited).items() if value != vars(plain)[name]]
        notice = f"The file was read with the project's import settings: {', '.join(taken)}."
        found = _like(fit, replace(table, notices=(notice, *table.notices)), needed)
        if table.names == calibration.names:
            return found
    try:
        return _like(fit, read_file(path, plain), needed)
    except Error:
        if found is None:
            raise
        return found


def cells_to_copy(table: Table) -> list[NDArray[Any]]:
    """Each column as it should be written again: a count or a serial number must not become 7.0 or 1.7e+18."""
    cells = {column.name: column.values for column in table.columns}
    whole = [each for each in table.columns if each.kind == "number" and (each.values == np.rint(each.values)).all()]
    long = [each.name for each in whole if np.abs(each.values).max(initial=0) >= EXACT_INTEGERS]
    cells |= {each.name: each.values.astype(np.int64) for each in whole if each.name not in long}
    if long and (source := table.source) and source.path and source.path.is_file():
        kinds = {**source.asked.kinds, **dict.fromkeys(long, "text")}
        with suppress(Error):
            texts = read_file(source.path, replace(source.asked, kinds=kinds))
            # A logger may have added rows since.
            spelled = {name: texts[name][: len(table)] for name in long if len(texts) >= len(table)}
            cells |= {name: values for name, values in spelled.items() if np.strings.isdigit(values).all()}
    return list(cells.values())


def _like(fit: Fit, table: Table, needed: Sequence[str]) -> Table:
    derived = fit.table.preparation.derived if fit.table.preparation else ()
    table = with_origins(table, origins(fit.table))
    wanted, used = _lineage(derived, needed, table)
    for name in filter(table.__contains__, sorted(used)):
        _require_same_measure(fit, table, name)
    if noise := fit.options.sigma or fit.options.weights:
        # A prediction band uses the new rows' own σ, if the file has what it is computed from.
        more, bases = _lineage(derived, [*needed, *names(column_or_expression(noise, fit.table))], table)
        wanted = more if all(name in table for name in bases) else wanted
    try:
        table = prepare(table, Preparation(derived=wanted))
        for name in needed:
            _ = table.column(name).numbers
    except Error as error:
        raise Error(f"{table.source.name if table.source else 'The data'}: {error}", "names") from None
    return table


def _lineage(
    derived: Sequence[DerivedColumn], needed: Sequence[str], table: Table
) -> tuple[tuple[DerivedColumn, ...], set[str]]:
    """The derived columns that lead to `needed` and that the table lacks, and the names that they start from."""
    used = set(needed)
    wanted: list[DerivedColumn] = []
    for each in reversed(derived):
        if each.name in used and each.name not in table:
            wanted.insert(0, each)
            used = used - {each.name} | names_in(each.expression)
    return tuple(wanted), used


def _require_same_measure(fit: Fit, table: Table, name: str) -> None:
    if name not in fit.table:
        return
    old, new = fit.table.column(name), table.column(name)
    if old.unit and new.unit and old.unit != new.unit:
        raise Error(
            f'"{name}" is in {new.unit} here, but was calibrated in {old.unit}. '
            "Convert the values; or, if these are one unit, give the column the calibration's.",
            "units",
        )
    if old.kind == "number" and new.kind == "time":
        raise Error(f'"{name}" holds dates here, but numbers in the calibration.', "kinds")
