"""What a format's reader hands over, and the choice among a file's tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Indices
from curvefit_gui.data.source import LeftOut, Line, OfferedTable
from curvefit_gui.data.table import Kind
from curvefit_gui.errors import Error, did_you_mean

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class DraftColumn:
    name: str
    kind: Kind
    values: NDArray[Any] | None = None
    """None leaves it to `finish` to make them from `cells`, so that an override of the kind comes first."""
    unit: str | None = None
    cells: "Callable[[], pl.Series] | None" = None
    """Fetches the column's text, where it came from text."""
    bad_rows: Indices = field(default_factory=lambda: np.zeros(0, int))
    bad_example: str = ""


@dataclass(frozen=True)
class Draft:
    columns: Sequence[DraftColumn]
    format: str
    guesses: dict[str, Any] = field(default_factory=dict)
    """Fields of ReadOptions."""
    tables: tuple[OfferedTable, ...] = ()
    notices: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    lines_of: Callable[[Indices], tuple[Line, ...]] | None = None
    """The lines of the file that hold the given rows."""
    header_lines: range = range(0)
    data_lines: range = range(0)
    excerpt: tuple[Line, ...] = ()


def choose_table(tables: Sequence[OfferedTable], wanted: int | str | None) -> int:
    """The position of the table asked for, by its key or by its number."""
    keys = [str(table.key) for table in tables]
    if wanted is None:
        return 0
    for spell in (str, str.casefold, lambda key: key.casefold().strip("/")):
        if isinstance(wanted, str) and spell(wanted) in (spelt := [spell(key) for key in keys]):
            return spelt.index(spell(wanted))
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(tables):
        return int(wanted) - 1
    listed = "; ".join(f"{number}: {table.label}" for number, table in enumerate(tables[:12], 1))
    raise Error(f'there is no table "{wanted}".{did_you_mean(str(wanted), keys)} Choose from {listed}.', "table")
