"""Turning whatever a caller passes as `at` into points for a model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.data.in_memory import values_of
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.model.points import Points


def has_column(at: Any, name: str) -> bool:
    if isinstance(at, Points):
        return name in at.columns
    return name in at if isinstance(at, Table | Mapping) else name in getattr(at, "columns", ())


def as_points(at: Any, names: Sequence[str], table: Table) -> Points:
    """`at` is a table, a mapping or a data frame; for one input, its values alone will do.

    Dates count seconds from the origin in `table`, whatever their own earliest value.
    """
    if isinstance(at, Points):
        return at
    if not isinstance(at, Table | Mapping) and not hasattr(at, "columns"):
        if len(names) > 1:
            raise Error(f"This model has several inputs. Give a mapping with the keys {', '.join(names)}.")
        at = {names[0] if names else "": at}
    if missing := [name for name in names if not has_column(at, name)]:
        raise Error(f'The model needs values of "{missing[0]}". Its inputs are: {", ".join(names)}.')
    if not names:
        return Points(
            {}, max((np.size(each) for each in at.values()), default=1) if isinstance(at, Mapping) else len(at)
        )
    columns = [_numbers(at[name], name, table.column(name).origin) for name in names]
    if len({len(column) for column in columns} - {1}) > 1:
        raise Error(f"The values of {', '.join(names)} must be equally many.")
    columns = list(np.broadcast_arrays(*columns))
    return Points(dict(zip(names, columns, strict=True)), len(columns[0]))


def _numbers(given: Any, name: str, origin: np.datetime64 | None) -> Floats:
    try:
        values = values_of(name, given if np.ndim(given) == 1 else np.ravel(given))
        if values.dtype.kind not in "fM":
            values = values.astype(float if origin is None else "datetime64[us]")
        if values.dtype.kind == "f":
            return values
        if origin is not None:
            return (values - origin) / np.timedelta64(1, "s")
    except (TypeError, ValueError, Error):
        pass
    raise Error(
        f'The values of "{name}" must be {"numbers" if origin is None else "dates, or seconds from its origin"}.'
    )
