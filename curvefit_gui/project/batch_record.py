"""What a batch was asked to do and what it found. A project keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from curvefit_gui.data.preparation import Preparation
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model


@dataclass(frozen=True)
class Recipe:
    """How each member of a batch is read, prepared and fitted."""

    model: Model
    options: FitOptions = field(default_factory=FitOptions)
    preparation: Preparation = field(default_factory=Preparation)
    reading: ReadOptions = field(default_factory=ReadOptions)
    edited_sha256: str | None = None
    """The hash of the one file to which the preparation's exclusions and corrections belong."""
    inputs: tuple[str, ...] = ()
    """Columns that each member must have. An equation would take a missing one for a parameter."""
    by: str | None = None
    """The column whose groups are fitted apart."""
    columns: tuple[str, ...] = ()
    """The columns that are each fitted in place of the model's own."""


@dataclass(frozen=True)
class Member:
    file: str
    path: Path | None = None
    """None for data that the caller holds, such as the project's own."""
    group: str | None = None
    group_filter: str | None = None
    """The test that picks the group's rows."""
    column: str | None = None

    @property
    def label(self) -> str:
        parts = [self.file if self.path else None, self.group, self.column]
        return ", ".join(filter(None, parts)) or self.file


@dataclass(frozen=True)
class BatchRow(Member):
    """A member with its results, or with the `error` that stopped it."""

    error: str | None = None
    passed: bool | None = None
    """Whether every row is within the tolerance. None without a tolerance or a fit."""
    coefficients: tuple[Coefficient, ...] = ()
    quantities: tuple[Coefficient, ...] = ()
    statistics: Mapping[str, float] = field(default_factory=dict)
    inputs: tuple[Variable, ...] = ()
    output: Variable | None = None
    notices: tuple[str, ...] = ()
    sha256: str | None = None

    @property
    def failed(self) -> bool:
        return self.error is not None or self.passed is False


@dataclass(frozen=True, eq=False)
class BatchRecord:
    recipe: Recipe
    rows: tuple[BatchRow, ...]

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(row.path for row in self.rows if row.path))
