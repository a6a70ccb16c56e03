"""Choosing the separator from a sample of lines."""

import re
from itertools import pairwise

from curvefit_gui.data.text.cells import BLANKS, ZEROED, count_values, kind_of, signature, split, weight

_BY_PREFERENCE = ("\t", ";", "|", ",", BLANKS)
_DECLARED = re.compile(r'"?sep=([^\w\s".+-]|\t)"?', re.IGNORECASE)
_SEVERAL_NUMBERS = re.compile(r"(?=[^0]*0)[-+0.:/eE]++(?:[\s,;|]++[-+0.:/eE]++)+")


def choose_separator(sample: list[str], decimal: str | None) -> str:
    """The separator under which most lines are rows of values, with as many cells as a neighbour."""
    if sample and (declared := _DECLARED.fullmatch(sample[0].strip(" ,;")) or _DECLARED.fullmatch(sample[0])):
        return declared[1] if declared[1].isascii() else ","
    lines = [line for line in sample if line.strip()]
    joined = "\n".join(lines)
    zeroed = joined.encode().translate(ZEROED).decode().split("\n")
    scores = {}
    for separator in _BY_PREFERENCE:
        if separator in joined or separator == BLANKS:
            scores[separator], certain = _score(zeroed, separator)
            if certain and separator != BLANKS:
                scores[separator] = float("inf")
                break
    best = next(separator for separator, score in scores.items() if score >= 0.8 * max(scores.values()))
    if best == "," and '"' not in joined and _is_one_column(lines, decimal):
        return "\t"
    if best == "," == decimal and '"' not in joined:
        return max((separator for separator in scores if separator != ","), key=scores.__getitem__, default=BLANKS)
    return best


def _score(lines: list[str], separator: str) -> tuple[float, bool]:
    """The score, and whether nearly every line is a clean row, so that no other separator need be tried."""
    judged = {line: _judge(line, separator) for line in set(lines)}
    rows = [judged[line] for line in lines]
    widths = [0, *(width for width, _, _ in rows), 0]
    score, clean = 0.0, 0
    for index, (width, worth, whole) in enumerate(rows):
        neighboured = width in (widths[index], widths[index + 2])
        score += worth * (1 if neighboured else 0.2) * (1 if whole else 0.3)
        clean += neighboured and whole and worth > 0 and width > 1
    return score, len(set(widths)) == 2 and clean >= max(0.9 * (len(rows) - 1), 1) and (
        not rows[0][1] or score > clean / 2
    )


def _judge(line: str, separator: str) -> tuple[int, float, bool]:
    """A line's width, its weight, and whether no cell is several numbers that another separator would part."""
    letters = signature(line, separator)
    cells = split(line, separator)
    if separator == ",":
        # "5 200" is a grouped number elsewhere, but between commas it is the middle of "1,5 200,3".
        suspects = [
            cell
            for cell, letter in zip(cells, letters, strict=False)
            if letter == "s" or (letter == "n" and " " in cell)
        ]
    else:
        suspects = [cell for cell, letter in zip(cells, letters, strict=False) if letter == "s"]
    whole = not any(
        len(cell) < 400 and f'"{cell}"' not in line and _SEVERAL_NUMBERS.fullmatch(cell) for cell in suspects
    )
    return len(letters) if len(letters.strip("e")) > 1 or not count_values(letters) else 1, weight(letters), whole


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """Whether lines such as 12,05 are single numbers with a decimal comma, rather than pairs of whole numbers."""
    if decimal == "." or any(re.fullmatch(r"[-+\d\s]*(\.\d*,|,\d*[.,])[-+\d\s.,eE]*", line) for line in lines[-5:]):
        return False
    data = [line.strip() for line in lines if kind_of(line.partition(",")[0].strip()) == "n"]
    if not data or not all(re.fullmatch(r"[-+]?\d+(,\d+([eE][-+]?\d+)?)?;?", line) for line in data):
        return False
    first = next(index for index, line in enumerate(lines) if line.strip() == data[0])
    if decimal == ",":
        return True
    if first and "," in lines[first - 1]:
        return False
    if any(re.search(r",0\d|^-0,", line) for line in data):
        return True
    wholes = [int(line.split(",")[0].rstrip(";")[:18]) for line in data]
    return first == 1 and not all(before < after for before, after in pairwise(wholes))
