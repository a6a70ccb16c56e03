"""Ridge and roughness penalties, and the automatic choice of their strengths."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.fitting.solving.solver import Problem
from curvefit_gui.model import Spline

PenaltyKey = int | Literal["ridge"]
"""A spline's position in `Model.terms`, or the ridge."""


@dataclass(frozen=True, eq=False)
class Penalty:
    key: PenaltyKey
    rows: Floats
    """P, which at strength λ adds λ·|P·c|² to the sum of squares."""
    strength: float | Literal["auto"]


def penalties(problem: Problem, ridge: float | Literal["auto"]) -> list[Penalty]:
    design, found = problem.design, []
    for position, (basis, own) in zip(design.model.positions, design.parts(), strict=True):
        if (
            isinstance(basis.term, Spline)
            and basis.term.smooth
            and (rows := basis.roughness()) is not None
            and len(rows)
        ):
            rows = r_factor(rows) if len(rows) > basis.width else rows
            found.append(Penalty(position, problem.placed(rows, own), basis.term.smooth))
    if ridge and design.linear_width > 1:
        found.append(Penalty("ridge", _ridge_rows(problem), ridge))
    return found


def _ridge_rows(problem: Problem) -> Floats:
    """Rows that give each basis function's coefficient times its population standard deviation."""
    design, blocks = problem.design, []
    for basis, own in design.parts():
        identity = np.eye(basis.width)
        to_named, from_named = basis.ridge_functions() or (identity, identity)
        spreads = np.linalg.norm(problem.columns[1:, own] @ from_named, axis=0) / np.sqrt(problem.total_weight)
        rows = spreads[:, None] * to_named
        if isinstance(basis.term, Spline) and design.model.constant and spreads.any():
            # Raising every B-spline alike is the constant's job, and is free.
            rows -= np.outer(spreads, spreads @ rows) / (spreads @ spreads)
        blocks.append(problem.placed(rows, own))
    return np.vstack(blocks)


def stacked(chosen: list[Penalty], strengths: Mapping[PenaltyKey, float]) -> Floats | None:
    return np.vstack([np.sqrt(strengths[each.key]) * each.rows for each in chosen]) if chosen else None


def choose_strengths(problem: Problem, chosen: list[Penalty], variance: float | None) -> dict[PenaltyKey, float]:
    """Each penalty's λ; the automatic ones by restricted maximum likelihood.

    `variance` is the noise variance as it affects the coefficients, so that correlated noise is not mistaken for
    signal. None estimates it along with λ, from independent noise.
    """
    strengths = {each.key: _balance(problem, each) if each.strength == "auto" else each.strength for each in chosen}
    automatic = [each for each in chosen if each.strength == "auto"]
    for _ in range(1 if len(automatic) == 1 else 3):
        for each in automatic:
            strengths[each.key] = _balance(problem, each)
            strengths[each.key] *= _best_factor(problem, chosen, strengths, each, variance)
    return strengths


def _balance(problem: Problem, penalty: Penalty) -> float:
    """The λ at which the penalty weighs about as much as the data."""
    data, own = (np.sum((rows @ problem.directions) ** 2) for rows in (problem.columns, penalty.rows))
    return float(data / own) if own else 1.0


def _best_factor(
    problem: Problem,
    chosen: list[Penalty],
    strengths: dict[PenaltyKey, float],
    penalty: Penalty,
    variance: float | None,
) -> float:
    """In coordinates that whiten the present problem this penalty is diagonal, so every λ costs only O(width)."""
    rows = stacked(chosen, strengths)
    assert rows is not None
    solution = problem.solve(rows)
    own = np.sqrt(strengths[penalty.key]) * penalty.rows
    left, values, _ = np.linalg.svd(own @ solution.whitener, full_matrices=False)
    seen = values > 1e-8 * values.max(initial=0)
    shares, sizes = np.minimum(values[seen] ** 2, 1), (left[:, seen].T @ (own @ solution.coefficients)) ** 2
    misfit = np.sum((problem.columns @ solution.coefficients - problem.target) ** 2)
    factors = np.logspace(-10, 14, 961)[:, None]
    growth = 1 - shares + factors * shares
    total = misfit + np.sum((rows @ solution.coefficients) ** 2) + np.sum((factors - 1) * sizes / growth, axis=1)
    determinants = np.sum(np.log(growth / factors), axis=1)
    if variance is None:
        score = (len(problem.design.rows) - solution.rank + seen.sum()) * np.log(np.maximum(total, 1e-300))
    else:
        score = total / variance if variance > 0 else np.arange(len(factors)) * 1e9
    score = score + determinants
    # Where stronger penalties change nothing more, take the weakest of them.
    return float(factors[np.argmax(score <= score.min() + 1e-4), 0])
