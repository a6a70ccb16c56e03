"""Numbers and dates that a user types or pastes, read as the columns that they stand for were read."""

import re
from collections.abc import Sequence

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.data.numerals import NUMBER, decimal_mark, parse_numbers
from curvefit_gui.data.stamps import parse_stamps, shape_of
from curvefit_gui.data.table import Column, Table
from curvefit_gui.progress import report


def split_line(line: str, dates: bool) -> list[str]:
    """Tabs and semicolons always separate values. Spaces and commas do, unless they are part of a date or a number."""
    cells = []
    for cell in filter(None, map(str.strip, re.split(r"[\t;]", line))):
        if dates and shape_of(cell) and (" " in cell or not NUMBER.fullmatch(cell)):
            cells.append(cell)
        elif dates and any(shape_of(part.strip()) for part in cell.split(",")):
            cells += filter(None, map(str.strip, cell.split(",")))
        elif not re.search(r"\d", cell):
            cells.append(cell)
        else:
            for word in filter(None, re.split(r",? +|,$", cell)):
                cells += [word] if NUMBER.fullmatch(word) else filter(None, word.split(","))
    return cells


def read_values(cells: Sequence[str], column: Column, table: Table) -> Floats:
    """As a formula sees them, and NaN where a cell is unreadable. For a time column, a plain number is in seconds.

    A number that could be read either way, such as 1,234, follows the other cells, or else the data file.
    """
    import polars as pl

    used = table.source.used if table.source else None
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    usual = decimal_mark(numbers) or (used.decimal if used else None) or "."
    series = pl.Series(list(cells), dtype=pl.String)
    commas = np.array([(decimal_mark([cell]) or usual) == "," for cell in cells], bool)
    values = np.where(commas, *(parse_numbers(series, mark, column.unit or "") for mark in ",."))
    values[np.isinf(values)] = np.nan
    if column.origin is not None:
        for index in np.flatnonzero(np.isnan(values)).tolist():
            report("Reading dates", index / len(cells))
            if shape := shape_of(cells[index]):
                moment = parse_stamps(series.slice(index, 1), column.name, used.date_order if used else None)[0][0]
                if not shape.has_date:
                    moment += column.origin.astype("datetime64[D]") - moment.astype("datetime64[D]")
                values[index] = (moment - column.origin) / np.timedelta64(1, "s")
    return values
