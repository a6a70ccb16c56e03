"""Names and units, from the lines above a table."""

import re
from dataclasses import dataclass
from itertools import pairwise

from curvefit_gui.data.text.cells import BLANKS, COMMENT_MARK, TOKEN, kind_of, split, unquote
from curvefit_gui.data.text.layout import Layout
from curvefit_gui.data.text.listed_names import declared_names, declared_units, listed_labels
from curvefit_gui.data.units import bare_unit, is_unit, split_unit

_MOST_ROWS = 5
_CELL_CHARACTERS = 400
_RULE = re.compile(r"[-=_*+#~|:,;\s]*")
_WORD = re.compile(r'"[^"]*"|(?:\([^()]*\)|\[[^][]*\]|[^\s])+(?:\s(?:\([^()]*\)|\[[^][]*\]|/\s\S+)(?!\S))?')
_NEVER_UNITS = re.compile(r"[xyzt]|time|zeit|date|index", re.IGNORECASE)
_INTRODUCTION = re.compile(r"^(columns?|fields?|format|data|header)\s*[:=]\s*", re.IGNORECASE)
_KEY = re.compile(r"^\w{4,}=(?=[^\W\d])")
_QUOTED_NAME = re.compile(r'(?:\w+=)?"([^"]+)"[^/]*(/.*)?')


@dataclass(frozen=True)
class Header:
    names: list[str]
    units: list[str | None]
    lines: range
    """Positions among the lines above."""


@dataclass(frozen=True)
class _Row:
    position: int
    cells: list[str]
    """One per field."""


def read_header(above: list[str], top: int, layout: Layout, in_use: list[bool]) -> Header:
    """`above` ends just before the rows, and its header begins at `top` or later. `in_use` marks fields with data."""
    rows = [row for row in _aligned_rows(above, layout, in_use) if row.position >= top]
    listed = listed_labels(above, sum(in_use))
    if listed and (not rows or rows[-1].position in listed[1] or _is_unit_row(rows[-1].cells, in_use)):
        labels = iter(listed[0])
        pairs = [split_unit(next(labels)) if used else ("", None) for used in in_use]
        header = Header([name for name, _ in pairs], [unit for _, unit in pairs], listed[1])
    elif rows:
        header = _from_rows(rows, layout, in_use)
    else:
        header = Header([""] * len(in_use), [None] * len(in_use), range(0))
    titles = declared_names(above, layout, in_use)
    if titles and (not header.lines or all(map(is_unit, filter(None, header.names[1:])))):
        header = Header([titles.get(place, "") for place in range(len(in_use))], header.units, header.lines)
    declared = declared_units(above, layout, in_use)
    units = [unit or declared.get(position) for position, unit in enumerate(header.units)]
    return Header([" ".join(name.split()) for name in header.names], units, header.lines)


def _aligned_rows(above: list[str], layout: Layout, in_use: list[bool]) -> list[_Row]:
    """The lines just above the data that have a cell for each column, from the top."""
    rows: list[_Row] = []
    skipped = 0
    for position in range(len(above) - 1, max(len(above) - 15, -1), -1):
        line = above[position]
        if _RULE.fullmatch(line):
            if rows and not (len(rows) == 1 and _is_unit_row(rows[0].cells, in_use)):
                break
            continue
        cells = _cells(line, layout, in_use) if len(line) < _CELL_CHARACTERS * (layout.width + 4) else None
        if cells is not None:
            rows.insert(0, _Row(position, cells))
        else:
            # A marker such as [Data] or a remark may stand between, but with two columns any setting looks aligned.
            skipped += 1
            remark = COMMENT_MARK.match(line) or (position == 1 and layout.separator not in line)
            if rows or skipped > 2 or (sum(in_use) < 3 and not remark):
                break
        if len(rows) == _MOST_ROWS:
            break
    return rows


def _cells(line: str, layout: Layout, in_use: list[bool]) -> list[str] | None:
    """One cell per field, if the line could be a row of the header."""
    mark = COMMENT_MARK.match(line) if line[:1] != layout.separator or layout.separator == BLANKS else None
    bare = " " * mark.end() + line[mark.end() :] if mark else line
    if layout.separator != BLANKS:
        cells = split(line, layout.separator)
        if (
            mark
            and (rest := split(bare.lstrip(" "), layout.separator))[0]
            and not cells[0].startswith(("%", "#N", "# of"))
        ):
            cells = [_INTRODUCTION.sub("", rest[0]), *rest[1:]]
        elif mark and len(cells) > layout.width and cells[layout.width] and not cells[0].strip("#%/!*;"):
            cells = cells[1:]
        elif len(cells) > 2 and not any("=" in cell for cell in cells[1:]):
            cells[0] = _KEY.sub("", cells[0])
        if len(cells) == 1 and len(spaced := re.split(r"\s{2,}", cells[0])) == layout.width > 2 and not mark:
            cells = spaced
        if (fitted := _delimited(cells, layout, in_use)) is not None or not mark:
            return fitted
    return _spaced_cells(line, bare, layout)


def _spaced_cells(line: str, bare: str, layout: Layout) -> list[str] | None:
    """For a line that the separator does not part. `bare` has blanks in place of any comment mark."""
    # A stamp of several cells has one name or several, so a count of words could fit by accident.
    lined_up = layout.spans and "  " in bare.strip() and abs(len(bare.rstrip()) - layout.spans[-1][1]) < 3
    if lined_up and len(layout.fields) < layout.width and (placed := _by_position(bare, layout)) and all(placed[1:]):
        return placed
    usual = max((field.stop for field in layout.fields if field.filled > 0.5), default=0)
    sizes = (layout.width, len(layout.fields), usual)
    for candidate in (bare, bare.partition(":")[2], line):
        for parts in (
            candidate.strip().split("\t"),
            re.split(r"\s{2,}", candidate.strip()),
            _WORD.findall(candidate),
            candidate.split(","),
            candidate.split(),
        ):
            cells = [unquote(part) for part in parts if part.strip()]
            if len(cells) in sizes and not cells[0].endswith((":", "=")) and "=" not in cells and _is_wordy(cells):
                if len(parts) > 1 and all(cell.endswith(",") for cell in cells[:-1]):
                    cells = [cell.rstrip(",") for cell in cells]
                return cells if len(cells) == len(layout.fields) else _per_field(cells, layout)
    if layout.spans:
        return _by_position(bare, layout)
    cells = split(line, layout.separator)
    row_names = len(cells) == layout.width - 1 and line.startswith('"')
    return _per_field(["", *cells], layout) if row_names else None


def _is_wordy(cells: list[str]) -> bool:
    """Whether cells could be names, unlike those of "Run 7" or "Gain: 5"."""
    numbers = [kind_of(cell) in "nt" for cell in cells]
    if len(cells) == 1:
        return not numbers[0] and not re.search(r"[:=]\s*\S", cells[0])
    return not any(numbers) or (len(cells) > 2 and not numbers[0] and all(numbers[1:]))


def _delimited(cells: list[str], layout: Layout, in_use: list[bool]) -> list[str] | None:
    if len(cells) == layout.width - 1 and all(cells) and len(cells) > 1 and layout.fields[0].kind == "text":
        cells = ["", *cells]
    elif len(cells) == len(layout.fields) < layout.width:
        return cells
    fitted = _per_field(cells + [""] * layout.width, layout)
    used = [cell for cell, used in zip(fitted, in_use, strict=True) if used]
    filled = [cell for cell in used if cell]
    reach = max(
        (field.stop for field, used in zip(layout.fields, in_use, strict=True) if used and field.filled > 0.9),
        default=1,
    )
    if not filled or cells[0].endswith("=") or (len(cells) < reach and (len(filled) < 2 or len(cells) < reach - 1)):
        return None
    if (
        fitted[0]
        and not in_use[0]
        and all(kind_of(cell) == "n" or is_unit(cell) for cell in filled)
        and len(filled) > 1
    ):
        return None
    if len(used) == 1:
        return fitted if _is_wordy(filled) and not (len(cells) > 1 and kind_of(cells[1]) == "n") else None
    if len(used) == 2 and (kind_of(used[1]) in "nt" or used[0].endswith(":")) and not re.fullmatch(r"\d", used[1]):
        return None
    if len(filled) == 1 and used[0] and not is_unit(used[0]) and bare_unit(used[0]) is None:
        return None
    return fitted if sum(kind_of(cell) == "t" for cell in filled) <= len(filled) / 2 or len(filled) > 3 else None


def _per_field(cells: list[str], layout: Layout) -> list[str]:
    return [" ".join(filter(None, cells[field.first : field.stop])) for field in layout.fields]


def _by_position(line: str, layout: Layout) -> list[str] | None:
    """Gives each word to the aligned column that it stands over."""
    cells = [""] * len(layout.spans)

    def overlaps_of(word: re.Match[str]) -> list[int]:
        return [min(word.end(), stop) - max(word.start(), start) for start, stop in layout.spans]

    words: list[re.Match[str]] = []
    for phrase in re.finditer(r"\S+(?: \S+)*" if "  " in line.strip() else r"\S+", line):
        # Narrow columns leave only one blank between two names.
        straddles = sum(overlap > 1 for overlap in overlaps_of(phrase)) == phrase[0].count(" ") + 1
        words += TOKEN.finditer(line, *phrase.span()) if straddles else [phrase]
    for word in words:
        overlaps = overlaps_of(word)
        if sum(overlap > 1 for overlap in overlaps) > 1 or max(overlaps) < -4:
            return None
        nearest = overlaps.index(max(overlaps))
        cells[nearest] = f"{cells[nearest]} {word[0]}".strip()
    filled = [cell for cell in cells if cell]
    spaced = "  " in line.strip() or all(bare_unit(cell) for cell in filled)
    return _per_field(cells, layout) if filled and spaced and _is_wordy(filled) else None


def _is_unit_row(cells: list[str], in_use: list[bool]) -> bool:
    filled = [cell for cell, used in zip(cells, in_use, strict=True) if used and cell.strip("-")]
    units = sum(bare_unit(cell) is not None for cell in filled)
    return (2 * units > len(filled) or len(filled) <= 2 * units <= 2) and not any(
        _NEVER_UNITS.fullmatch(cell) and cell != "T" for cell in filled
    )


def _echoes(cells: list[str], upper: list[str]) -> bool:
    """Whether a row only restates the one above: as short symbols, as formats, or with units among its cells."""
    symbols = all(len(cell) <= 3 for cell in cells) and len(upper[0]) > 3 and cells[0].lower() == upper[0][0].lower()
    units, upper_units = (sum(len(cell) > 1 and is_unit(cell) for cell in row) for row in (cells, upper))
    formats = all(kind_of(cell.partition(" ")[0]) == "q" for cell in cells) and len({cell[-1] for cell in cells}) > 1
    return symbols or formats or (cells[:2] == upper[:2] and units > 0) or (units >= 2 and not upper_units)


def _holds_numbers(cells: list[str], in_use: list[bool]) -> bool:
    numbers = sum(kind_of(cell) == "n" for cell, used in zip(cells, in_use, strict=True) if used)
    return numbers > 0 and 2 * numbers >= sum(in_use) - 1 and not _is_unit_row(cells, in_use)


def _from_rows(rows: list[_Row], layout: Layout, in_use: list[bool]) -> Header:
    def as_names(row: _Row) -> tuple[bool, bool, int, bool, int]:
        filled = [cell for cell, used in zip(row.cells, in_use, strict=True) if used and cell]
        over_units = any(below.position > row.position and _is_unit_row(below.cells, in_use) for below in rows)
        wordy = over_units or not any(kind_of(cell) in "nt" for cell in filled)
        eligible = not _is_unit_row(row.cells, in_use) and 2 * len(filled) >= sum(in_use)
        upper = [above.cells for above in rows if above.position == row.position - 1]
        return eligible, wordy, len(filled), not (upper and _echoes(row.cells, upper[0])), row.position

    named = max(rows, key=as_names)
    if not as_names(named)[0]:
        named = max(rows, key=lambda row: (as_names(row)[2], -row.position))
    index = rows.index(named)
    # Under distinct names, a row that repeats itself says how each value was taken, or gives unfamiliar units.
    if (
        index
        and len(set(named.cells)) < len(set(rows[index - 1].cells)) == len(named.cells)
        and as_names(rows[index - 1])[1]
    ):
        repeated = not any(split_unit(cell)[1] for cell in named.cells)
        index -= repeated and all(rows[index - 1].cells) and not re.search(r"[:=]$", rows[index - 1].cells[0])
        named = rows[index]
    # A line of numbers under the names is a setting or a damaged row, and is accounted for as left out.
    rows = [row for row in rows if row.position <= named.position or not _holds_numbers(row.cells, in_use)]
    names, units = list(named.cells), [""] * len(named.cells)
    for row in rows[index + 1 :]:
        as_units, filled = _is_unit_row(row.cells, in_use), [cell for cell in row.cells if cell]
        if row is not rows[-1] and _is_unit_row(rows[-1].cells, in_use) and _echoes(row.cells, named.cells):
            continue
        if any(units) and not as_units:
            break
        # Names wrap onto one more line at most. The first of several rows under them holds units, known or not.
        as_units |= row is not rows[-1] and not _is_unit_row(rows[-1].cells, in_use) and not layout.spans
        varied = 2 * len(set(filled)) > len(filled) or (len(set(filled)) > 1 and len(set(names)) < len(names))
        wrapped = len(filled) < len(names) and varied
        for position, cell in enumerate(row.cells):
            unit = bare_unit(cell) if cell else None
            if unit and " " in unit and layout.spans and not is_unit(unit):
                names[position] += f" {cell}"
            elif cell and (unit is not None or as_units):
                units[position] = units[position] or (cell if unit is None else unit)
            elif cell and wrapped:
                names[position] += f" {cell}"
    names = [
        "time" if field.kind == "time" and kind_of(name) == "t" else name
        for name, field in zip(names, layout.fields, strict=True)
    ]
    pairs = [split_unit(_without_symbol(name)) for name in names]
    names = [name for name, _ in pairs]
    final = [(inner or (unit if unit.strip("-") else None)) for (_, inner), unit in zip(pairs, units, strict=True)]
    top = named.position
    if index and (grouped := _with_groups(names, rows[index - 1].cells, in_use, bool(layout.spans))) != names:
        names, top = grouped, rows[index - 1].position
    return Header(names, final, range(top, rows[-1].position + 1))


def _without_symbol(label: str) -> str:
    """`"Voltage" U / V` → `Voltage / V`."""
    found = _QUOTED_NAME.fullmatch(label)
    return f"{found[1]} {found[2] or ''}" if found else label


def _with_groups(names: list[str], groups: list[str], in_use: list[bool], aligned: bool) -> list[str]:
    """Repeated and missing names take the cell above them, or the last one before it, as a merged cell is saved."""
    if groups[0].endswith((":", "=")) or any(kind_of(cell) == "t" for cell in groups):
        return names
    if aligned and len(set(names)) < len(names) and 2 * sum(map(bool, groups)) > len(groups):
        # Narrow aligned columns wrap every name, and only some of the lower halves repeat.
        return [f"{group} {name}".strip() for name, group in zip(names, groups, strict=True)]
    spread = list(groups)
    for before, position in pairwise(range(len(spread))):
        spread[position] = spread[position] or spread[before]
    if len(set(zip(spread, names, strict=True))) <= len(set(names)) and all(names):
        return names
    return [
        f"{group} {name}".strip() if used and (names.count(name) > 1 if name else own) else name
        for name, group, own, used in zip(names, spread, groups, in_use, strict=True)
    ]
