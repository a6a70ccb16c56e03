"""A line's cells, and its signature: one letter per cell, which says what the cell holds.

n number    t date or time    q number with a unit    m mark for a missing value
s text      c comment         e empty
"""

import re
from functools import cache, lru_cache

from curvefit_gui import limits
from curvefit_gui.data.numerals import MISSING_MARKS, NUMBER, QUANTITY
from curvefit_gui.data.stamps import LONGEST, shape_of
from curvefit_gui.data.text.tidying import STRAY_QUOTE

BLANKS = " "
VALUES = "ntq"
ZEROED = bytes.maketrans(b"123456789", b"000000000")
TOKEN = re.compile(r'"(?:[^"]|"")*"(?![^ \t])|[^ \t]+')
COMMENT_MARK = re.compile(r"\s*(?:#+|//|%+|;+|!+|\*+)")
_FAILURE = re.compile(r"[-+]?inf(inity)?|#(div/0!|value!|ref!|num!|name\?|null!|nv)|-?0\.#(inf|ind|qnan)0*")
_FAULT_WORD = re.compile(r"ERR(OR)?|OVER(LOAD|FLOW|RANGE)?|UNDER|OV[FL]|OL|FAIL(ED)?|INVALID|TIMEOUT|\*{3,}|#{3,}")


@cache
def _quoted_cell(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'{mark}( *"(?:[^"]|"")*" *(?={mark}|$)|[^{mark}]*)')


def split(line: str, separator: str) -> list[str]:
    """Cells without their quotes and padding."""
    if '"' not in line and STRAY_QUOTE not in line:
        if separator == BLANKS:
            return TOKEN.findall(line.rstrip("\r"))
        return [cell.strip() for cell in line.split(separator)]
    line = line.rstrip("\r")
    if separator == BLANKS:
        return [unquote(cell) for cell in TOKEN.findall(line)]
    return [unquote(cell) for cell in _quoted_cell(separator).findall(separator + line)]


def unquote(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1].replace('""', '"').strip()
    return cell.replace(STRAY_QUOTE, '"')


def kind_of(cell: str) -> str:
    return "s" if len(cell) > LONGEST else _kind_of_zeroed(cell.encode().translate(ZEROED))


@lru_cache(maxsize=2**14)
def _kind_of_zeroed(zeroed: bytes) -> str:
    cell = zeroed.decode()
    if not cell:
        return "e"
    if cell.lower() in MISSING_MARKS or _FAILURE.fullmatch(cell.lower()) or _FAULT_WORD.fullmatch(cell):
        return "m"
    if "0" not in cell:
        return "s"
    return "n" if NUMBER.fullmatch(cell) else "t" if shape_of(cell) else "q" if QUANTITY.fullmatch(cell) else "s"


def signature(line: str, separator: str) -> str:
    """Empty for a line that holds nothing."""
    cells = split(line, separator)
    letters = "".join(map({cell: kind_of(cell) for cell in set(cells)}.__getitem__, cells))
    if cells and (letters[0] == "s" or len(letters) == 1 or separator == BLANKS) and COMMENT_MARK.match(cells[0]):
        return "c" + letters[1:]
    if len(letters) > limits.COLUMNS:
        limits.require_within(count_values(letters), limits.COLUMNS, "columns", "Save fewer, with one row per reading.")
    return letters if letters.strip("e") else ""


def count_values(letters: str) -> int:
    return letters.count("n") + letters.count("t") + letters.count("q")


def weight(letters: str) -> float:
    """How much a line with this signature looks like a row of data, rather than a setting or a sentence."""
    values, words = count_values(letters), letters.count("s")
    if letters.startswith("c"):
        return 0.01 * bool(values)
    if values == 1:
        return 0.05 if words or "q" in letters else 0.3
    return values / (values + words) if values else 0.0
