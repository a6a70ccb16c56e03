"""The flags that were given, as options. They override a project's own."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from curvefit_gui.data.preparation import DerivedColumn, Preparation
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.errors import Error

if TYPE_CHECKING:
    from curvefit_gui.fitting.options import FitOptions
    from curvefit_gui.project.workspace import Workspace


def given(arguments: Namespace, kind: Any) -> dict[str, Any]:
    """The flags that set a field of the dataclass `kind`."""
    return {field.name: getattr(arguments, field.name) for field in fields(kind) if field.name in arguments}


def read_options(arguments: Namespace, base: ReadOptions | None = None) -> ReadOptions:
    base, changes = base or ReadOptions(), given(arguments, ReadOptions)
    merged = {name: getattr(base, name) | dict(value) for name, value in changes.items() if isinstance(value, list)}
    return replace(base, **changes | merged)


def fit_options(arguments: Namespace, base: "FitOptions") -> "FitOptions":
    return replace(base, **given(arguments, type(base)))


def preparation(arguments: Namespace, base: Preparation) -> Preparation:
    added = tuple(DerivedColumn(*pair) for pair in getattr(arguments, "derived", ()))
    return replace(base, derived=base.derived + added, where=getattr(arguments, "where", base.where))


def open_project(path: Any, arguments: Namespace) -> "Workspace":
    """With the model that --model names as its current one."""
    from curvefit_gui.project.file import load

    return load(path, getattr(arguments, "model", None))


def refuse_reading_flags(arguments: Namespace) -> None:
    for option in given(arguments, ReadOptions):
        raise Error(f"{option} is for data files: a project holds its data already read.", option)
