"""`curvefit inspect`: how a file is read."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

from curvefit_gui.cli import settings
from curvefit_gui.cli.console import Outcome, aligned, bullets, paragraphs, strict_json
from curvefit_gui.data.read_options import SEPARATORS
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Column, Table
from curvefit_gui.data.wording import counted
from curvefit_gui.project.file_name import is_project
from curvefit_gui.rounding import UNDEFINED, rounded

LINES_PRINTED = 5


def run(arguments: Namespace) -> Outcome:
    models = []
    if is_project(arguments.file):
        settings.refuse_reading_flags(arguments)
        workspace = settings.open_project(arguments.file, arguments)
        table = workspace.table
        models = [{"name": named.name, "formula": named.model.text} for named in workspace.work.models]
    else:
        table = read_file(arguments.file, settings.read_options(arguments))
    facts = _facts(table) | ({"models": models} if models else {})
    return Outcome(strict_json(facts) if arguments.json else _readable(facts, arguments.flags))


def _facts(table: Table) -> dict[str, Any]:
    source = table.source
    return {
        "file": source and source.name,
        "format": source and source.format,
        "sha256": source and source.sha256,
        "rows": len(table),
        "columns": [_column_facts(column) for column in table.columns],
        "settings": asdict(source.used) if source else {},
        "tables": [asdict(offered) for offered in source.tables] if source else [],
        "left_out": [asdict(each) for each in table.left_out],
        "notices": table.notices,
    }


def _column_facts(column: Column) -> dict[str, Any]:
    values = column.values
    missing = int(np.count_nonzero(values == "" if column.kind == "text" else np.isnan(values)))
    low = high = None
    if column.kind != "text" and missing < len(values):
        ends = np.fmin.reduce(values), np.fmax.reduce(values)
        low, high = (float(end) if column.kind == "number" else str(np.datetime_as_string(end, "auto")) for end in ends)
    return {"name": column.name, "unit": column.unit, "kind": column.kind, "missing": missing, "min": low, "max": high}


def _readable(facts: dict[str, Any], flags: dict[str, str]) -> str:
    size = f"{counted(facts['rows'], 'row')}, {counted(len(facts['columns']), 'column')}"
    separators = {mark: name for name, mark in SEPARATORS.items()}
    used = [
        f"{flags[name][2:].replace('-', ' ')} {separators.get(value, value) if name == 'separator' else value}"
        for name, value in facts["settings"].items()
        if type(value) in (str, int)
    ]
    heading = f"{facts['file'] or 'Data'}: {size}"
    if facts["format"]:
        heading += f"\nRead as {'; '.join([facts['format'], *used])}"
    columns = [
        [each["name"], each["unit"] or "", each["kind"], f"{each['missing']:,}", _end(each["min"]), _end(each["max"])]
        for each in facts["columns"]
    ]
    tables = [
        f"  --table {each['key']}: {each['label']} ({each['rows']:,} x {each['columns']})" for each in facts["tables"]
    ]
    return paragraphs(
        heading,
        aligned([["column", "unit", "kind", "missing", "min", "max"], *columns], left=(0, 1, 2)),
        "\n".join(["Tables in this file (rows x columns):", *tables]) if len(tables) > 1 else "",
        "\n".join(f"{model['name']}: {model['formula']}" for model in facts.get("models", ())),
        bullets(facts["notices"]),
        *(_left_out_lines(each) for each in facts["left_out"] if each["lines"]),
    )


def _end(value: float | str | None) -> str:
    return rounded(value, 6) if isinstance(value, float) else value or UNDEFINED


def _left_out_lines(left_out: dict[str, Any]) -> str:
    lines = [f"  line {number}: {text[:100]}" for number, text in left_out["lines"][:LINES_PRINTED]]
    where = f" in {left_out['column']}" if left_out["column"] else ""
    more = ["  ..."] if left_out["count"] > len(lines) else []
    return "\n".join([f"Left out{where} ({left_out['count']:,}): {left_out['reason']}", *lines, *more])
