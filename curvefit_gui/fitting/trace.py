"""A fit as it is drawn: everything along one input, with any other inputs held at their medians."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Name, spell
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.solving.design import Design, row_slices
from curvefit_gui.model.points import Points
from curvefit_gui.model.polynomial import ChebyshevBasis
from curvefit_gui.model.spline_basis import SplineBasis
from curvefit_gui.model.term import Basis


@dataclass(frozen=True)
class TraceRequest:
    input: str
    band: str | None = "confidence"
    ensemble: int = 0
    """How many of the ensemble's curves."""
    contributions: bool = False
    truncated_powers: bool = False
    """Split a spline into the functions of its exported rows, rather than into B-splines."""


@dataclass(frozen=True, eq=False)
class Contribution:
    """On the fitted scale. All of a trace's contributions sum to the left side."""

    label: str
    term_index: int | None
    coefficient: float
    basis: Floats

    @property
    def values(self) -> Floats:
        return self.coefficient * self.basis


@dataclass(frozen=True, eq=False)
class Trace:
    x: Floats
    curve: Floats
    band: tuple[Floats, Floats] | None
    ensemble: Floats | None
    contributions: tuple[Contribution, ...]


def held_inputs(fit: Fit) -> dict[str, float]:
    rows = fit.rows
    return {name: float(np.median(values[rows.sample])) for name, values in rows.points.columns.items()}


def along(fit: Fit, name: str, x: Floats) -> Points:
    others = {} if fit.model.inputs == (name,) else held_inputs(fit)
    return Points({other: np.full(len(x), value) for other, value in others.items()} | {name: x}, len(x))


def trace(fit: Fit, x: Floats, request: TraceRequest) -> Trace:
    at, estimate = along(fit, request.input, x), fit.estimate
    defined = estimate.noise.kind != "none" if request.band or request.ensemble else False
    return Trace(
        x,
        fit.predict(at),
        fit.band(at, request.band) if request.band and defined else None,
        fit.ensemble(at, request.ensemble) if request.ensemble and defined else None,
        contributions(estimate.design, estimate.coefficients, at, request),
    )


def contributions(design: Design, coefficients: Floats, at: Points, request: TraceRequest) -> tuple[Contribution, ...]:
    """Terms that do not depend on the input are folded into the constant."""
    if not request.contributions:
        return ()
    constant, found = float(coefficients[0]), []
    with np.errstate(all="ignore"):
        for position, (basis, own) in zip(design.model.positions, design.parts(), strict=True):
            level, parts = _split(basis, coefficients[own], at, request.truncated_powers)
            constant += level
            if request.input in basis.term.inputs:
                found += [Contribution(label, position, float(value), values) for label, value, values in parts]
            else:
                constant += sum(value * values[0] for _, value, values in parts)
    shown = design.model.constant or abs(constant) > 1e-9 * np.abs(coefficients).max() + 1e-300
    return (*([Contribution("constant", None, constant, np.ones(at.size))] if shown else []), *found)


def _split(
    basis: Basis, coefficients: Floats, at: Points, truncated_powers: bool
) -> tuple[float, list[tuple[str, float, Floats]]]:
    """(What the term adds to the constant, its functions with their labels and coefficients.)"""
    if (offset := basis.offset(at)) is not None:
        return 0.0, [("equation", 1.0, offset)]
    if isinstance(basis, SplineBasis) and not truncated_powers:
        labels = [f"B-spline {number}" for number in range(1, basis.width + 1)]
        return 0.0, list(zip(labels, coefficients.tolist(), basis.columns(at), strict=True))
    spellings = basis.spellings()
    spelling = next(spellings)
    if isinstance(basis, ChebyshevBasis | SplineBasis):
        low, high = basis.extent
        # Plain powers of a far-off x are huge and cancel, which shows nothing.
        spelling = next(spellings) if min(abs(low), abs(high)) > 100 * (high - low) else spelling
    values = (spelling.matrix @ coefficients).astype(float).tolist()
    return values[0], [
        (spell(each), value, at(each)) for each, value in zip(spelling.expressions, values[1:], strict=True)
    ]


def partial_residuals(fit: Fit, name: str, rows: Rows) -> Floats:
    """The measured values of `rows`, moved to where they would be with the other inputs at their medians."""
    if set(fit.model.inputs) <= {name}:
        return rows.measured
    moved, held = np.empty(len(rows)), held_inputs(fit)
    for part in row_slices(len(rows), 1):
        at = rows.points.take(part)
        level = {other: at(Name(name)) if other == name else np.full(at.size, value) for other, value in held.items()}
        moved[part] = rows.response[part] - fit.left_side(at) + fit.left_side(Points(level, at.size))
    return fit.to_measured(moved)
