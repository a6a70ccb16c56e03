"""A sample interval or rate among the settings, which becomes a time column."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from curvefit_gui.data.draft import DraftColumn
from curvefit_gui.data.numerals import EITHER_WAY
from curvefit_gui.data.text.cells import kind_of, split

_NUMBER = r"[-+]?(?:\d+[.,]\d+|\d+\.?|\.\d+)(?:[eE][-+]?\d+)?"
_STEP = (
    r"(?P<rate>sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?)|samples per second|abtastrate|fs|srate)"
    r"|(?P<time>(?:sampl(?:e|ing)|log(?:ging)?|time)[ _]?(?:interval|period|step|increment)|interval|delta[ _]?t|dt)"
    r"|delta[ _]?x|(?:x[ _]?)?increment"
)
_START = r"x0|t0|x[ _]?(?:zero|origin|start)|start|firstx"
_VALUE = (
    rf"""\s*(?:[(\[/]\s*(?P<before>[\w/]+)[)\]]?)?["'\s:=,;]+(?P<value>{_NUMBER})(?![\d:/-])"""
    r"""(?:(?:[ \t]*|"?[,;] ?"?(?=\S{1,3}(?!\w)))(?P<after>[^\W\d][\w/]*))?"""
)
_LEAD = r"""(?:^\W*|[,;\t{"']\s*)"""
_STEP_SETTING = re.compile(rf"{_LEAD}(?:{_STEP}){_VALUE}", re.IGNORECASE)
_START_SETTING = re.compile(rf"{_LEAD}(?:{_START}){_VALUE}", re.IGNORECASE)
_SECONDS = {
    "s": 1, "sec": 1, "second": 1, "ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3, "us": 1e-6, "µs": 1e-6, "μs": 1e-6,
    "usec": 1e-6, "microsecond": 1e-6, "ns": 1e-9, "ps": 1e-12, "min": 60, "minute": 60, "h": 3600, "hour": 3600,
}  # fmt: skip
_PREFIXES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "m": 1e-3}
_TIME_NAME = re.compile(r"t|(elapsed )?(time|zeit).*|x.value", re.IGNORECASE)


def time_column(
    settings: list[str], separator: str, decimal: str, columns: Sequence[DraftColumn], rows: int
) -> DraftColumn | None:
    """None if no interval is declared, or if the table has its own axis."""
    lines = [line[:5000] for line in settings] + _stacked(settings[-3:], separator)
    found = next((found for line in reversed(lines) if (found := _STEP_SETTING.search(line))), None)
    if found is None:
        return None
    step = _in_seconds(found, separator, decimal)
    if not 0 < step < np.inf or any(_is_axis(column, step) for column in columns):
        return None
    start = next((start for line in reversed(lines) if (start := _START_SETTING.search(line))), None)
    first = _in_seconds(start, separator, decimal) if start else 0.0
    # Rows that begin with their own position hold several samples each.
    if first and any(column.values is not None and column.values[0] == first for column in columns[:1]):
        return None
    timed = found["rate"] or found["time"] or _unit(found) or any(re.search(r"\btime\b", line, re.I) for line in lines)
    return DraftColumn("time", "number", np.nan_to_num(first) + step * np.arange(rows), "s" if timed else None)


def _stacked(lines: list[str], separator: str) -> list[str]:
    """Settings whose value stands under the key, beside the header, as `key: value` lines."""
    rows = [split(line, separator) for line in lines]
    return [
        f"{key}: {value}"
        for keys, values in pairwise(rows)
        for key, value in zip(keys, values, strict=False)
        if kind_of(key) == "s" and kind_of(value) == "n"
    ]


def _unit(found: re.Match[str]) -> str:
    return found["before"] or found["after"] or ""


def _value(found: re.Match[str], separator: str, decimal: str) -> float:
    """Its comma may group thousands, as in 10,000 Hz above a table with decimal points, or end a cell."""
    text, own_cell = found["value"], found.string[: found.start("value")].rstrip().endswith(",")
    if EITHER_WAY.fullmatch(text) and decimal == "." and separator != ";" and not own_cell:
        return float(text.replace(",", ""))
    return float(text.partition(",")[0] if separator == "," else text.replace(",", "."))


def _in_seconds(found: re.Match[str], separator: str, decimal: str) -> float:
    """NaN if the setting is in a unit that is not one of time."""
    value, unit = _value(found, separator, decimal), _unit(found)
    if found.groupdict().get("rate"):
        rate = re.fullmatch(r"([kKMGm]?)(?i:hz|sa?/s|sps|samples(?:/s\w*)?)|", unit)
        return 1 / (value * _PREFIXES[rate[1] or ""]) if rate and value else np.nan
    return value * _SECONDS.get(unit.lower(), _SECONDS.get(unit.lower().removesuffix("s"), np.nan)) if unit else value


def _is_axis(column: DraftColumn, step: float) -> bool:
    if column.kind == "time" or column.values is None:
        return column.kind == "time"
    steps = np.diff(column.values[:200])
    if not len(steps) or np.mean(steps > 0) < 0.9:
        return False
    counter = (steps == 1).all() and column.unit not in _SECONDS
    return (
        bool(_TIME_NAME.fullmatch(column.name))
        or bool(np.allclose(steps, step, rtol=0.05, atol=0) and not counter)
        or column.unit in _SECONDS
    )
