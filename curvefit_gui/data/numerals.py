"""Numbers as people and instruments spell them."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.errors import Error

if TYPE_CHECKING:
    import polars as pl

_SPACES = " '’\u00a0\u202f\u2009"
_GROUPED = {
    ".": rf"[-+]?[0-9]{{1,3}}(?:[,{_SPACES}][0-9]{{3}})+(?:\.[0-9]*)?",
    ",": rf"[-+]?[0-9]{{1,3}}(?:[.{_SPACES}][0-9]{{3}})+(?:,[0-9]*)?",
}
_PLAIN = r"(?:[0-9]+\.?[0-9]*|[0-9]*[.,][0-9]+)(?:[eEdD][-+−]?[0-9]+)?"
_NEGATIVE = r"\([0-9][0-9.,]*\)|[0-9][0-9.,]*-"
"""As spreadsheets and some balances write them: (1.5) and 1.5-."""
NUMBER = re.compile(rf"[−–]?(?:{_GROUPED['.']}|{_GROUPED[',']})|(?:[-+−–] *)?{_PLAIN}|{_NEGATIVE}")
QUANTITY = re.compile(rf"(?P<number>{NUMBER.pattern})\s*(?P<unit>(?:[^\W\d_]|[%°‰€$£])[^\s\d,;:=]{{0,8}}[23]?)")
MISSING_MARKS = frozenset(
    {"nan", "-nan", "+nan", "na", "n/a", "n.a.", "#n/a", "#na", "null", "none", "nat", "-", "--", "---", "?", "."}
)
EITHER_WAY = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def decimal_mark(numbers: Iterable[str]) -> str | None:
    """The mark that most of these numbers prove. 1,234 and 1.234 prove nothing."""
    votes = {".": 0, ",": 0}
    for number in numbers:
        last = max(number.rfind("."), number.rfind(","))
        if last >= 0 and not EITHER_WAY.fullmatch(number):
            mark = number[last]
            votes[mark if number.count(mark) == 1 else other_mark(mark)] += 1
            if votes[mark] > 40 and not votes[other_mark(mark)]:
                return mark
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def with_point(typed: str) -> str:
    """A typed number with a decimal point and no grouping. Any other text is left as it is."""
    typed = typed.strip()
    if "," in typed and EITHER_WAY.fullmatch(typed):
        raise Error(f'"{typed}" can be read in two ways. Write {typed.replace(",", ".")} or {typed.replace(",", "")}.')
    mark = decimal_mark([typed]) if NUMBER.fullmatch(typed) else None
    return typed.replace(other_mark(mark), "").replace(mark, ".") if mark else typed


def parse_numbers(cells: "pl.Series", decimal: str, unit: str = "") -> Floats:
    """Stripped cells → floats, NaN where a cell is no number. `unit` may follow each number."""
    if unit:
        cells = cells.str.strip_suffix(unit).str.strip_chars_end()
    # With a decimal comma, 1.234 must not pass as it stands.
    plain = cells if decimal == "." else cells.str.replace(".", "_", literal=True).str.replace(",", ".", literal=True)
    numbers = plain.cast(float, strict=False)
    values = numbers.to_numpy(writable=True)
    failed = (numbers.is_null() & (cells.str.len_bytes() > 0)).arg_true()
    if len(failed) and (odd := cells.gather(failed)).str.contains("[0-9]").any():
        odd = odd.str.replace_all("[−–]", "-").str.replace("^([-+]) +", "$1").str.replace("[dD]", "e")
        odd = odd.str.replace(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", "-${1}${2}")
        grouped = odd.str.contains(f"^{_GROUPED[decimal]}$") & ~odd.str.contains("^[-+]?0")
        odd = odd.str.replace_all(f"[{other_mark(decimal)}{_SPACES}]", "").zip_with(grouped, odd)
        values[failed.to_numpy()] = odd.str.replace(",", ".", literal=True).cast(float, strict=False).to_numpy()
    return values


def unreadable(cells: "pl.Series", values: NDArray[Any]) -> Indices:
    """The rows that became missing although their cell is neither empty nor a usual mark for a missing value."""
    rows = np.flatnonzero(np.isnan(values))
    if not len(rows) or cells.null_count() == len(rows):
        return rows[:0]
    return rows[~cells.gather(rows).fill_null("").str.to_lowercase().is_in(["", *MISSING_MARKS]).to_numpy()]
