"""The user's overrides of what the reader would guess."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from curvefit_gui.errors import Error, did_you_mean

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
KINDS = ("number", "time", "text")


@dataclass(frozen=True)
class ReadOptions:
    """None, like an empty mapping, leaves the choice to the reader.

    `kinds`, `names` and `units` are keyed by the name that the reader gave a column. `col3` also means the third
    column, and a list in place of a mapping goes by position.
    """

    encoding: str | None = None
    separator: str | None = None
    """One character, or a key of SEPARATORS. A space stands for any run of blanks."""
    decimal: str | None = None
    first_row: int | None = None
    """The line or sheet row, counted from 1, at which the table begins: its header, or the first row to read."""
    table: int | str | None = None
    """A number, counted from 1 with the largest table first, or the name of a sheet, group or variable."""
    date_order: str | None = None
    keep_sentinels: bool = False
    kinds: dict[str, str] = field(default_factory=dict, hash=False)
    names: dict[str, str] = field(default_factory=dict, hash=False)
    units: dict[str, str] = field(default_factory=dict, hash=False)
    """An empty unit removes the one that was read."""

    def __post_init__(self) -> None:
        for option, tidy in _TIDIERS.items():
            value = getattr(self, option)
            if value is not None or option in ("kinds", "names", "units"):
                object.__setattr__(self, option, tidy(value))


def _encoding(value: Any) -> str:
    try:
        b"a\0".decode(value, "ignore")
        return codecs.lookup(value).name
    except (LookupError, TypeError, ValueError):
        raise Error(f'There is no encoding "{value}". Try utf-8, utf-16 or cp1252.', "encoding") from None


def _separator(value: Any) -> str:
    mark = {**SEPARATORS, "\\t": "\t", "whitespace": " ", "\\s+": " "}.get(str(value).lower(), str(value))
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0.+-':
        names = ", ".join(SEPARATORS)
        raise Error(f"{value!r} cannot be the separator. Give one punctuation mark, or one of: {names}.", "separator")
    return mark


def _decimal(value: Any) -> str:
    mark = {**DECIMAL_MARKS, "dot": "."}.get(str(value).lower(), str(value))
    if mark not in DECIMAL_MARKS.values():
        raise Error(f'{value!r} cannot be the decimal mark. Give "." or ",".', "decimal")
    return mark


def _counted_from_one(value: Any, option: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise Error(f"{option} is a whole number counted from 1, not {value!r}.", option)
    return int(value)


def _date_order(value: Any) -> str:
    letters = "".join(filter(str.isalpha, str(value).lower()))
    for order, words in DATE_ORDERS.items():
        if letters in (order, words.replace(" ", ""), words.split()[0]):
            return order
    choices = ", ".join(f'"{order}" ({words})' for order, words in DATE_ORDERS.items())
    raise Error(f"{value!r} is not a date order. Give one of: {choices}.", "date_order")


def _per_column(value: Any, option: str) -> dict[str, str]:
    if isinstance(value, list | tuple):
        value = {f"col{position}": entry for position, entry in enumerate(value, 1) if entry is not None}
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(text, str) for pair in value.items() for text in pair):
        raise Error(f'{option} maps column names to text, such as {{"col1": "time"}}, or lists them in order.', option)
    tidied = {column: entry.strip() for column, entry in value.items()}
    for column, entry in tidied.items():
        if option == "kinds" and entry not in KINDS:
            raise Error(f'"{entry}" is not a kind.{did_you_mean(entry, KINDS)} Give number, time or text.', option)
        if option == "names" and (not entry or "`" in entry):
            raise Error(f'The new name of "{column}" cannot be empty or hold a backtick.', option)
    return tidied


_TIDIERS = {
    "encoding": _encoding,
    "separator": _separator,
    "decimal": _decimal,
    "first_row": lambda value: _counted_from_one(value, "first_row"),
    "table": lambda value: value if isinstance(value, str) else _counted_from_one(value, "table"),
    "date_order": _date_order,
    "keep_sentinels": bool,
    "kinds": lambda value: _per_column(value, "kinds"),
    "names": lambda value: _per_column(value, "names"),
    "units": lambda value: _per_column(value, "units"),
}
