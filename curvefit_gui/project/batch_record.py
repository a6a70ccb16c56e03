"""What a batch was asked to do and what it found. A project keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from curvefit_gui.data.preparation import Correction, Preparation
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.expression.spelling import rename_in_text
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import Model
from curvefit_gui.model.renaming import renamed


@dataclass(frozen=True)
class HandEdits:
    """Exclusions and corrections, which belong to one file's rows alone."""

    sha256: str
    """Of that file; empty for data that came from none."""
    excluded: bytes = b""
    corrections: tuple[Correction, ...] = ()


def sha256_of(table: Table) -> str:
    return table.source.sha256 if table.source else ""


@dataclass(frozen=True)
class Recipe:
    """How each member of a batch is read, prepared and fitted."""

    model: Model
    options: FitOptions = field(default_factory=FitOptions)
    preparation: Preparation = field(default_factory=Preparation)
    """Without exclusions and corrections: those are in `edits`."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    edits: tuple[HandEdits, ...] = ()
    inputs: tuple[str, ...] = ()
    """Columns that each member must have. An equation would take a missing one for a parameter."""
    by: str | None = None
    """The column whose groups are fitted apart."""
    columns: tuple[str, ...] = ()
    """The columns that are each fitted in place of the model's own."""

    def preparation_for(self, table: Table) -> Preparation:
        for each in self.edits:
            if each.sha256 == sha256_of(table):
                return replace(self.preparation, excluded=each.excluded, corrections=each.corrections)
        return self.preparation

    def model_for(self, column: str | None) -> tuple[Model, FitOptions]:
        """The model turned to another Y column. So are weights or σ that are computed from that column."""
        if column is None:
            return self.model, self.options
        swap, options = {self.model.target: column}, self.options
        weights, sigma = (_turned(text, swap) for text in (options.weights, options.sigma))
        return renamed(self.model, swap), replace(options, weights=weights, sigma=sigma)


def _turned(text: str | None, swap: dict[str, str]) -> str | None:
    try:
        return text and rename_in_text(text, swap)
    except Error:
        # A column's bare name need not be an expression.
        return text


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

    def within_group(self, preparation: Preparation) -> Preparation:
        if self.group_filter is None:
            return preparation
        where = (preparation.where or "").strip()
        return replace(preparation, where=f"({where}) and {self.group_filter}" if where else self.group_filter)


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
