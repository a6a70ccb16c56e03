"""Everything that a project holds."""

from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

from curvefit_gui.data.preparation import Preparation
from curvefit_gui.data.table import Table
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model
from curvefit_gui.project.view import View

if TYPE_CHECKING:
    from curvefit_gui.project.batch_record import BatchRecord


@dataclass(frozen=True)
class NamedModel:
    name: str
    model: Model
    options: FitOptions = field(default_factory=FitOptions)


@dataclass(frozen=True)
class Work:
    """What the user has done to the data: the part that undo restores."""

    models: tuple[NamedModel, ...]
    current: int = 0
    preparation: Preparation = field(default_factory=Preparation)

    @property
    def named(self) -> NamedModel:
        return self.models[self.current]

    def with_named(self, named: NamedModel) -> Self:
        return replace(self, models=(*self.models[: self.current], named, *self.models[self.current + 1 :]))

    def with_copy(self) -> Self:
        """With a copy of the current model added under an unused name, and made current."""
        taken = {named.name for named in self.models}
        name = next(name for number in count(len(taken) + 1) if (name := f"Model {number}") not in taken)
        return replace(self, models=(*self.models, replace(self.named, name=name)), current=len(self.models))

    def without_current(self) -> Self:
        """The only model stays."""
        others = (*self.models[: self.current], *self.models[self.current + 1 :])
        return replace(self, models=others or self.models, current=max(self.current - 1, 0))


@dataclass(frozen=True, eq=False)
class Workspace:
    table: Table
    """As read, before `work.preparation`."""
    work: Work
    view: View = field(default_factory=View)
    batch: "BatchRecord | None" = None

    @property
    def input_files(self) -> list[Path | None]:
        """What no output may replace."""
        return [self.table.source.path if self.table.source else None, *(self.batch.paths if self.batch else ())]
