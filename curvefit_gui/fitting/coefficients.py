"""The fit in the user's own terms: coefficients that rebuild the curve, and quantities read off it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression, Number, spell
from curvefit_gui.fitting.estimate import Estimate
from curvefit_gui.fitting.solving.equalities import hold_key
from curvefit_gui.model import Equation, OneInputTerm, Term
from curvefit_gui.model.points import Points, spread_rows
from curvefit_gui.model.term import Basis, Spelling

REBUILD_TOLERANCE = 1e-6
"""The share of the curve's range by which the exported coefficients may miss it."""
ALWAYS_POLISHED_ENTRIES = 20_000
CHEAPLY_POLISHED_ENTRIES = 150_000
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Coefficient:
    """NaN marks an error or interval that is undefined."""

    term: str
    basis: str
    value: float
    std_error: float
    low: float
    high: float
    term_index: int | None = None
    """The term's position in `Model.terms`; None for the constant."""
    key: str | None = None
    """What names it in `FitOptions.hold`; None if it cannot be held."""
    held: bool = False

    @property
    def includes_zero(self) -> bool:
        return not self.held and self.low <= 0 <= self.high


@dataclass(frozen=True, eq=False)
class Entry:
    """A reported number, before its interval is known."""

    term: str
    name: str
    value: float
    direction: Floats
    """Its gradient in the linearised design's coefficients."""
    term_index: int | None = None
    key: str | None = None
    expression: Expression | None = None
    """What it multiplies; None for an equation's parameter."""


def with_intervals(estimate: Estimate, entries: list[Entry]) -> tuple[Coefficient, ...]:
    if not entries:
        return ()
    directions = np.array([entry.direction for entry in entries]).T
    # Intervals scale with their direction, and unit directions keep the arithmetic in range.
    sizes = np.abs(directions).max(axis=0)
    directions = directions / np.where(sizes > 0, sizes, 1)
    uncertainty, held = estimate.uncertainty, dict(estimate.options.hold)
    sizes[estimate.linear.inseparable(directions)] = np.nan
    errors = uncertainty.std_errors(directions) * sizes
    below, above = (margin * sizes for margin in uncertainty.margins(directions, estimate.options.level))
    rows = []
    for entry, error, down, up in zip(entries, errors.tolist(), below.tolist(), above.tolist(), strict=True):
        value, fixed = held.get(entry.key or "", entry.value), entry.key in held or not entry.direction.any()
        error, down, up = (0.0, 0.0, 0.0) if fixed else (error, down, up)
        rows.append(
            Coefficient(
                entry.term, entry.name, value, error, value - down, value + up, entry.term_index, entry.key, fixed
            )
        )
    return tuple(rows)


def term_label(term: Term) -> str:
    if isinstance(term, Equation):
        return spell(term.expression)
    text = term.text
    shortened = len(text) > 80 and isinstance(term, OneInputTerm) and term.size > 1
    return f"{text.partition('(')[0]}({spell(term.arguments[0])}, …)" if shortened else text


class Spelled:
    """The plainest spelling of each term that still rebuilds the curve in float64."""

    def __init__(self, estimate: Estimate) -> None:
        self.estimate = estimate
        design = estimate.design
        probes = _probes(estimate)
        curve = design.values(probes, estimate.coefficients)
        tolerance = REBUILD_TOLERANCE * np.ptp(curve) / max(len(design.bases), 1) + 16 * EPSILON * np.abs(curve).max()
        chosen = [_plainest(basis, estimate.coefficients[own], probes, tolerance) for basis, own in design.parts()]
        self.spellings = [spelling for _, spelling in chosen]
        self.notices = [
            f"The coefficients of {term_label(basis.term)} use {spelling.form}, because the plain form would lose "
            "too many digits to rebuild the curve."
            for basis, spelling in zip(design.bases, self.spellings, strict=True)
            if spelling.form
        ]
        self.notices += [
            f"The coefficients of {term_label(basis.term)} are large and cancel, so they rebuild the curve only to "
            f"about {error:.0e}. Simplify the model, or add a ridge."
            for basis, (error, _) in zip(design.bases, chosen, strict=True)
            if error > tolerance
        ]
        polishing = estimate.can_polish and len(estimate.rows) * design.width <= ALWAYS_POLISHED_ENTRIES
        self.entries = self._entries(estimate.polished[0] if polishing else _exact(estimate.coefficients))
        if estimate.can_polish and not polishing and self._rounding_shows():
            self.entries = self._entries(estimate.polished[0])

    def _entries(self, exact: NDArray[Any]) -> list[Entry]:
        design = self.estimate.linearised
        constant, constant_direction, entries = exact[0], np.eye(design.width)[0], []
        for position, (basis, own), moving, spelling in zip(
            design.model.positions, design.parts(), design.tangent_slices, self.spellings, strict=True
        ):
            label, directions = term_label(basis.term), np.zeros((len(spelling.matrix), design.width))
            directions[:, own] = spelling.matrix
            values = spelling.matrix @ exact[own].astype(spelling.matrix.dtype)
            constant += Fraction(values[0])
            constant_direction += directions[0]
            for row, expression in enumerate(spelling.expressions):
                key = None if spelling.form else hold_key(position, row)
                entries.append(
                    Entry(
                        label, spell(expression), float(values[row + 1]), directions[row + 1], position, key, expression
                    )
                )
            if isinstance(basis.term, Equation):
                units = iter(np.eye(design.width)[moving])
                for parameter in basis.term.parameters:
                    direction = np.zeros(design.width) if parameter.fixed else next(units)
                    entries.append(
                        Entry(label, parameter.name, float(parameter.value or 0), direction, position, parameter.name)
                    )
        shifted = any(spelling.form for spelling in self.spellings)
        if design.model.constant or (shifted and constant):
            entries.insert(
                0,
                Entry(
                    "constant", "1", float(constant), constant_direction, None, None if shifted else "1", Number(1.0)
                ),
            )
        return entries

    def _rounding_shows(self) -> bool:
        """Whether rounding could reach a coefficient's 13th digit and, with many rows, a billionth of its error."""
        solution = self.estimate.solution
        directions = np.abs([entry.direction for entry in self.entries])
        values = np.abs([entry.value for entry in self.entries])
        rounding = EPSILON * np.linalg.norm(solution.problem.target)
        noise = abs(solution.problem.factor[-1, -1]) / np.sqrt(len(self.estimate.rows))
        gains = np.linalg.norm(directions @ np.abs(solution.whitener), axis=1)
        cheap = len(self.estimate.rows) * len(solution.coefficients) <= CHEAPLY_POLISHED_ENTRIES
        return bool((cheap or rounding > 1e-9 * noise) and np.any(rounding * gains > 1e-13 * values))


def quantity_entries(estimate: Estimate) -> list[Entry]:
    design, entries = estimate.linearised, []
    for position, (basis, own), moving in zip(
        design.model.positions, design.parts(), design.tangent_slices, strict=True
    ):
        label = term_label(basis.term)
        for quantity in basis.quantities(estimate.coefficients[own]):
            direction = np.zeros(design.width)
            direction[own], direction[moving] = quantity.by_coefficient, quantity.by_parameter
            entries.append(Entry(label, quantity.name, quantity.value, direction, position))
    return entries


def _exact(values: Floats) -> NDArray[Any]:
    return np.array([Fraction(value) for value in values.tolist()], object)


def _probes(estimate: Estimate) -> Points:
    """Rows across the data, with those at which each input is smallest and largest."""
    points = estimate.rows.points
    rows = spread_rows(points.size, 256)
    if len(rows) < points.size:
        ends = [end for values in points.columns.values() for end in (values.argmin(), values.argmax())]
        rows = np.concatenate([rows, np.array(ends, np.intp)])
    return points.take(rows)


def _plainest(basis: Basis, coefficients: Floats, probes: Points, tolerance: float) -> tuple[float, Spelling]:
    """(By how much it may miss the term, the spelling.)"""
    tried = []
    wanted = basis.values(probes, coefficients)
    for spelling in basis.spellings():
        try:
            values = (
                spelling.matrix @ (_exact(coefficients) if spelling.matrix.dtype == object else coefficients)
            ).astype(float)
            spelling.matrix.astype(float)
        except OverflowError:
            continue
        with np.errstate(all="ignore"):
            parts = values[:, None] * [np.ones(probes.size), *map(probes, spelling.expressions)]
            # Other rows, and another program's order of operations, round differently: allow for the worst.
            error = max(2 * np.abs(parts.sum(axis=0) - wanted).max(), EPSILON * np.abs(parts).sum(axis=0).max())
        if error <= tolerance:
            return error, spelling
        tried.append((np.nan_to_num(error, nan=np.inf), spelling))
    return min(tried, key=lambda pair: pair[0])
