"""The data's rows with their fitted values and residuals."""

from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import progress
from curvefit_gui.data.table import distinct_names
from curvefit_gui.export import provenance
from curvefit_gui.export.csv_table import chunks, write_chunks
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.model.points import Points

Columns = list[NDArray[Any]]
LEFT_OUT, FITTED, TEST = range(3)
USES = np.array(["left out", "fitted", "test"], object)


def row_uses(fit: Fit) -> NDArray[np.uint8]:
    """LEFT_OUT, FITTED or TEST for each row of the table."""
    uses = np.full(len(fit.table), LEFT_OUT, np.uint8)
    groups: tuple[tuple[int, Rows | None], ...] = (FITTED, fit.rows), (TEST, fit.test_rows)
    for use, rows in groups:
        if rows is not None:
            uses[slice(None) if rows.index is None else rows.index] = use
    return uses


class FittedRows:
    """Every column and row of the table, then the fitted value, the residual and the row's part in the fit."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.uses, self.doubt = fit, row_uses(fit), provenance.warning_column(fit)
        self.times = [each for each in fit.curve.inputs if each.origin is not None]
        labels = [*(column.label for column in fit.table.columns), *map(provenance.label, self.times)]
        self.header = distinct_names([*labels, "fit", "residual", "use", *self.doubt])

    def columns(self, part: slice) -> Columns:
        fit, table, size = self.fit, self.fit.table, part.stop - part.start
        with progress.listening(None):
            fitted = fit.predict(Points({name: table.column(name).numbers[part] for name in fit.model.inputs}, size))
        with np.errstate(invalid="ignore"):
            residuals = table.column(fit.model.target).numbers[part] - fitted
        return [
            *(column.values[part] for column in table.columns),
            *(table.column(each.name).numbers[part] for each in self.times),
            fitted,
            residuals,
            USES[self.uses[part]],
            *(np.full(size, text, object) for text in self.doubt.values()),
        ]


def write_fitted_rows(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    rows = FittedRows(fit)
    write_chunks(file, rows.header, map(rows.columns, chunks(len(fit.table), len(rows.header))), options)
