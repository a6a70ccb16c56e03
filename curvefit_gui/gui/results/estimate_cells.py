"""Coefficients, and the quantities read off the terms, as the rows of a table."""

import re
from collections.abc import Sequence
from math import isfinite

from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import quantity_unit, with_unit
from curvefit_gui.gui.widgets.result_table import Cell
from curvefit_gui.model import Rbf
from curvefit_gui.palette import term_colour
from curvefit_gui.rounding import UNDEFINED, percent, rounded, rounded_to_error

MOST_FIXED_PEAKS = 3
"""More centres than this, none of them fitted, are a basis for a smooth curve rather than peaks to measure."""
_QUOTED_OR_DECIMAL = re.compile(r"`[^`]*`|(?<![\w.])(\d+\.\d+)")
_NUMBERED = re.compile(r"(\w+ \d+) ?(.*)")


def shortened(basis: str) -> str:
    """Long decimals cut to six digits, or to two places if that is more: `max(x - 14.7333…, 0)^3`."""

    def cut(found: re.Match[str]) -> str:
        if not (number := found[1]):
            return found[0]
        first = len(number) - len(number.lstrip("0."))
        kept = max(first + 6 + (first < number.index(".")), number.index(".") + 3)
        return number if len(number) <= kept + 2 else f"{number[:kept]}…"

    return _QUOTED_OR_DECIMAL.sub(cut, basis)


def zero_mark(row: Coefficient) -> Cell:
    meaning = "The interval includes zero: the data does not show that this is needed."
    return Cell("○ includes 0", tooltip=meaning) if row.includes_zero else Cell("")


def basis_cell(row: Coefficient) -> Cell:
    tooltip = f"{row.basis}\nTerm: {row.term}"
    return Cell(shortened(row.basis), swatch=term_colour(row.term_index), tooltip=tooltip, in_full=row.basis)


def coefficient_cells(row: Coefficient, unit: str | None) -> list[Cell]:
    numbers = (row.std_error, row.low, row.high)
    texts = [UNDEFINED if row.held else rounded_to_error(number, row.std_error) for number in numbers]
    return [
        basis_cell(row),
        Cell(_value(row), row.value, tooltip=repr(row.value)),
        *(Cell(text, number) for text, number in zip(texts, numbers, strict=True)),
        Cell(unit or ""),
        Cell("held", tooltip="Set by you, not fitted.") if row.held else zero_mark(row),
    ]


def quantity_grid(fit: Fit, as_intervals: bool) -> tuple[list[str], list[list[Cell]]]:
    """Headers, and a row for each peak, harmonic or free knot. A free period joins its term's first harmonic."""
    found: dict[tuple[int | None, str], dict[str, Cell]] = {}
    level = percent(fit.options.level)
    for row in _worth_showing(fit):
        numbered = _NUMBERED.fullmatch(row.basis)
        owner, name = (numbered[1], numbered[2] or "position") if numbered else ("harmonic 1", row.basis)
        header = with_unit(name[0].upper() + name[1:], quantity_unit(fit, row))
        found.setdefault((row.term_index, owner), {})[header] = _quantity_cell(row, level, as_intervals)
    headers = list(dict.fromkeys(header for cells in found.values() for header in cells))
    rows = [
        [Cell(owner.capitalize(), swatch=term_colour(term)), *(cells.get(header, Cell("")) for header in headers)]
        for (term, owner), cells in found.items()
    ]
    return [f"{level} interval" if as_intervals else "± std. error", *headers], rows


def _worth_showing(fit: Fit) -> Sequence[Coefficient]:
    bases = [
        position
        for position, term in enumerate(fit.model.terms)
        if isinstance(term, Rbf) and not term.free and term.size > MOST_FIXED_PEAKS
    ]
    return [row for row in fit.quantities if row.term_index not in bases]


def _value(row: Coefficient) -> str:
    return rounded(row.value, 6) if row.held else rounded_to_error(row.value, row.std_error)


def _quantity_cell(row: Coefficient, level: str, as_interval: bool) -> Cell:
    if row.held:
        return Cell(f"{_value(row)} (fixed)", row.value, tooltip="Set by you, not fitted. Refine fits it.")
    if not isfinite(row.std_error):
        return Cell(f"{rounded(row.value, 6)} ± ?", row.value, tooltip="It has no error. The Notices tab says why.")
    error, low, high = (rounded_to_error(number, row.std_error) for number in (row.std_error, row.low, row.high))
    tooltip = f"{row.value!r}\nStandard error: {error}\n{level} interval: {low} to {high}"
    return Cell(f"{low} to {high}" if as_interval else f"{_value(row)} ± {error}", row.value, tooltip=tooltip)
