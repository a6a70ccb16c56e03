"""Serial logs that name each value on its line: `12:00:01.5 -> raw:512 volts = 2.50 V`."""

import io
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from curvefit_gui.data.text.body import lines_of
from curvefit_gui.data.text.cells import kind_of
from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.units import is_unit, split_unit
from curvefit_gui.spans import in_order

_NUMBER = r"[-+]?(?:[0-9]+(?:[.,][0-9]+)?\.?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_LABEL = r"[^\W\d][\w.]*(?: [^\W\d]\w*){0,3}(?: [0-9]{1,2})?(?: ?[(\[][^()\[\]:=]{1,12}[)\]])?"
_ASSIGN = r'"?[ \t]*[:=][ \t]*"?'
_PAIR = re.compile(
    rf"(?P<label>{_LABEL}){_ASSIGN}(?P<value>{_NUMBER})(?![\d:/-])"
    r'(?: ?(?P<unit>[^\s\d,;|:="}]+\d?)(?![^\s,;|]|\s*[:=]))?'
)
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,:][0-9]+)?(?: ?[AP]M|Z|[-+][0-9]{2}:[0-9]{2})?"
_STAMP = rf"(?:[0-9]{{1,4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,4}}[T ,\t]+)?{_CLOCK}"
_PREFIX = rf"^[\s\[(]*({_STAMP}|[0-9]+(?:\.[0-9]+)?)(?:[\s\]),;:>-]|$)"
_STAMP_PAIR = re.compile(rf"(?P<label>{_LABEL}){_ASSIGN}{_STAMP}")
_LOOSE_NUMBER = re.compile(r"(?<![\w.])[0-9](?![A-Za-z]+[0-9])")
_BARE_ROW = re.compile(r"\s*[-+.\deE]++(?:[\s,;]++[-+.\deE]++)+[\s,;]*")
_CHUNK_LINES = 100_000


class Key(NamedTuple):
    label: str
    lead: str = ""
    """The first label of its line, if the same label stands on other lines for something else."""


@dataclass(frozen=True)
class Labels:
    units: dict[Key, str | None]
    """In the order of a record."""
    prefix: str | None
    """The name of the column for a clock or a counter that starts each line."""
    one_per_line: bool
    """Whether a record is spread over several lines."""

    @property
    def header(self) -> list[tuple[str, str | None]]:
        pairs: list[tuple[str, str | None]] = [] if self.prefix is None else [(self.prefix, None)]
        for (label, lead), unit in self.units.items():
            name, inner = split_unit(f"{lead.rpartition(' ')[0] or lead} {label}")
            pairs.append((name, inner or unit))
        return pairs


def find_labels(sample: list[str]) -> Labels | None:
    """The labels, if most lines of numbers are labelled with the same few, and those account for their numbers."""
    if 5 * sum(":" in line or "=" in line for line in sample) < len(sample):
        return None
    lines = [line for line in sample if len(line) < 2000 and re.search("[0-9]", line)]
    if 2 * sum(bool(re.search(r'[^\d\s] ?\d{0,2}"?\s*[:=]\s*"?[-+.]?\d', line)) for line in lines) <= len(lines):
        return None
    found_pairs, prefixes = [], Counter[str]()
    for line in lines:
        prefix = re.match(_PREFIX, line)
        rest = line[prefix.end() :] if prefix else line
        stamps = {found["label"]: None for found in _STAMP_PAIR.finditer(rest)}
        rest = _STAMP_PAIR.sub(" ", rest)
        pairs = {found["label"]: found["unit"] for found in _PAIR.finditer(rest)}
        if pairs and not _LOOSE_NUMBER.search(_PAIR.sub(" ", rest)):
            found_pairs.append(stamps | pairs)
            prefixes[kind_of(prefix[1].replace(",", " ", ":" not in prefix[1].split(",")[0])) if prefix else ""] += 1
    records = _keyed(found_pairs)
    counts = Counter(label for record in records for label in record)
    # Long lists of settings repeat some keys, but less often than their table has rows.
    if 2 * sum(bool(_BARE_ROW.fullmatch(line)) for line in lines) > max(counts.values(), default=0):
        return None
    steady = [label for label, count in counts.items() if count >= max(2, 0.1 * max(counts.values()))]
    records = [record for record in records if not record.keys().isdisjoint(steady)]
    if 2 * len(records) <= len(lines):
        return None
    units: dict[Key, str | None] = dict.fromkeys(steady)
    for record in records:
        units |= {
            label: unit.replace("*", "°")
            for label, unit in record.items()
            if label in units and unit and is_unit(unit.replace("*", "°"))
        }
    prefix_name = {"t": "time", "n": ""}.get(prefixes.most_common(1)[0][0])
    return Labels(units, prefix_name, all(counts[label] < 0.75 * len(records) for label in steady))


def _keyed(records: list[dict[str, str | None]]) -> list[dict[Key, str | None]]:
    """Tells the Y of `Accel X: 1, Y: 2` from the Y of `Gyro X: 3, Y: 4`."""
    firsts = Counter(next(iter(record)) for record in records)
    leads: dict[str, set[str]] = {}
    for first, *rest in records:
        if firsts[first] >= max(2, 0.5 * max(firsts.values())):
            for label in rest:
                leads.setdefault(label, set()).add(first)
    shared = {label for label, found in leads.items() if len(found) > 1 and label not in firsts}
    return [
        {Key(label, next(iter(record)) if label in shared else ""): unit for label, unit in record.items()}
        for record in records
    ]


def as_rows(text: Text, labels: Labels) -> Text:
    """The log as tab-separated rows, line for line. Lines with no value become comments."""
    line = pl.col("line")
    values = {str(position): _value(line, key, list(labels.units)) for position, key in enumerate(labels.units)}
    cells = list(map(pl.col, values))
    if labels.prefix is not None:
        values = {"prefix": line.str.extract(_PREFIX).str.replace(r"^([^:]*)[,\t]", "$1 "), **values}

    def extract(index: int) -> pl.DataFrame:
        return lines_of(text.piece(index)).to_frame().select(**values, written=line.str.contains(r"\S"))

    frame = pl.concat(in_order(extract, range(text.piece_count), "Reading labelled values"))
    frame = frame.with_columns(held=pl.any_horizontal(cell.is_not_null() for cell in cells))
    frame = frame.with_columns(starts=_record_starts(frame, cells) if labels.one_per_line else "held")
    if labels.one_per_line:
        frame = frame.with_columns(cell.drop_nulls().first().over(pl.col("starts").cum_sum()) for cell in cells)
    row = pl.concat_str(pl.col(*values).fill_null(""), separator="\t")
    other = pl.when(pl.col("written") & ~pl.col("held")).then(pl.lit("#")).otherwise(pl.lit(""))

    def write(start: int) -> bytes:
        rows, lines = (
            io.BytesIO(),
            frame.slice(start, _CHUNK_LINES).select(pl.when("starts").then(row).otherwise(other)),
        )
        lines.write_csv(rows, include_header=False, quote_style="never")
        return rows.getvalue()

    return Text(b"".join(in_order(write, range(0, len(frame), _CHUNK_LINES), "Reading labelled values")))


def _value(line: pl.Expr, key: Key, keys: list[Key]) -> pl.Expr:
    """The label's value, but not that of a longer label that ends the same way."""
    nested = any(other.label.endswith(" " + key.label) for other in keys)
    lead = r"(?:^\s*|[^\w\s]\s*|[0-9]\s+|\s\s|\t)" if nested else r"(?:^|[^\w.])"
    within = f"{pl.escape_regex(key.lead)}{_ASSIGN}.*?" if key.lead else ""
    label = f"{within}{lead}{pl.escape_regex(key.label)}{_ASSIGN}"
    # Two searches without a capture group are quicker than one with it.
    return line.str.extract(rf'{label}(?:{_STAMP}|{_NUMBER}|[^\s,;"=:]+)', 0).str.replace(label, "")


def _record_starts(frame: pl.DataFrame, cells: list[pl.Expr]) -> pl.Series:
    """A record starts on each line whose first label does not come later than the last label of the line before."""
    places = [pl.when(cell.is_not_null()).then(position) for position, cell in enumerate(cells)]
    previous = pl.max_horizontal(places).forward_fill().shift(fill_value=len(cells)).fill_null(len(cells))
    return frame.select((pl.min_horizontal(places) <= previous).fill_null(False)).to_series()
