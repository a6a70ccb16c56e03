"""The sum of squares as a function of the nonlinear parameters alone: variable projection."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.separated_design import LARGEST, SeparatedBasis, SeparatedDesign
from curvefit_gui.fitting.search.separation import Separation, separate
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.equalities import equalities
from curvefit_gui.fitting.solving.factor import triangle
from curvefit_gui.fitting.solving.matrices import upper_triangle
from curvefit_gui.fitting.solving.penalties import PenaltyKey, penalties, stacked
from curvefit_gui.fitting.solving.solver import Problem, Solution
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Equation, Model, Parameter, Spline, Term
from curvefit_gui.model.points import Points
from curvefit_gui.model.term import Basis

PIN_WEIGHT = 30.0
"""A pinned point counts as this many times all the rows, in root weight. Heavier ones make the descent crawl."""


def separation_of(term: Equation) -> Separation:
    """A parameter with bounds is searched for even where it is linear, so that the descent can hold them."""
    free = term.free_parameters
    unbounded = tuple(each.name for each in free if (each.low, each.high) == (-inf, inf))
    return separate(term.expression, tuple(each.name for each in free), unbounded)


def moving(term: Term) -> tuple[Parameter, ...]:
    """The parameters that the descent moves."""
    if not isinstance(term, Equation):
        return term.free_parameters
    nonlinear = separation_of(term).nonlinear
    return tuple(each for each in term.free_parameters if each.name in nonlinear)


@dataclass(frozen=True, eq=False)
class Objective:
    """`model` is resolved. It gives the structure; the values of its moving parameters are not used."""

    model: Model
    rows: Rows
    options: FitOptions
    strengths: Mapping[PenaltyKey, float] = field(default_factory=dict)
    """Of the automatic penalties; one that is not listed is off."""
    pins: tuple[Points, Floats] | None = None
    """Heavy extra rows that draw the curve to these values."""

    @lazy
    def slices(self) -> dict[int, slice]:
        """For each active term's position in the model, where its parameters are in a vector of values."""
        slices, start = {}, 0
        for position, term in enumerate(self.model.terms):
            if term.enabled:
                slices[position] = slice(start, start := start + len(moving(term)))
        return slices

    @lazy
    def separations(self) -> dict[int, Separation]:
        return {at: separation_of(term) for at in self.slices if isinstance(term := self.model.terms[at], Equation)}

    @lazy
    def sample(self) -> Points:
        return self.rows.points.take(self.rows.sample)

    @lazy
    def total_weight(self) -> float:
        return float(len(self.rows) if self.rows.weights is None else self.rows.weights.sum())

    @lazy
    def rounding(self) -> float:
        """The sum of squares that rounding alone leaves."""
        sampled = self.rows.weigh(self.rows.response[self.rows.sample], self.rows.sample)
        return max(1e-30 * len(self.rows) * float(np.mean(sampled**2)), 1e-300)

    @lazy
    def moves_penalty(self) -> bool:
        return any(
            self.options.ridge or (isinstance(term, Spline) and term.smooth)
            for term in self.model.active
            if term.needs_search and not isinstance(term, Equation)
        )

    @lazy
    def holds(self) -> FitOptions:
        return replace(self.options, through=())

    @lazy
    def _still_bases(self) -> dict[int, Basis]:
        terms = {position: self.model.terms[position] for position in self.slices if position not in self.separations}
        return {
            at: term.basis(self.rows.points, self.model.constant) for at, term in terms.items() if not term.needs_search
        }

    def values_in(self, model: Model) -> Floats:
        return np.array([each.value for position in self.slices for each in moving(model.terms[position])], float)

    def at(self, values: Floats) -> "Trial | None":
        """The best fit with these values of the nonlinear parameters; None where the model is undefined."""
        if not np.isfinite(values).all():
            return None
        design = SeparatedDesign(
            self.model, self.rows, [self._basis(at, values[own]) for at, own in self.slices.items()]
        )
        try:
            factor = triangle(design, self.rows.weights)
        except np.linalg.LinAlgError:
            return None
        pinned = self.pin_rows(design)
        if not (np.abs(factor).max() < LARGEST and np.abs(pinned).max(initial=0) < LARGEST):
            return None
        problem = Problem(design, factor, equalities(design, self.holds))
        chosen = penalties(problem, self.options.ridge)
        strengths = {p.key: self.strengths.get(p.key, 0.0) if p.strength == "auto" else p.strength for p in chosen}
        penalty = stacked(chosen, strengths)
        if len(pinned):
            factor = upper_triangle(np.vstack([factor, pinned]))
            problem = Problem(design, factor, problem.equalities)
        solution = problem.solve(penalty)
        coefficients = solution.coefficients
        # A factor of many rows comes from their Gram matrix, whose rounding would swamp a small gain.
        residuals = None if design.is_small else design.residuals(coefficients)
        if residuals is None:
            cost = np.sum((problem.columns @ coefficients - problem.target) ** 2)
        else:
            cost = np.sum(self.rows.weigh(residuals) ** 2) + np.sum((pinned @ np.append(coefficients, -1)) ** 2)
        if penalty is not None:
            cost += np.sum((penalty @ coefficients) ** 2)
        trial = Trial(self, values, solution, float(cost), residuals)
        return trial if np.isfinite([cost, *trial.equation_values]).all() else None

    def _basis(self, position: int, values: Floats) -> Basis:
        term = self.model.terms[position]
        if isinstance(term, Equation):
            return SeparatedBasis(term, self.separations[position], values, self.sample)
        if position in self._still_bases:
            return self._still_bases[position]
        return term.with_free_values(values.tolist()).basis(self.rows.points, self.model.constant)

    def pin_rows(self, design: Design) -> Floats:
        """(pins, width + 1): the weighted columns and target at the pinned points."""
        if self.pins is None:
            return np.empty((0, design.width + 1))
        points, wanted = self.pins
        offset = design.offset(points)
        rows = np.column_stack([design.matrix(points).T, wanted if offset is None else wanted - offset])
        return rows * PIN_WEIGHT * np.sqrt(self.total_weight)


@dataclass(frozen=True, eq=False)
class Trial:
    objective: Objective
    values: Floats
    solution: Solution
    cost: float
    residuals: Floats | None
    """Unweighted; only where there are many rows."""

    @property
    def design(self) -> Design:
        return self.solution.problem.design

    @property
    def variance(self) -> float:
        """Of one row's weighted residual, and never so small that rounding would look significant."""
        spare = max(len(self.objective.rows) - self.solution.rank - len(self.values), 1)
        return self.cost / spare + 1e6 * self.objective.rounding

    @property
    def equation_values(self) -> list[float]:
        """The equations' linear parameters."""
        separated = [(basis, own) for basis, own in self.design.parts() if isinstance(basis, SeparatedBasis)]
        return [value for basis, own in separated for value in self.solution.coefficients[own] / basis.sizes]

    @lazy
    def model(self) -> Model:
        terms = list(self.objective.model.terms)
        for position, (basis, own) in zip(self.objective.slices, self.design.parts(), strict=True):
            terms[position] = term = basis.term
            if isinstance(basis, SeparatedBasis):
                found = basis.parameter_values(self.solution.coefficients[own])
                terms[position] = term.with_free_values([found[each.name] or 0.0 for each in term.free_parameters])
        return replace(self.objective.model, terms=tuple(terms))

    @lazy
    def linearised(self) -> Design:
        return SeparatedDesign(self.objective.model, self.design.rows, self.design.bases, self.solution.coefficients)

    def fitted(self, at: Points) -> Floats:
        offset = self.design.offset(at)
        return self.solution.coefficients @ self.design.matrix(at) + (0.0 if offset is None else offset)

    @lazy
    def jacobian(self) -> Floats:
        """(k + 1, k): Kaufman's Jacobian, in coordinates in which the residual vector is (√cost, 0, …, 0).

        That poses the same problem as the full Jacobian does, at a size that does not depend on the number of rows.
        """
        design, solution, width = self.linearised, self.solution, self.design.width
        if self.residuals is None:
            factor = triangle(design, design.rows.weights)
        else:
            # The residuals keep their digits in a Gram matrix; what is fitted already is added back afterwards.
            design.target = self.residuals
            factor = triangle(design, design.rows.weights)
            factor[:, -1] += factor[:, :width] @ solution.coefficients
        blocks = [factor, self.objective.pin_rows(design)]
        if solution.penalty is not None:
            blocks.append(np.pad(solution.penalty, ((0, 0), (0, len(self.values) + 1))))
        stack = np.vstack(blocks)
        reachable = np.linalg.qr(stack[:, :width] @ solution.whitener)[0]
        both = np.column_stack([stack[:, :width] @ solution.coefficients - stack[:, -1], stack[:, width:-1]])
        sizes = np.linalg.norm(both, axis=0)
        both -= reachable @ (reachable.T @ both)
        # What the linear part can imitate leaves only rounding, which must not pass for a direction.
        both[:, 1:] *= np.linalg.norm(both[:, 1:], axis=0) > 1e-13 * sizes[1:]
        if solution.penalty is not None and solution.penalty.any() and self.objective.moves_penalty:
            return self._measured_jacobian(sizes[1:])
        return _compressed(both)

    @property
    def _sampled_residuals(self) -> Floats:
        """Those of the sampled rows, standing for all; then those of the pins and the penalty."""
        rows, solution = self.objective.rows, self.solution
        assert solution.penalty is not None
        misfit = rows.weigh(self.fitted(self.objective.sample) - rows.response[rows.sample], rows.sample)
        pins = self.objective.pin_rows(self.design) @ np.append(solution.coefficients, -1)
        return np.r_[misfit * np.sqrt(len(rows) / len(misfit)), pins, solution.penalty @ solution.coefficients]

    def _measured_jacobian(self, sizes: Floats) -> Floats:
        """By differences: a penalty itself changes as a knot or a peak moves, which the tangents do not show."""
        here, root = self._sampled_residuals, np.sqrt(self.cost)
        changes, slopes = np.zeros((len(self.values), len(here))), np.zeros(len(self.values))
        for index in np.flatnonzero(sizes):
            step = np.zeros(len(slopes))
            step[index] = max(1e-5 * root / sizes[index], 100 * np.spacing(abs(self.values[index])))
            if (moved := self.objective.at(self.values + step)) and len(there := moved._sampled_residuals) == len(here):
                run = moved.values[index] - self.values[index]
                changes[index], slopes[index] = (there - here) / run, (np.sqrt(moved.cost) - root) / run
        jacobian = _compressed(np.vstack([here, changes]).T)
        jacobian[0] = slopes
        return jacobian


def _compressed(both: Floats) -> Floats:
    """From the residuals followed by their derivatives, as columns."""
    factor = upper_triangle(both)
    return np.nan_to_num(factor[:, 1:] * (-1 if factor[0, 0] < 0 else 1), posinf=0.0, neginf=0.0)
