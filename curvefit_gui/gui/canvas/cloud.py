"""The rows as points to draw. Building a `Scene` reads every row, so it belongs on a worker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.data.table import Table
from curvefit_gui.expression import evaluate
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.notices import DOWN_WEIGHTED
from curvefit_gui.fitting.rows import Rows, column_or_expression
from curvefit_gui.fitting.trace import partial_residuals
from curvefit_gui.gui.canvas.scale import Span, extent, joined
from curvefit_gui.model.points import Points, spread_rows

KINDS = ("excluded", "fitted", "test", "down-weighted", "predicted")
"""In the order in which they are drawn."""
CHUNK_ROWS = 2**16
PROFILE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Series:
    kind: str
    x: Floats
    y: Floats
    index: Indices | None = None
    """Each point's row in the table; None if they are all of its rows."""
    sigma: Floats | None = None

    def __len__(self) -> int:
        return len(self.x)

    def take(self, points: Indices) -> "Series":
        index = points if self.index is None else self.index[points]
        sigma = None if self.sigma is None else self.sigma[points]
        return Series(self.kind, self.x[points], self.y[points], index, sigma)

    def chunks(self) -> Iterator[slice]:
        """Short enough to stay in the cache, and to let the window run between them."""
        for start in range(0, len(self), CHUNK_ROWS):
            progress.report("Drawing the data", start / len(self))
            yield slice(start, start + CHUNK_ROWS)


Cloud = tuple[Series, ...]


@dataclass(frozen=True)
class Subject:
    """What a scene shows. Tables and fits compare by identity."""

    table: Table
    fit: Fit | None
    x: str
    y: str
    layout: str
    log_x: bool
    log_y: bool

    @property
    def axes(self) -> tuple[str, str, str, bool, bool]:
        return self.x, self.y, self.layout, self.log_x, self.log_y

    @property
    def partial(self) -> bool:
        """Whether other inputs are held at their medians."""
        return self.layout == "curve" and self.fit is not None and not set(self.fit.model.inputs) <= {self.x}


@dataclass(frozen=True, eq=False)
class Scene:
    subject: Subject
    data: Cloud
    residuals: Cloud
    x_extent: Span | None
    y_extent: Span | None
    fitted_extent: Span | None
    """Along x, of the rows that were fitted. The curve beyond it is extrapolation."""
    residual_extent: Span | None
    off_log_axes: int
    """How many points a log axis cannot show."""
    profile: Series
    """A sample of the fitted points."""

    def count(self, kind: str) -> int:
        return sum(len(series) for series in self.data if series.kind == kind)


@np.errstate(all="ignore")
def build_scene(subject: Subject, earlier: Scene | None = None) -> Scene:
    """If the points are those of `earlier`, so is `data`, and need not be drawn again."""
    data, residuals = _table_clouds(subject) if subject.fit is None else _fit_clouds(subject, subject.fit)
    fitted = next(series for series in data if series.kind == "fitted")
    residual_extent = joined(*(extent(series.y) for series in residuals if series.kind != "excluded"))
    if earlier is not None and earlier.subject.axes == subject.axes and _same_points(earlier.data, data):
        return replace(earlier, subject=subject, residuals=residuals, residual_extent=residual_extent)
    off_axes = sum(
        int(np.count_nonzero((subject.log_x & (series.x <= 0)) | (subject.log_y & (series.y <= 0))))
        for series in data
        if (subject.log_x or subject.log_y) and series.kind in ("excluded", "fitted", "test")
    )
    return Scene(
        subject,
        data,
        residuals,
        joined(*(extent(series.x, subject.log_x) for series in data)),
        _y_extent(subject, data),
        extent(fitted.x),
        residual_extent,
        off_axes,
        fitted.take(spread_rows(len(fitted), PROFILE_ROWS)),
    )


def _same_points(one: Cloud, other: Cloud) -> bool:
    return len(one) == len(other) and all(
        a.kind == b.kind and a.x is b.x and a.y is b.y and a.sigma is b.sigma for a, b in zip(one, other, strict=True)
    )


def _y_extent(subject: Subject, data: Cloud) -> Span | None:
    spans = {series.kind: extent(series.y, subject.log_y) for series in data}
    bars = [
        extent(series.y + side * series.sigma, subject.log_y)
        for series in data
        if series.sigma is not None and series.kind == "fitted" and not subject.log_y
        for side in (-1, 1)
    ]
    whole = joined(*spans.values(), *bars)
    kept = joined(*(span for kind, span in spans.items() if kind != "excluded"), *bars)
    ranged = subject.table.preparation is not None and subject.table.preparation.fit_range is not None
    # A wild reading, once excluded, should not go on flattening everything else.
    wild = kept and whole and not (ranged or subject.log_y) and whole[1] - whole[0] > 10 * (kept[1] - kept[0]) > 0
    return kept if wild else whole


def _table_clouds(subject: Subject) -> tuple[Cloud, Cloud]:
    table = subject.table
    x = table.column(subject.x).numbers if subject.layout == "curve" else np.arange(1.0, len(table) + 1)
    every = Series("fitted", x, table.column(subject.y).numbers)
    if subject.layout == "predicted":
        return (every.take(np.arange(0)),), ()
    if table.included is None:
        return (every,), ()
    excluded = replace(every.take(np.flatnonzero(~table.included)), kind="excluded")
    return (excluded, every.take(np.flatnonzero(table.included))), ()


def _fit_clouds(subject: Subject, fit: Fit) -> tuple[Cloud, Cloud]:
    data, residuals, predictions = [], [], []
    for kind, rows in (("excluded", _unused_rows(fit)), ("fitted", fit.rows), ("test", fit.test_rows)):
        if rows is None:
            continue
        errors = fit.residuals if kind == "fitted" else rows.measured - fit.predict(rows.points)
        y = rows.measured
        if subject.layout == "curve":
            known = rows.points.columns.get(subject.x)
            x = _at(fit.table.column(subject.x).numbers, rows.index) if known is None else known
            y = partial_residuals(fit, subject.x, rows)
        elif subject.layout == "predicted":
            x = y - errors
        else:
            x = np.arange(1.0, len(rows) + 1) if rows.index is None else rows.index + 1.0
            predictions += [Series("predicted", x, y - errors, rows.index)] if kind != "excluded" else []
        sigma = _sigma(fit, rows)
        data.append(Series(kind, x, y, rows.index, sigma))
        residuals.append(Series(kind, x, errors, rows.index, sigma))
    if (robust := fit.estimate.reweighting) is not None:
        weak = np.flatnonzero(robust.weights < DOWN_WEIGHTED)
        for cloud in (data, residuals):
            fitted = next(series for series in cloud if series.kind == "fitted")
            cloud.append(replace(fitted.take(weak), kind="down-weighted", sigma=None))
    return (*data, *predictions), tuple(residuals)


def _at(values: Floats, index: Indices | None) -> Floats:
    return values if index is None else values[index]


def _unused_rows(fit: Fit) -> Rows | None:
    """The rows that have a reading and its inputs, but were neither fitted nor tested on."""
    if fit.rows.index is None:
        return None
    table, model = fit.table, fit.model
    measured = table.column(model.target).numbers
    unused = np.isfinite(measured)
    for name in model.inputs:
        unused &= np.isfinite(table.column(name).numbers)
    for rows in (fit.rows, fit.test_rows):
        if rows is not None:
            unused[rows.index] = False
    index = np.flatnonzero(unused)
    if not index.size:
        return None
    points = Points({name: table.column(name).numbers[index] for name in model.inputs}, len(index))
    measured = measured[index]
    return Rows(points, measured, evaluate(model.response, {model.target: measured}), index=index)


def _sigma(fit: Fit, rows: Rows) -> Floats | None:
    """Known σ as given. Relative weights give the σ that they imply at the estimated noise level."""
    options, table = fit.options, fit.table
    if options.sigma:
        numbers = {column.name: column.numbers for column in table.columns if column.kind != "text"}
        return _at(Points(numbers, len(table))(column_or_expression(options.sigma, table)), rows.index)
    if rows is fit.rows and rows.weights is not None and not fit.model.transformed:
        return np.sqrt(fit.estimate.noise.variance / rows.weights)
    return None
