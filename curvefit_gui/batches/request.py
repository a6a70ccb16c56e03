"""What a caller may give as a batch's model and data."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from curvefit_gui.batches.browsing import recipe_of
from curvefit_gui.batches.files import expand
from curvefit_gui.data.reading import as_table
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.model import parse_formula
from curvefit_gui.project.batch_record import Recipe
from curvefit_gui.project.file_name import is_project


def recipe_from(source: str | os.PathLike[str], model: str | None = None) -> tuple[Recipe, list[Path | None]]:
    """From a formula; or from a project's current model, or the one named `model`. Also the files that it rests on."""
    if is_project(source):
        from curvefit_gui.project.file import load

        workspace = load(source, model)
        recipe = recipe_of(workspace)
        # With no hash to know the project's own data by, its exclusions would be taken for any arrays'.
        edits = tuple(each for each in recipe.edits if each.sha256)
        return replace(recipe, edits=edits), [Path(source).absolute(), *workspace.input_files]
    if model is not None:
        raise Error("model names one of a project's models, but this is a formula.", "model")
    if not isinstance(source, str) or not {"~", "="} & set(source):
        raise Error(f'"{str(source)[:80]}" is neither a formula, such as "y ~ poly(x, 2)", nor a .curvefit project.')
    return Recipe(parse_formula(source)), []


def sources_from(data: Any) -> list[tuple[str, Path | Table]]:
    """Each file or table, with the name that its row will have."""
    if isinstance(data, Mapping) and data and all(_is_path(each) or _is_table(each) for each in data.values()):
        return [(str(name), Path(each) if _is_path(each) else as_table(each)) for name, each in data.items()]
    if _is_table(data):
        return [_named(as_table(data), "data")]
    given = list(data) if isinstance(data, Iterable) and not _is_path(data) else [data]
    if all(map(_is_path, given)):
        return [(str(path), path) for path in expand(given)]
    return [
        (str(each), Path(each)) if _is_path(each) else _named(as_table(each), f"table {number}")
        for number, each in enumerate(given, 1)
    ]


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_table(value: Any) -> bool:
    records = getattr(getattr(value, "dtype", None), "names", None)
    return isinstance(value, Mapping) or hasattr(value, "columns") or bool(records)


def _named(table: Table, otherwise: str) -> tuple[str, Table]:
    return table.source.name if table.source else otherwise, table
