"""The project file's structs → the program's values. What is inconsistent raises ValueError or `Error`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf, nan
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from curvefit_gui.data.preparation import Correction, DerivedColumn, FitRange, Preparation
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Digest, LeftOut, OfferedTable, Source
from curvefit_gui.data.table import Column, Table
from curvefit_gui.expression import parse
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.fitting.options import BAND_KINDS, FitOptions
from curvefit_gui.model import Model, parse_term
from curvefit_gui.project import file_schema as schema
from curvefit_gui.project.batch_record import BatchRecord, BatchRow, HandEdits, Recipe
from curvefit_gui.project.view import View
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

T = TypeVar("T")


class _RecordedDigest(Digest):
    def __init__(self, sha256: str) -> None:
        self._sha256 = sha256

    def hex(self) -> str:
        return self._sha256


def _unpack(kind: Callable[..., T], struct: Struct, **changed: Any) -> T:
    return kind(**structs.asdict(struct) | changed)


def _each(kind: Callable[..., T], many: Sequence[Struct]) -> tuple[T, ...]:
    return tuple(_unpack(kind, struct) for struct in many)


def unpack_table(data: schema.Data, values: Sequence[NDArray[Any]], folder: Path) -> Table:
    if len({each.name for each in data.columns}) < len(data.columns):
        raise ValueError("two columns have the same name")
    columns = tuple(
        Column(each.name, cells, each.unit, _moment(each.origin) if each.kind == "time" else None)
        for each, cells in zip(data.columns, values, strict=True)
    )
    included = None
    if data.included is not None:
        included = np.unpackbits(np.frombuffer(data.included, np.uint8), count=data.rows).view(bool)
    source = None if data.source is None else _source(data.source, folder)
    return Table(columns, data.notices, included, source, _each(LeftOut, data.left_out))


def _source(source: schema.Source, folder: Path) -> Source:
    return Source(
        _path(source.path, folder),
        source.name,
        _unpack(ReadOptions, source.asked),
        _unpack(ReadOptions, source.used),
        _RecordedDigest(source.sha256),
        source.format,
        _each(OfferedTable, source.tables),
        range(*source.header_lines),
        range(*source.data_lines),
        source.excerpt,
    )


def _path(place: schema.Place | None, folder: Path) -> Path | None:
    """A file that moved with its project is found there. No other place is looked at: it may be on a network."""
    if place is None:
        return None
    if place.beside and not Path(place.beside).anchor and os.path.isfile(folder / place.beside):  # noqa: PTH113
        return folder / place.beside
    return Path(place.absolute)


def _moment(text: str | None) -> np.datetime64 | None:
    return None if text is None else np.datetime64(text)


def unpack_workspace(table: Table, saved: schema.Work, folder: Path) -> Workspace:
    if saved.current >= len(saved.models):
        raise ValueError("its current model is missing")
    models = tuple(
        NamedModel(each.name, _model(each.model), _unpack(FitOptions, each.options)) for each in saved.models
    )
    work = Work(models, saved.current, _preparation(saved.preparation))
    batch = None if saved.batch is None else _batch(saved.batch, folder)
    return Workspace(table, work, _view(saved.view, table, work), batch)


def _model(model: schema.Model) -> Model:
    terms = tuple(replace(parse_term(term.text), enabled=term.enabled) for term in model.terms)
    return Model(parse(model.response), terms, model.constant)


def _preparation(saved: schema.Preparation) -> Preparation:
    span = saved.fit_range
    return _unpack(
        Preparation,
        saved,
        derived=_each(DerivedColumn, saved.derived),
        corrections=_each(Correction, saved.corrections),
        fit_range=span and FitRange(span.column, _number(span.low, -inf), _number(span.high, inf)),
    )


def _number(value: float | None, undefined: float = nan) -> float:
    return undefined if value is None else value


def _view(saved: schema.View, table: Table, work: Work) -> View:
    """A project written without a window looks along the model's first input."""
    plottable = [each.name for each in table.columns if each.kind != "text"]
    plottable += [each.name for each in work.preparation.derived]
    model = work.named.model
    choices = [saved.x, *model.bind(plottable).inputs, *(name for name in plottable if name != model.target)]
    return _unpack(
        View,
        saved,
        x=next((name for name in choices if name in plottable), None),
        band=saved.band if saved.band in BAND_KINDS else None,
        x_range=None if saved.x_range is None or None in saved.x_range else saved.x_range,
        y_range=None if saved.y_range is None or None in saved.y_range else saved.y_range,
    )


def _batch(batch: schema.Batch, folder: Path) -> BatchRecord:
    recipe = _unpack(
        Recipe,
        batch.recipe,
        model=_model(batch.recipe.model),
        options=_unpack(FitOptions, batch.recipe.options),
        preparation=_preparation(batch.recipe.preparation),
        reading=_unpack(ReadOptions, batch.recipe.reading),
        edits=tuple(
            _unpack(HandEdits, each, corrections=_each(Correction, each.corrections)) for each in batch.recipe.edits
        ),
    )
    rows = tuple(
        _unpack(
            BatchRow,
            row,
            path=_path(row.path, folder),
            coefficients=tuple(map(_coefficient, row.coefficients)),
            quantities=tuple(map(_coefficient, row.quantities)),
            statistics={name: _number(value) for name, value in row.statistics.items()},
            inputs=tuple(map(_variable, row.inputs)),
            output=row.output and _variable(row.output),
        )
        for row in batch.rows
    )
    return BatchRecord(recipe, rows)


def _coefficient(saved: schema.Coefficient) -> Coefficient:
    numbers = {name: _number(getattr(saved, name)) for name in ("value", "std_error", "low", "high")}
    return _unpack(Coefficient, saved, **numbers)


def _variable(saved: schema.Variable) -> Variable:
    return _unpack(Variable, saved, low=_number(saved.low), high=_number(saved.high), origin=_moment(saved.origin))
