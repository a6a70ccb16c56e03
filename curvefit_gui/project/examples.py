"""The simulated examples that ship with the program."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from curvefit_gui.data.reading import read_file
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import parse_formula
from curvefit_gui.project.view import View
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

FOLDER = Path(str(files("curvefit_gui.resources"))) / "examples"


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    description: str
    formula: str
    options: dict[str, Any] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return FOLDER / self.file

    def workspace(self) -> Workspace:
        table, model = read_file(self.path), parse_formula(self.formula)
        named = NamedModel("Model 1", model, FitOptions(**self.options))
        view: dict[str, Any] = {
            name: tuple(each) if isinstance(each, list) else each for name, each in self.view.items()
        }
        return Workspace(table, Work((named,)), View(x=model.bind(table.names).inputs[0], **view))


def examples() -> list[Example]:
    index = tomllib.loads((FOLDER / "index.toml").read_text(encoding="utf-8"))
    return [Example(**entry) for entry in index["example"]]
