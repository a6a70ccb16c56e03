"""Draft → Table, by the steps that all formats share: overrides, sentinels and the account of missing cells."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import limits
from curvefit_gui.arrays import Indices
from curvefit_gui.data.draft import Draft, DraftColumn
from curvefit_gui.data.in_memory import text_of
from curvefit_gui.data.numerals import decimal_mark, parse_numbers, unreadable
from curvefit_gui.data.read_options import DATE_ORDERS, ReadOptions
from curvefit_gui.data.sentinels import find_sentinels
from curvefit_gui.data.source import LINES_SHOWN, Content, Digest, LeftOut, Source
from curvefit_gui.data.stamps import parse_stamps
from curvefit_gui.data.table import Column, Table, distinct_names
from curvefit_gui.data.wording import counted, quoted
from curvefit_gui.errors import Error, did_you_mean

_NOTICES_OF_A_KIND = 5
_SPREADSHEET_DAYS_AT_1970 = 25_569
_DATE_NAME = re.compile(r"dat(e|um)([ _/]?(time|zeit))?", re.IGNORECASE)


def finish(draft: Draft, content: Content, path: Path | None, file_name: str, options: ReadOptions) -> Table:
    limits.require_within(len(draft.columns), limits.COLUMNS, "columns", "Save fewer columns.")
    names = distinct_names(column.name for column in draft.columns)
    renamed = _by_position(options.names, names, names, "names")
    final = [renamed.get(position, name) for position, name in enumerate(names)]
    if len(set(final)) < len(final):
        twice = next(name for name in final if final.count(name) > 1)
        raise Error(f'two columns would be named "{twice}". Choose another name.', "names")
    kinds, units = (
        _by_position(options.kinds, names, final, "kinds"),
        _by_position(options.units, names, final, "units"),
    )
    ledger = _Ledger(draft, options)
    columns = tuple(
        ledger.column(
            replace(column, name=name, unit=units.get(position, column.unit)),
            kinds.get(position) or ledger.usual_kind(column),
        )
        for position, (name, column) in enumerate(zip(final, draft.columns, strict=True))
    )
    source = Source(
        path=path,
        name=file_name,
        digest=Digest(content),
        asked=options,
        used=replace(options, **draft.guesses, date_order=options.date_order or ledger.date_order),
        format=draft.format,
        tables=draft.tables,
        header_lines=draft.header_lines,
        data_lines=draft.data_lines,
        excerpt=draft.excerpt,
    )
    notices = [*draft.notices, *ledger.notices()]
    if len(draft.tables) > 1 and options.table is None and options.first_row is None:
        notices.insert(0, f"The file holds {len(draft.tables)} tables. The largest was read: {draft.tables[0].label}.")
    return Table(columns, tuple(notices), source=source, left_out=(*draft.left_out, *ledger.left_out))


def _by_position(overrides: dict[str, str], names: list[str], renamed: list[str], option: str) -> dict[int, str]:
    if not overrides:
        return {}
    positions = {f"col{position + 1}": position for position in range(len(names))}
    positions |= {name: position for spelling in (renamed, names) for position, name in enumerate(spelling)}
    for name in overrides.keys() - positions.keys():
        listed = ", ".join(names[:12])
        raise Error(f'there is no column "{name}".{did_you_mean(name, names)} The columns are: {listed}.', option)
    return {positions[name]: value for name, value in overrides.items()}


class _Ledger:
    """Makes each column, and keeps account of the cells that became missing."""

    def __init__(self, draft: Draft, options: ReadOptions) -> None:
        self._draft, self._options = draft, options
        self._sentences: dict[str, list[str]] = {}
        self.left_out: list[LeftOut] = []
        self.date_order: str | None = None

    def notices(self) -> list[str]:
        notices = []
        for topic, sentences in self._sentences.items():
            notices += sentences[:_NOTICES_OF_A_KIND]
            if more := len(sentences[_NOTICES_OF_A_KIND:]):
                notices.append(f"{counted(more, 'more column has', 'more columns have')} {topic}.")
        return notices

    def usual_kind(self, draft: DraftColumn) -> str:
        """A spreadsheet saves an unformatted date as its count of days."""
        if draft.kind != "number" or draft.values is None or draft.unit or not _DATE_NAME.fullmatch(draft.name):
            return draft.kind
        if not (len(draft.values) and 3e4 < np.fmin.reduce(draft.values) <= np.fmax.reduce(draft.values) < 5.5e4):
            return draft.kind
        sentence = f'"{draft.name}" was read as spreadsheet dates. To keep the numbers, set its kind.'
        self._sentences.setdefault("such dates", []).append(sentence)
        return "time"

    def column(self, draft: DraftColumn, kind: str) -> Column:
        if draft.values is None or kind != draft.kind:
            draft = self._convert(draft, kind)
        name, values, bad = draft.name, draft.values, draft.bad_rows
        assert values is not None
        limits.require_within(len(values), limits.ROWS, "rows", "Split the file.")
        if kind == "text":
            return Column(name, values, draft.unit or None)
        complete = bool(np.isfinite(values).all())
        if not complete:
            self._record_gaps(name, values, bad)
            if kind == "number" and (infinite := np.isinf(values)).any():
                values, bad = np.where(infinite, np.nan, values), np.union1d(bad, np.flatnonzero(infinite))
        if len(bad):
            what = f"not a {kind}, such as {quoted(draft.bad_example or 'inf')}"
            self._record(name, bad, what, "cells", "unreadable cells")
        if kind == "number" and not self._options.keep_sentinels and (codes := find_sentinels(values)) is not None:
            listed = ", ".join(f"{code:.7g}" for code in np.unique(values[codes]))
            self._record(name, np.flatnonzero(codes), f"a logger's code for no reading, {listed}", "sentinels", "codes")
            values = np.where(codes, np.nan, values)
        return Column(name, values, draft.unit or None)

    def _record_gaps(self, name: str, values: NDArray[Any], bad: Indices) -> None:
        """Empty cells change nothing, so they get no notice. A column that is mostly empty is so by design."""
        empty = np.isnan(values)
        empty[bad] = False
        if 0 < 2 * np.count_nonzero(empty) < len(values):
            self._record(name, np.flatnonzero(empty), "empty", "cells", None)

    def _record(self, name: str, rows: Indices, what: str, kind: Any, topic: str | None) -> None:
        lines = self._draft.lines_of(rows[:LINES_SHOWN]) if self._draft.lines_of else ()
        self.left_out.append(LeftOut(f'"{name}" is {what}', len(rows), lines, kind, name))
        if topic:
            place = "first at " * (len(rows) > 1) + (f"line {lines[0][0]:,}" if lines else f"row {rows[0] + 1:,}")
            sentence = f'{counted(len(rows), "cell")} of "{name}" became missing ({place}): {what}.'
            self._sentences.setdefault(topic, []).append(sentence)

    def _convert(self, draft: DraftColumn, kind: str) -> DraftColumn:
        import polars as pl

        values = draft.values
        if draft.kind == "time" and kind == "number":
            moments = values if values is not None else self._convert(draft, "time").values
            assert moments is not None
            return DraftColumn(draft.name, "number", Column(draft.name, moments).numbers, draft.unit or "s")
        if draft.kind == "number" and kind == "time" and values is not None:
            return replace(draft, kind="time", values=_epoch_moments(values), unit=None)
        if draft.cells is not None:
            cells = draft.cells()
        else:
            assert values is not None
            cells = pl.Series(values.tolist() if draft.kind == "text" else values).cast(str)
        if kind == "text":
            return DraftColumn(draft.name, "text", text_of(cells), draft.unit)
        if kind == "number":
            values = parse_numbers(cells, self._options.decimal or decimal_mark(cells.drop_nulls().head(500)) or ".")
        else:
            values, order = parse_stamps(cells, draft.name, self._options.date_order)
            self._note_order(draft.name, values, order)
        bad = unreadable(cells, values)
        return replace(draft, values=values, bad_rows=bad, bad_example=cells[int(bad[0])] if len(bad) else "")

    def _note_order(self, name: str, moments: NDArray[Any], order: str | None) -> None:
        self.date_order = self.date_order or order
        if order is None or self._options.date_order:
            return
        first, last = (end.reduce(moments).astype("datetime64[D]").item() for end in (np.fmin, np.fmax))
        if first is not None and first == last and first.month != first.day <= 12:
            sentence = f'The date in "{name}" was read {DATE_ORDERS[order]}, as {first}.'
            self._sentences.setdefault("such dates", []).append(sentence)


def _epoch_moments(numbers: NDArray[Any]) -> NDArray[Any]:
    """Numbers as moments, by their size: spreadsheet days, 20240531, or seconds to nanoseconds since 1970."""
    present = np.isfinite(numbers)
    size = float(np.median(np.abs(numbers[present]))) if present.any() else 0.0
    if 1.9e7 < size < 2.2e7 and not (numbers[present] % 1).any():
        import polars as pl

        digits = pl.Series(numbers).cast(int, strict=False).cast(str)
        return parse_stamps(digits + "T000000", "", None)[0]
    if 2e4 < size < 8e4:
        microseconds = np.round((numbers - _SPREADSHEET_DAYS_AT_1970) * 86_400e3) * 1e3
    else:
        microseconds = np.round(numbers * (1e6 if size < 1e11 else 1e3 if size < 1e14 else 1 if size < 1e17 else 1e-3))
    elapsed = np.where(np.abs(microseconds) < 2e17, microseconds, np.nan).astype("timedelta64[us]")
    return np.datetime64(0, "us") + elapsed
