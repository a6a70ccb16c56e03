"""Names and units that a header lists or declares, instead of setting them over the columns."""

import re

from curvefit_gui.data.text.cells import BLANKS, split
from curvefit_gui.data.text.layout import Layout
from curvefit_gui.data.units import split_unit

_NUMBERED = re.compile(r"\W*(?P<key>[A-Za-z_ ]{0,20}?)[\s#_(\[]*(?P<number>\d{1,4})[\s:=,;.)\]-]+(?P<label>\S.*)")
_BRACKETED = re.compile(r"""\[((?:\s*["'][^"']+["']\s*,?)+)\s*\]""")
_INTRODUCTION = re.compile(
    r"\W*(\w+ )?(columns?|fields?|variables?|signals?|channels?|loop_)\b[^\d]{0,20}", re.IGNORECASE
)
_UNIT = re.compile(r"\bunits?\s*[:=]\s*([^\s,;]+)", re.IGNORECASE)
_SETTING = r'\W*(?:(?P<x>[xh]|horizontal)|(?P<y>[yv]|vertical))?[ _]?(?:{})"?\s*[:=\t,;]+(?P<entries>.*)'
_UNITS_SETTING = re.compile(_SETTING.format("units?(?:[ _]?(?:label|name))?"), re.IGNORECASE)
_NAMES_SETTING = re.compile(
    _SETTING.format("(?:channel|trace|column|signal|(?<=[xy]))[ _]?(?:title|name|label)s?"), re.I
)
_LONGEST = 5_000


def listed_labels(above: list[str], count: int) -> tuple[list[str], range] | None:
    """Exactly `count` labels and the lines they are on, from the list that is nearest to the data."""
    lines = [line[:_LONGEST] for line in above]
    return _numbered(lines, count) or _bracketed(lines, count) or _introduced(lines, count) or _bare(lines, count)


def _numbered(lines: list[str], count: int) -> tuple[list[str], range] | None:
    """Lines such as `Column 1: time` or `Sig1 <tab> Time (min)`, with one key and rising numbers."""
    lists: dict[str, list[tuple[int, int, str]]] = {}
    for position, line in enumerate(lines):
        if (found := _NUMBERED.fullmatch(line.strip())) and any(map(str.isalpha, found["label"])):
            entries = lists.setdefault(found["key"].lower(), [])
            if entries and int(found["number"]) <= entries[-1][1]:
                entries.clear()
            entries.append((position, int(found["number"]), found["label"]))
    fitting = [
        entries
        for key, entries in lists.items()
        if len(entries) == count and (re.match("col|ch|sig|var|field|input|name", key) or (count > 2 and not key))
    ]
    if not fitting:
        return None
    entries = max(fitting)
    return [_label(text) for _, _, text in entries], range(entries[0][0], entries[-1][0] + 1)


def _label(text: str) -> str:
    name = re.match(r"""["']([^"']+)["']""", text)
    unit = _UNIT.search(text)
    label = name[1] if name else re.split(r"[\t;]|, |\s{2,}", text[: unit.start()] if unit else text)[0].strip(" ,")
    return f"{label} [{unit[1].rstrip('.')}]" if unit else label


def _bracketed(lines: list[str], count: int) -> tuple[list[str], range] | None:
    found = [
        (bool(re.search("col|name|field", line[max(match.start() - 14, 0) : match.start()], re.I)), position, labels)
        for position, line in enumerate(lines)
        for match in _BRACKETED.finditer(line)
        if len(labels := re.findall(r"""["']([^"']+)["']""", match[1])) == count
    ]
    if not found:
        return None
    _, position, labels = max(found, key=lambda entry: entry[:2])
    return labels, range(position, position + 1)


def _bare(lines: list[str], count: int) -> tuple[list[str], range] | None:
    """The last `count` lines, if they stand apart and read as names: single words, or mostly with units."""
    labels = [line.strip(" \t#%;,") for line in lines[-count - 1 :]]
    if count < 2 or len(labels) < count or (len(labels) > count and labels.pop(0)):
        return None
    if not all(re.fullmatch(r"[^\W\d][^\t:=,;|]{0,40}", label) for label in labels):
        return None
    if any(len(re.findall(r"[(\[]", label)) > 1 for label in labels):
        return None
    measured = sum(split_unit(label)[1] is not None for label in labels)
    named = measured > max(count / 2, 1) or not any(" " in label for label in labels)
    return (labels, range(len(lines) - count, len(lines))) if named else None


def _introduced(lines: list[str], count: int) -> tuple[list[str], range] | None:
    """A line such as `Columns:`, and then one line per column up to a blank line or the data."""
    for position in range(len(lines) - count - 1, -1, -1):
        if _INTRODUCTION.fullmatch(lines[position].strip()):
            labels = [line.strip(" \t#%;,-*") for line in lines[position + 1 : position + count + 2]]
            if all(labels[:count]) and not any(labels[count:]):
                return [_label(label) for label in labels[:count]], range(position + 1, position + count + 1)
    return None


def declared_names(above: list[str], layout: Layout, in_use: list[bool]) -> dict[int, str]:
    """By field: names given among the settings, under a key such as ChannelTitle."""
    return _declared(_NAMES_SETTING, above, layout, in_use)


def declared_units(above: list[str], layout: Layout, in_use: list[bool]) -> dict[int, str]:
    """By field: units given among the settings, under a key such as Y_Unit_Label, or XUNITS and YUNITS."""
    return _declared(_UNITS_SETTING, above, layout, in_use)


def _declared(setting: re.Pattern[str], above: list[str], layout: Layout, in_use: list[bool]) -> dict[int, str]:
    used = [place for place, used in enumerate(in_use) if used and layout.fields[place].kind == "number"]
    declared: dict[int, str] = {}
    for line in above[-60:]:
        if used and (found := setting.match(line)):
            entries = [entry for entry in split(found["entries"], layout.separator) if entry]
            if layout.separator == BLANKS and len(entries) > len(used):
                continue
            if found["x"]:
                places = used[:1] if len(entries) == 1 < len(used) else []
            else:
                places = used[-len(entries) :] if found["y"] or len(entries) >= len(used) - 1 else []
            declared |= dict(zip(places, entries, strict=False))
    return declared
