"""Format 1 of the project file's JSON. docs/projects.md describes it.

These structs repeat the program's dataclasses on purpose: a change to those cannot change the format unnoticed.
A new field needs a default here, so that older files still open; one that changes a fit also needs a new VERSION.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "curvefit project"
VERSION = 1

Count = Annotated[int, Meta(ge=0)]
Number = float | None
"""JSON has no NaN or infinity: they are null."""


class Header(Struct):
    """All that a reader may assume before it knows the version."""

    format: str
    version: int
    written_by: str = ""


class _Strict(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Place(_Strict):
    absolute: str
    beside: str | None = None
    """Relative to the project's folder, for a file within it."""


class Reading(_Strict):
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    first_row: int | None = None
    table: int | str | None = None
    date_order: str | None = None
    keep_sentinels: bool = False
    kinds: dict[str, str] = {}
    names: dict[str, str] = {}
    units: dict[str, str] = {}


class OfferedTable(_Strict):
    key: int | str
    label: str
    rows: int
    columns: int


class Source(_Strict):
    name: str
    path: Place | None
    sha256: str
    format: str
    asked: Reading
    used: Reading
    tables: tuple[OfferedTable, ...]
    header_lines: tuple[Count, Count]
    data_lines: tuple[Count, Count]
    excerpt: tuple[tuple[int, str], ...]


class LeftOut(_Strict):
    reason: str
    count: int
    lines: tuple[tuple[int, str], ...]
    kind: str
    column: str | None


class Column(_Strict):
    name: str
    kind: Literal["number", "time", "text"]
    unit: str | None
    origin: str | None


class Data(_Strict):
    rows: Count
    columns: Annotated[tuple[Column, ...], Meta(min_length=1)]
    notices: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    source: Source | None
    included: bytes | None = None


class DerivedColumn(_Strict):
    name: str
    expression: str
    unit: str | None


class Correction(_Strict):
    column: str
    row: Count
    text: str


class FitRange(_Strict):
    column: str
    low: Number
    high: Number


class Preparation(_Strict):
    derived: tuple[DerivedColumn, ...]
    corrections: tuple[Correction, ...]
    where: str | None
    fit_range: FitRange | None
    excluded: bytes


class Term(_Strict):
    text: str
    enabled: bool


class Model(_Strict):
    response: str
    constant: bool
    terms: tuple[Term, ...]


class Options(_Strict):
    intervals: str
    level: float
    replicates: int
    seed: int
    ridge: float | Literal["auto"]
    weights: str | None
    sigma: str | None
    robust: str | None
    shape: tuple[str, ...]
    through: tuple[tuple[float, ...], ...]
    hold: tuple[tuple[str, float], ...]
    test_fraction: float
    split: str
    split_by: str | None
    tolerance: float | None


class NamedModel(_Strict):
    name: str
    model: Model
    options: Options


class View(Struct):
    """Unknown fields are ignored: they change no number."""

    x: str | None = None
    layout: str = "curve"
    band: str | None = "confidence"
    contributions: bool = False
    bases: bool = False
    truncated_powers: bool = False
    ensemble: bool = False
    residuals: bool = True
    legend: bool = True
    overlay_models: bool = True
    log_x: bool = False
    log_y: bool = False
    reference: str | None = None
    x_range: tuple[Number, Number] | None = None
    y_range: tuple[Number, Number] | None = None


class Coefficient(_Strict):
    term: str
    basis: str
    value: Number
    std_error: Number
    low: Number
    high: Number
    term_index: int | None
    key: str | None
    held: bool


class Variable(_Strict):
    name: str
    unit: str | None
    low: Number
    high: Number
    origin: str | None


class BatchRow(_Strict):
    file: str
    path: Place | None
    group: str | None
    group_filter: str | None
    column: str | None
    error: str | None
    passed: bool | None
    coefficients: tuple[Coefficient, ...]
    quantities: tuple[Coefficient, ...]
    statistics: dict[str, int | Number]
    inputs: tuple[Variable, ...]
    output: Variable | None
    notices: tuple[str, ...]
    sha256: str | None


class HandEdits(_Strict):
    sha256: str
    excluded: bytes
    corrections: tuple[Correction, ...]


class Recipe(_Strict):
    model: Model
    options: Options
    preparation: Preparation
    reading: Reading
    edits: tuple[HandEdits, ...]
    inputs: tuple[str, ...]
    by: str | None
    columns: tuple[str, ...]


class Batch(_Strict):
    recipe: Recipe
    rows: tuple[BatchRow, ...]


class Work(_Strict):
    models: Annotated[tuple[NamedModel, ...], Meta(min_length=1)]
    current: Count
    preparation: Preparation
    view: View
    batch: Batch | None
