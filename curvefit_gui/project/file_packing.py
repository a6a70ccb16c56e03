"""The program's values → the project file's structs. `folder` is the one that holds the project."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from curvefit_gui.data.source import Source
from curvefit_gui.data.table import Table
from curvefit_gui.expression import spell
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.model import Model
from curvefit_gui.project import file_schema as schema
from curvefit_gui.project.batch_record import BatchRecord
from curvefit_gui.project.workspace import Workspace

S = TypeVar("S", bound=msgspec.Struct)


def encode(struct: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_plain(struct)), indent=1)


def _plain(value: Any) -> Any:
    """Without numpy's scalars, and without the half characters that an undecodable file name leaves in a text."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def _pack(kind: type[S], value: Any, **changed: Any) -> S:
    """The struct's fields, taken from the attributes of the same names."""
    return kind(**{name: getattr(value, name) for name in kind.__struct_fields__ if name not in changed}, **changed)


def _each(kind: type[S], values: Any) -> tuple[S, ...]:
    return tuple(_pack(kind, value) for value in values)


def pack_data(table: Table, folder: Path) -> schema.Data:
    return schema.Data(
        rows=len(table),
        columns=tuple(_pack(schema.Column, each, origin=_moment(each.origin)) for each in table.columns),
        notices=table.notices,
        left_out=_each(schema.LeftOut, table.left_out),
        source=None if table.source is None else _source(table.source, folder),
        included=None if table.included is None else np.packbits(table.included).tobytes(),
    )


def _source(source: Source, folder: Path) -> schema.Source:
    return _pack(
        schema.Source,
        source,
        path=_place(source.path, folder),
        asked=_pack(schema.Reading, source.asked),
        used=_pack(schema.Reading, source.used),
        tables=_each(schema.OfferedTable, source.tables),
        header_lines=(source.header_lines.start, source.header_lines.stop),
        data_lines=(source.data_lines.start, source.data_lines.stop),
    )


def _place(path: Path | None, folder: Path) -> schema.Place | None:
    if path is None:
        return None
    beside = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else None
    return schema.Place(absolute=str(path), beside=beside)


def _moment(origin: np.datetime64 | None) -> str | None:
    return None if origin is None else str(origin)


def pack_work(workspace: Workspace, folder: Path) -> schema.Work:
    work = workspace.work
    return schema.Work(
        models=tuple(
            schema.NamedModel(name=each.name, model=_model(each.model), options=_pack(schema.Options, each.options))
            for each in work.models
        ),
        current=work.current,
        preparation=_preparation(work.preparation),
        view=_pack(schema.View, workspace.view),
        batch=None if workspace.batch is None else _batch(workspace.batch, folder),
    )


def _model(model: Model) -> schema.Model:
    return _pack(schema.Model, model, response=spell(model.response), terms=_each(schema.Term, model.terms))


def _preparation(preparation: Any) -> schema.Preparation:
    return _pack(
        schema.Preparation,
        preparation,
        derived=_each(schema.DerivedColumn, preparation.derived),
        corrections=_each(schema.Correction, preparation.corrections),
        fit_range=preparation.fit_range and _pack(schema.FitRange, preparation.fit_range),
    )


def _batch(batch: BatchRecord, folder: Path) -> schema.Batch:
    recipe = _pack(
        schema.Recipe,
        batch.recipe,
        model=_model(batch.recipe.model),
        options=_pack(schema.Options, batch.recipe.options),
        preparation=_preparation(batch.recipe.preparation),
        reading=_pack(schema.Reading, batch.recipe.reading),
        edits=tuple(
            _pack(schema.HandEdits, each, corrections=_each(schema.Correction, each.corrections))
            for each in batch.recipe.edits
        ),
    )
    rows = tuple(
        _pack(
            schema.BatchRow,
            row,
            path=_place(row.path, folder),
            coefficients=_each(schema.Coefficient, row.coefficients),
            quantities=_each(schema.Coefficient, row.quantities),
            inputs=tuple(map(_variable, row.inputs)),
            output=row.output and _variable(row.output),
        )
        for row in batch.rows
    )
    return schema.Batch(recipe=recipe, rows=rows)


def _variable(variable: Variable) -> schema.Variable:
    return _pack(schema.Variable, variable, origin=_moment(variable.origin))
