"""What is left for one term to explain, once the rest of the model has taken all that it can."""

from dataclasses import dataclass, replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.objective import Trial
from curvefit_gui.fitting.search.reduction import reduced
from curvefit_gui.fitting.search.spacing import Spacings
from curvefit_gui.fitting.solving.factor import allowed_directions
from curvefit_gui.lazy import lazy

SIGNIFICANT = 25.0
"""A gain of this many variances is more than a search finds in noise."""


def orthonormal(columns: Floats) -> Floats:
    """(rank, n) from (count, n)."""
    columns = np.where(np.isfinite(columns), columns, 0.0)
    sizes = np.abs(columns).max(axis=1, keepdims=True)
    vectors, values, _ = np.linalg.svd((columns / np.where(sizes > 0, sizes, 1)).T, full_matrices=False)
    return np.ascontiguousarray(vectors.T[values > 1e-10 * values.max(initial=0)])


@dataclass(frozen=True, eq=False)
class Background:
    """The other terms of `trial`, free to move a little, as a space that is projected out.

    Penalties, holds and pins are left out. It only serves to propose places, which the full objective then judges.
    """

    trial: Trial
    position: int
    rows: Rows
    spacings: Spacings
    """Of all the data, of which `rows` may be a summary."""
    pool: bool
    extra: Floats | None = None
    """More columns to project out, unweighted."""

    def thinned(self, count: int) -> "Background":
        rows = reduced(self.rows, count, self.pool)
        return self if rows is self.rows else replace(self, rows=rows)

    def including(self, columns: Floats) -> "Background":
        return replace(self, extra=columns if self.extra is None else np.vstack([self.extra, columns]))

    @lazy
    def mean_weight(self) -> float:
        return 1.0 if self.rows.weights is None else float(self.rows.weights.mean())

    @lazy
    def space(self) -> Floats:
        design = self.trial.linearised
        dropped = np.zeros(design.width, bool)
        dropped[0] = not design.model.constant
        for position, own, tangents in zip(
            self.trial.objective.slices, design.slices, design.tangent_slices, strict=True
        ):
            dropped[own] = dropped[tangents] = position == self.position
        directions = allowed_directions(design)
        columns = directions[:, ~directions[dropped].any(axis=0)].T @ design.matrix(self.rows.points)
        return orthonormal(self.rows.weigh(columns if self.extra is None else np.vstack([columns, self.extra])))

    @lazy
    def target(self) -> Floats:
        bases = zip(self.trial.objective.slices, self.trial.design.bases, strict=True)
        offsets = [basis.offset(self.rows.points) for position, basis in bases if position != self.position]
        return self.project(self.rows.response - sum(offset for offset in offsets if offset is not None))

    def project(self, values: Floats) -> Floats:
        """Weighted, and less what the background can imitate. The rows are on the last axis."""
        values = self.rows.weigh(values)
        if not len(self.space):
            return values
        flat = values.reshape(-1, len(self.rows))
        return (flat - (flat @ self.space.T) @ self.space).reshape(values.shape)

    def variance(self, cost: float) -> float:
        return cost / max(len(self.rows) - len(self.space), 1) + 1e6 * self.trial.objective.rounding

    def stands_apart(self, curve: Floats, rival: Floats) -> bool:
        """Whether `curve` is a feature of its own: the data still holds it with the `rival` columns in the model too.

        A search leaves a start that sits on such a feature, even if a larger one lies elsewhere.
        """
        beside = self.including(np.vstack([rival, np.ones(len(curve))]))
        own, alone = beside.project(curve), self.including(np.ones((1, len(curve)))).project(curve)
        size, along = float(own @ own), float(own @ beside.target)
        if not size > 0.3 * (alone @ alone) or not 0.6 < along / size < 3:
            return False
        gain = along**2 / size
        return gain > SIGNIFICANT * self.variance(float(beside.target @ beside.target) - gain)
