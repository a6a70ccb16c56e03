"""A batch's results as one table."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from curvefit_gui import atomic
from curvefit_gui.data.table import distinct_names
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.export.cells import Value
from curvefit_gui.export.csv_table import write_rows
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.provenance import moment
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.statistics import LABELS
from curvefit_gui.project.batch_record import BatchRecord, BatchRow

STATISTICS = ("n", "max_error", "outside_tolerance", "rmse", "cv_rmse", "test_rmse", "r_squared", "reduced_chi_squared")
_HEADER = re.compile(re.escape(codecs.BOM_UTF8) + rb"file([,;\t])(group\1)?(column\1)?result\1error\1")


@dataclass(frozen=True)
class Slot:
    """One coefficient or derived quantity, across the batch's rows."""

    name: str
    entries: tuple[Coefficient | None, ...]
    varies: bool
    """Whether its basis differs from row to row, as when each file places its own knots."""


def slots(rows: Sequence[BatchRow]) -> list[Slot]:
    """Coefficients are matched by their position in their term."""
    found: dict[tuple[bool, int, int], dict[int, Coefficient]] = {}
    for at, row in enumerate(rows):
        for derived, entries in ((False, row.coefficients), (True, row.quantities)):
            seen: Counter[int] = Counter()
            for entry in entries:
                term = 0 if entry.term_index is None else entry.term_index + 1
                seen[term] += 1
                found.setdefault((derived, term, seen[term]), {})[at] = entry
    keys = sorted(found)
    varying = [len({entry.basis for entry in found[key].values()}) > 1 for key in keys]
    names = [
        f"term {key[1]} coefficient {key[2]}" if varies else next(iter(found[key].values())).basis
        for key, varies in zip(keys, varying, strict=True)
    ]
    return [
        Slot("constant" if name == "1" else name, tuple(map(found[key].get, range(len(rows)))), varies)
        for key, name, varies in zip(keys, distinct_names(names), varying, strict=True)
    ]


def verdict(row: BatchRow) -> str:
    return "error" if row.error else {None: "fitted", True: "pass", False: "fail"}[row.passed]


def tally(rows: Sequence[BatchRow]) -> str:
    counts = Counter(map(verdict, rows))
    parts = [f"{counts[name]:,} {name}" for name in ("fitted", "pass", "fail") if counts[name]]
    return ", ".join(parts + [counted(counts["error"], "error")] * bool(counts["error"]))


def statistic_names(rows: Sequence[BatchRow]) -> list[str]:
    return [name for name in STATISTICS if any(name in row.statistics for row in rows)]


def summary_columns(record: BatchRecord) -> dict[str, list[Value]]:
    """Each row holds what rebuilds its curve: the left side, each basis and value, the range and a time's origin."""
    rows, recipe = record.rows, record.recipe
    first: dict[str, list[Value]] = {"file": [row.file for row in rows]}
    if recipe.by:
        first["group"] = [row.group for row in rows]
    if recipe.columns:
        first["column"] = [row.column for row in rows]
    first |= {"result": [verdict(row) for row in rows], "error": [row.error for row in rows]}
    last: dict[str, list[Value]] = {name: [row.statistics.get(name) for row in rows] for name in statistic_names(rows)}
    last |= _context(record)
    middle: dict[str, list[Value]] = {}
    for slot in slots(rows):
        fields = {"value": slot.name if slot.name not in first | last | LABELS else f"{slot.name} value"}
        fields |= {field: f"{slot.name} {field}" for field in ("std_error", "low", "high", "basis")[: 3 + slot.varies]}
        middle |= {header: [getattr(entry, field, None) for entry in slot.entries] for field, header in fields.items()}
    return first | middle | last


def _context(record: BatchRecord) -> dict[str, list[Value]]:
    rows, options = record.rows, record.recipe.options
    columns: dict[str, list[Value]] = {}
    if options.tolerance is not None:
        columns["tolerance"] = [options.tolerance] * len(rows)
    for position, variable in enumerate(next((row.inputs for row in rows if row.output), ())):
        each = [row.inputs[position] if row.inputs else None for row in rows]
        columns[f"{variable.name} min"] = [it.low if it else None for it in each]
        columns[f"{variable.name} max"] = [it.high if it else None for it in each]
        columns[f"{variable.name} unit"] = [it.unit if it else None for it in each]
        columns[f"{variable.name} origin"] = [
            moment(it.origin) if it and it.origin is not None else None for it in each
        ]
    columns["unit"] = [row.output.unit if row.output else None for row in rows]
    columns = {name: values for name, values in columns.items() if any(value is not None for value in values)}
    formulas = {name: record.recipe.model_for(name)[0].text for name in {row.column for row in rows}}
    return columns | {
        "formula": [formulas[row.column] for row in rows],
        "level": [options.level] * len(rows),
        "notices": [" ".join(row.notices) for row in rows],
        "sha256": [row.sha256 for row in rows],
    }


def write_summary(
    record: BatchRecord, path: Path, inputs: Iterable[Path | None] = (), options: ExportOptions | None = None
) -> None:
    if path.suffix.lower() != ".csv":
        raise Error(f'A batch\'s table is a CSV. End the name "{path.name}" with .csv.')
    columns = summary_columns(record)
    with atomic.replacing(path, [*record.paths, *inputs]) as file:
        write_rows(file, [list(columns), *zip(*columns.values(), strict=True)], options)


def is_summary(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_HEADER.match(file.read(64)))
    except OSError:
        return False


@dataclass(frozen=True, eq=False, repr=False)
class Batch(BatchRecord):
    """A sequence of rows, one for each fit."""

    model_files: tuple[Path | None, ...] = ()
    """The project that gave the model, and its data. An export replaces none of them."""

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[BatchRow]:
        return iter(self.rows)

    def __getitem__(self, index: int) -> BatchRow:
        return self.rows[index]

    def __repr__(self) -> str:
        return f"<Batch of {counted(len(self), 'fit')}: {tally(self.rows)}>"

    def to_dict(self) -> dict[str, list[Value]]:
        """The table by columns, as a DataFrame takes it."""
        return summary_columns(self)

    def export(self, path: str | PathLike[str], separator: str | None = None, decimal: str = ".") -> None:
        write_summary(self, Path(path), self.model_files, ExportOptions(separator, decimal))
