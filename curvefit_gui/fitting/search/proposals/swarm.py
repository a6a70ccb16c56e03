"""Many starts descending at once. On small data that is tens of times as fast as one after another."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.search.proposals.background import Background


class Family(ABC):
    """The curves offset(θ) + c·columns(θ) at a background's rows. `values` is θ for each member: (members, k)."""

    low: Floats
    high: Floats
    coefficient_bounds: tuple[Floats, Floats] | None = None

    @abstractmethod
    def columns(self, values: Floats) -> Floats:
        """(members, p, rows)."""

    def offset(self, values: Floats) -> Floats | None:
        return None

    @abstractmethod
    def tangents(self, values: Floats, coefficients: Floats) -> Floats:
        """(members, k, rows)."""

    @abstractmethod
    def reach(self, values: Floats) -> Floats:
        """The longest step to take in each parameter."""


class Swarm(NamedTuple):
    values: Floats
    costs: Floats
    coefficients: Floats
    residuals: Floats
    columns: Floats
    """Projected and scaled; 0 where the coefficient is at a bound."""

    def take(self, members: Indices | slice) -> "Swarm":
        return Swarm(*(field[members] for field in self))


def _normal_solve(rows: Floats, right: Floats, damping: Floats | float = 1e-14) -> Floats:
    gram = rows @ rows.transpose(0, 2, 1)
    diagonal = np.einsum("ijj->ij", gram)
    diagonal += damping + 1e-15 * diagonal
    return np.linalg.solve(gram, right)


def _unit_rows(rows: Floats) -> tuple[Floats, Floats]:
    """With length 1, and the lengths. A row that is not finite, or too small to square, becomes 0."""
    sizes = np.sqrt(np.einsum("ijk,ijk->ij", rows, rows))
    usable = (sizes > 1e-150) & np.isfinite(sizes)
    rows = rows / np.where(usable, sizes, 1.0)[..., None]
    rows[~usable] = 0
    return rows, np.where(usable | ~np.isfinite(sizes), sizes, 1.0)


def assess(family: Family, background: Background, values: Floats) -> Swarm:
    """Each member with its best coefficients. The cost is infinite where the curve is undefined."""
    raw, sizes = _unit_rows(family.columns(values))
    columns = background.project(raw) / np.sqrt(background.mean_weight)
    sizes = sizes * np.sqrt(background.mean_weight)
    offset = family.offset(values)
    target = np.broadcast_to(background.target, (len(values), len(background.rows)))
    target = target if offset is None else target - background.project(offset)
    scaled = _normal_solve(columns, columns @ target[..., None])[..., 0]
    held = np.zeros_like(scaled)
    if family.coefficient_bounds is not None:
        allowed = np.clip(scaled, *(bound * sizes for bound in family.coefficient_bounds))
        held = np.where(allowed != scaled, allowed, 0.0)
        target = target - (held[:, None] @ columns)[:, 0]
        columns = columns * (allowed == scaled)[..., None]
        scaled = _normal_solve(columns, columns @ target[..., None])[..., 0]
    residuals = target - (scaled[:, None] @ columns)[:, 0]
    costs = np.einsum("ij,ij->i", residuals, residuals)
    costs[~(np.isfinite(costs) & np.isfinite(sizes).all(axis=1))] = np.inf
    return Swarm(values, costs, (scaled + held) / sizes, residuals, columns)


def best_of(family: Family, background: Background, values: Floats, count: int) -> Floats:
    """The `count` members of lowest cost, assessed a few at a time to bound the memory."""
    height = 2 * len(background.rows) * values.shape[1]
    step = max(2**17 // height, 1)
    costs = np.concatenate(
        [assess(family, background, values[start : start + step]).costs for start in range(0, len(values), step)]
    )
    order = np.argsort(costs, kind="stable")[:count]
    return values[order[np.isfinite(costs[order])]]


def fly(family: Family, background: Background, values: Floats, steps: int) -> Swarm:
    """Levenberg–Marquardt with variable projection for every member, best first. Laggards are stopped early."""
    swarm = assess(family, background, np.clip(values, family.low, family.high))
    damping = np.full(len(values), 1e-2)
    live = np.flatnonzero(np.isfinite(swarm.costs))
    for step in range(steps):
        if not len(live):
            break
        progress.report("Searching")
        now = swarm.take(live)
        moved = assess(family, background, _stepped(family, background, now, damping[live]))
        better = moved.costs < now.costs
        for field, new in zip(swarm, moved, strict=True):
            field[live[better]] = new[better]
        gains = np.abs(now.costs - moved.costs)
        arrived = (gains < 1e-2 / len(background.rows) * now.costs) & (damping[live] < 1e-3)
        behind = swarm.costs[live] - swarm.costs.min()
        hopeless = better & (gains * 3 * (steps - step) < behind) & (step >= 4)
        damping[live] = np.maximum(damping[live] * np.where(better, 0.1, 12.0), 1e-14)
        live = live[~(arrived | hopeless | (damping[live] > 1e4))]
    return swarm.take(np.argsort(swarm.costs, kind="stable"))


def _stepped(family: Family, background: Background, swarm: Swarm, damping: Floats) -> Floats:
    tangents = family.tangents(swarm.values, swarm.coefficients)
    tangents[~np.isfinite(tangents)] = 0
    tangents = background.project(tangents)
    shares = _normal_solve(swarm.columns, swarm.columns @ tangents.transpose(0, 2, 1))
    tangents, sizes = _unit_rows(tangents - shares.transpose(0, 2, 1) @ swarm.columns)
    pulls = tangents @ swarm.residuals[..., None]
    blocked = np.where(pulls[..., 0] > 0, swarm.values >= family.high, swarm.values <= family.low)
    tangents[blocked], pulls[blocked] = 0, 0
    moves, reach = _normal_solve(tangents, pulls, damping[:, None])[..., 0] / sizes, family.reach(swarm.values)
    return np.clip(swarm.values + np.clip(moves, -reach, reach), family.low, family.high)
