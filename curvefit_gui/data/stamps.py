"""Dates and clock times as text → datetime64.

Stamps that differ only in their digits have one shape. A shape is matched once, which gives the place of each field,
and the digits of all its rows are then read from a byte matrix. So a column may mix spellings and still be fast.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.data.read_options import DATE_ORDERS
from curvefit_gui.data.wording import quoted
from curvefit_gui.errors import Error
from curvefit_gui.spans import in_order

if TYPE_CHECKING:
    import polars as pl

Span = tuple[int, int]
Integers = NDArray[Any]

LONGEST = 64
_CHUNK_ROWS = 2**16
_SECOND = 10**6
_DAY = 86_400 * _SECOND
_MISSING = np.iinfo(np.int64).min
_MONTH_NAMES = (
    "january januar janvier enero", "february februar f?vrier febrero", "march m?rz mrz mars marzo",
    "april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio", "august ao?t agosto",
    "september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre",
    "december dezember d?cembre diciembre",
)  # fmt: skip
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 12)
} | {"jun": 6, "jul": 7}
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2,
    "eest": 3, "jst": 9, "aest": 10, "aedt": 11, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6,
    "pst": -8, "pdt": -7,
}  # fmt: skip
_CLOCK = re.compile(
    r"(?:^(?P<days>0{1,4}) ?d(?:ays?)?,? +|(?<=0)t|(?<![0:]))"
    r"(?P<hour>0{1,4}):(?P<minute>00?)(?::(?P<second>00?))?(?:[.,:](?P<fraction>0+))?(?![0:])"
    r"(?:[ ?]*(?P<half>[ap])(?:\.? ?m\b\.?|(?<=0.)\b))?"
    rf"(?: *(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?(?: *(?P<sign>[+-])(?P<zone_hour>00?):?(?P<zone_minute>00)?(?![0:]))?"
)
_COMPACT = re.compile(
    r"(?P<year>0000)([-_.]?)(?P<month>00)\2(?P<day>00)[-t_ ]"
    r"(?P<hour>00)([-_.:]?)(?P<minute>00)\6(?P<second>00)(?:\.(?P<fraction>0+))?z?"
)
_MONTH = r"(?P<name>[a-z?]{3,10})\.?"
_DATES = [
    re.compile(rf"[ ,\[]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?{pattern}[ ,_:\]-]*")
    for pattern in (
        r"(?P<year>0000)([-/.])(?P<month>00?)\2(?P<day>00?)",
        r"(?P<first>00?)([-/.])(?P<middle>00?)\2(?P<year>00|0000)",
        rf"(?P<day>00?)(?:st|nd|rd|th|\.)?[-/ ]*{_MONTH}[-/ ,]*(?P<year>00|0000)",
        rf"{_MONTH}[-/ ]+(?P<day>00?)(?:st|nd|rd|th)?[-/ ,]+(?P<year>00|0000)",
        rf"(?P<year>0000)[-/ ]{_MONTH}[-/ ](?P<day>00?)",
        r"(?P<year>0000)-(?P<month>00)",
    )
]
_ZEROED = str.maketrans("123456789", "000000000")


@dataclass(frozen=True)
class Shape:
    """Where each field's digits are. `first` and `middle` are a day and a month in an order not yet known."""

    spans: dict[str, Span]
    month: int = 0
    half: str | None = None
    zone_hours: int = 0
    zone_sign: int = 1

    @property
    def has_date(self) -> bool:
        return "year" in self.spans


def shape_of(text: str) -> Shape | None:
    """None if the text is no date or time."""
    if len(text) > LONGEST:
        return None
    return _match(text.encode("ascii", "replace").decode().translate(_ZEROED).lower().strip())


@lru_cache(maxsize=4096)
def _match(zeroed: str) -> Shape | None:
    # After a blank, 130500 may as well be a reading.
    if (compact := _COMPACT.fullmatch(zeroed)) and (compact[6] or " " not in zeroed):
        return Shape(_spans(compact))
    clock = _CLOCK.search(zeroed)
    rest = zeroed[: clock.start()] + " " * len(clock[0]) + zeroed[clock.end() :] if clock else zeroed
    date = next((found for pattern in _DATES if (found := pattern.fullmatch(rest))), None)
    name = date.groupdict().get("name") if date else None
    if (date is None and (clock is None or rest.strip(" []"))) or (name and name not in _MONTHS):
        return None
    spans, month = _spans(date) if date else {}, _MONTHS[name] if name else 0
    if clock is None:
        return Shape(spans, month)
    spans |= _spans(clock)
    if "fraction" in spans and "second" not in spans:
        spans["second"], spans["minute"] = spans["minute"], spans.pop("hour")
    zone = 0 if clock["sign"] else _ZONE_HOURS.get(clock["zone"], 0)
    return Shape(spans, month, clock["half"], zone, -1 if clock["sign"] == "-" else 1)


def _spans(match: re.Match[str]) -> dict[str, Span]:
    return {name: match.span(name) for name, text in match.groupdict().items() if text and text[0] == "0"}


@dataclass(frozen=True)
class _Fields:
    """Rows of one shape. `date` packs its three numbers as written, `clock` is microseconds after UTC midnight."""

    rows: Integers | slice
    shape: Shape
    date: Integers
    clock: Integers
    valid: NDArray[np.bool_]


def parse_stamps(cells: "pl.Series", name: str, order: str | None) -> tuple[NDArray[np.datetime64], str | None]:
    """The moments, NaT where a cell is none, and the date order that was needed, if any. Zones are converted to UTC."""
    starts = range(0, len(cells), _CHUNK_ROWS)
    chunks = in_order(lambda start: _read_fields(cells.slice(start, _CHUNK_ROWS), start), starts, "Reading time stamps")
    groups = [group for chunk in chunks for group in chunk]
    dated = [group for group in groups if group.shape.has_date]
    if 2 * sum(len(group.clock) for group in dated) < sum(len(group.clock) for group in groups):
        clocks = [group for group in groups if not group.shape.has_date]
        return _past_midnight(_moments(clocks, len(cells), "")).view("datetime64[us]"), None
    if not any("first" in group.shape.spans for group in dated):
        return _moments(dated, len(cells), "").view("datetime64[us]"), None
    order = order or _settle_order(dated, cells, name)
    return _moments(dated, len(cells), order).view("datetime64[us]"), order


def _read_fields(cells: "pl.Series", offset: int) -> list[_Fields]:
    cells = cells.fill_null("")
    lengths = cells.str.len_bytes().to_numpy()
    width = min(int(lengths.max()), LONGEST + 1)
    if not width:
        return []
    joined = cells.str.join("").item() if lengths.min() == width == lengths.max() else ""
    if not joined or not joined.isascii():
        joined = cells.str.slice(0, width).str.pad_end(width).str.join("").item()
    matrix = np.frombuffer(joined.encode("ascii", "replace"), np.uint8).reshape(len(cells), width)
    digits = matrix - np.uint8(48)
    digits *= digits < 10
    shapes = matrix - digits
    members: list[Any] = [slice(0, len(cells))]
    if not np.array_equal(shapes[1:], shapes[:-1]):
        import polars as pl

        keys = pl.DataFrame({"shape": shapes.view(f"S{width}").ravel()}).with_row_index()
        members = [rows.to_numpy() for rows in keys.group_by("shape").agg("index")["index"]]
    groups = []
    for rows in members:
        whole = isinstance(rows, slice)
        if shape := shape_of(shapes[0 if whole else rows[0]].tobytes().decode()):
            placed = slice(offset, offset + len(cells)) if whole else rows.astype(np.int64) + offset
            groups.append(_Fields(placed, shape, *_numbers(digits[rows], shape)))
    return groups


def _numbers(digits: Integers, shape: Shape) -> tuple[Integers, Integers, NDArray[np.bool_]]:
    def field(name: str, default: int = 0, most: int = 4) -> Integers:
        start, stop = shape.spans.get(name, (0, 0))
        value = np.full(len(digits), 0 if stop else default, np.int32)
        for position in range(start, min(stop, start + most)):
            value *= 10
            value += digits[:, position]
        return value

    hour, minute, second = field("hour"), field("minute"), field("second")
    valid = (second <= 60) & ((minute < 60) | ("hour" not in shape.spans))
    if shape.half:
        valid &= hour <= 12
        hour = hour % 12 + (12 if shape.half == "p" else 0)
    elif shape.has_date:
        valid &= hour <= 24
    if "days" in shape.spans:
        hour += 24 * field("days")
    minutes = (hour - shape.zone_hours) * 60 + minute
    if "zone_hour" in shape.spans:
        minutes -= shape.zone_sign * (field("zone_hour") * 60 + field("zone_minute"))
    clock = (minutes * 60 + second).astype(np.int64) * _SECOND
    if "fraction" in shape.spans:
        start, stop = shape.spans["fraction"]
        clock += field("fraction", most=6) * 10 ** max(6 - (stop - start), 0)
    unordered = "first" in shape.spans
    day, month = (field("first"), field("middle")) if unordered else (field("day", 1), field("month", shape.month))
    return (field("year") * 100 + month) * 100 + day, clock, valid


def _days(packed: Integers, shape: Shape, order: str) -> tuple[Integers, NDArray[np.bool_]]:
    """Days since 1970, and which dates exist."""
    packed = packed.astype(np.int64)
    year, month, day = packed // 10_000, packed // 100 % 100, packed % 100
    if "first" in shape.spans and order == "mdy":
        day, month = month, day
    start, stop = shape.spans["year"]
    if stop - start == 2:
        if "first" in shape.spans and order == "ymd":
            day, year = year, day
        year = year + np.where(year < 69, 2000, 1900)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    return days.view(np.int64), (month >= 1) & (month <= 12) & (day >= 1) & (days < months + 1)


def _moments(groups: list[_Fields], count: int, order: str) -> Integers:
    moments = np.full(count, _MISSING)
    for group in groups:
        clock, valid = group.clock, group.valid
        if group.shape.has_date:
            # A log repeats each date for many rows, so the calendar is asked once per run.
            starts = np.flatnonzero(np.r_[True, group.date[1:] != group.date[:-1]])
            lengths = np.diff(starts, append=len(clock))
            days, exists = _days(group.date[starts], group.shape, order)
            clock, valid = clock + np.repeat(days * _DAY, lengths), valid & np.repeat(exists, lengths)
        moments[group.rows] = np.where(valid, clock, _MISSING)
    return moments


def _past_midnight(moments: Integers) -> Integers:
    present = moments != _MISSING
    clock = moments[present]
    if len(clock) and clock.max() <= _DAY:
        clock[1:] += np.cumsum(np.diff(clock) < -_DAY // 2) * _DAY
        moments[present] = clock
    return moments


def _settle_order(groups: list[_Fields], cells: "pl.Series", name: str) -> str:
    readings = {order: _moments(groups, len(cells), order) for order in DATE_ORDERS}
    counts = {order: int(np.count_nonzero(moments != _MISSING)) for order, moments in readings.items()}
    best = max(counts.values())
    possible = {order: moments[moments != _MISSING] for order, moments in readings.items() if counts[order] == best}
    if not best:
        return "dmy"
    # Nearly any date with a two-digit year can be read year first. That is a rival only if the log gets much shorter.
    spans = {order: int(np.ptp(moments)) for order, moments in possible.items()}
    others = [span for order, span in spans.items() if order != "ymd"]
    if "ymd" in possible and others and 20 * spans["ymd"] >= min(others):
        del possible["ymd"]
    first, *rivals = possible.values()
    example = str(cells[int(np.argmax(readings[next(iter(possible))] != _MISSING))])
    if any(np.ptp(first - rival) for rival in rivals):
        choices = " or ".join(f'"{order}" ({DATE_ORDERS[order]})' for order in possible)
        raise Error(
            f'the dates in "{name}", such as {quoted(example)}, can be read in more than one order, and the elapsed '
            f"times differ. Set date_order (--date-order) to {choices}.",
            "date_order",
        )
    return "mdy" if "mdy" in possible and "/" in example else next(iter(possible))
