"""The measured column against each of the others, to show which inputs a model could use."""

from dataclasses import dataclass
from math import nan

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats
from curvefit_gui.data.table import Table
from curvefit_gui.fitting.solving.design import row_slices
from curvefit_gui.model.points import spread_rows

THUMBNAIL_ROWS = 1200


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """The target against one column, at included rows that have both."""

    name: str
    x: Floats
    y: Floats
    correlation: float
    """Pearson's r."""


def thumbnails(table: Table, target: str) -> tuple[Thumbnail, ...]:
    """One for each other column of numbers or times."""
    measured, found = table.column(target).numbers, []
    usable = np.isfinite(measured) if table.included is None else np.isfinite(measured) & table.included
    for done, column in enumerate(table.columns):
        progress.report("Plotting the inputs", done / len(table.columns))
        if column.name == target or column.kind == "text":
            continue
        x, y = column.numbers, measured
        if not (kept := usable & np.isfinite(x)).all():
            x, y = x[kept], y[kept]
        ends = [end(values) for values in (x, y) for end in (np.argmin, np.argmax) if len(x)]
        drawn = np.union1d(spread_rows(len(x), THUMBNAIL_ROWS), np.array(ends, np.intp))
        varies = len(x) > 1 and np.ptp(x[drawn]) > 0 and np.ptp(y[drawn]) > 0
        found.append(Thumbnail(column.name, x[drawn], y[drawn], _correlation(x, y) if varies else nan))
    return tuple(found)


def _correlation(x: Floats, y: Floats) -> float:
    x_mean, y_mean, products = x.mean(), y.mean(), np.zeros(3)
    with np.errstate(all="ignore"):
        for part in row_slices(len(x), 2):
            across, up = x[part] - x_mean, y[part] - y_mean
            products += [across @ up, across @ across, up @ up]
        return float(products[0] / np.sqrt(products[1]) / np.sqrt(products[2]))
