"""How far the fit would move without each block of rows: the basis of the honest bands and of cross-validation."""

from collections.abc import Callable

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.solving.design import Design, row_slices, run_starts
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.lazy import lazy

# A block that alone decides a direction would otherwise move the fit without limit.
SMALLEST_REMAINDER = 0.02
# Below this leverage, two terms of the series for (I − H)⁻¹ are within 0.3%.
LOW_LEVERAGE = 0.05
# Where one block dominates, its shift already overstates the error; t with fewer degrees would count that twice.
FEWEST_FREEDOM = 3


class Blocks:
    """With Q the whitened, weighted columns and r the residuals, block g's shift is (I − QgᵀQg)⁻¹·Qgᵀrg.

    Qgᵀrg always uses every row. QgᵀQg uses `rows.sample`, which is exact for up to 8,192 rows.
    """

    def __init__(self, design: Design, whitener: Floats, residuals: Floats, labels: Indices, count: int) -> None:
        rows = design.rows
        self.count, self.exact = count, len(rows.sample) == len(rows)
        self.order = np.argsort(labels[rows.sample], kind="stable")
        """The sampled rows, block by block."""
        sampled = rows.sample[self.order]
        self.labels = labels[sampled]
        self.starts = run_starts(self.labels)
        self.sizes = np.diff(self.starts, append=len(sampled))
        self.columns = (design.sampled.T @ whitener)[self.order]
        self.sketch = rows.weigh(self.columns.T, sampled).T
        if self.exact:
            self.scores = np.add.reduceat(self.sketch * residuals[sampled, None], self.starts)
        else:
            self.sketch = self.sketch * np.sqrt(len(rows) / len(sampled))
            self.scores = design.group_sums(labels, count, rows.weigh(residuals)).T @ whitener
        self.leverages = np.add.reduceat(np.einsum("ij,ij->i", self.sketch, self.sketch), self.starts)

    @lazy
    def shifts(self) -> Floats:
        """(blocks, rank), in whitened coordinates."""
        return self._shifts(_refit_gain)

    @lazy
    def tempered_shifts(self) -> Floats:
        """For intervals. Without a block at the end, a curve is extrapolated, and errs far more than the fit does."""
        return self._shifts(_tempered_gain) if self.leverages.max() > 0.75 else self.shifts

    def _shifts(self, gain: Callable[[Floats], Floats]) -> Floats:
        present, shifts = self.labels[self.starts], self.scores.copy()
        if self.sizes.max() == 1:
            shifts[present] *= gain(self.leverages)[:, None]
            return shifts
        own = np.einsum("ij,ij->i", self.sketch, self.scores[self.labels])
        shifts[present] += np.add.reduceat(self.sketch * own[:, None], self.starts)
        strong = self.leverages > LOW_LEVERAGE
        for size in np.unique(self.sizes[strong]):
            alike = np.flatnonzero(strong & (self.sizes == size))
            stacks = self.sketch[self.starts[alike, None] + np.arange(size)]
            shifts[present[alike]] = _without(stacks, self.scores[present[alike]], gain)
        return shifts

    def held_out_changes(self) -> Floats:
        """At each row of `rows.sample`, by how much its residual grows when its block is left out."""
        changes = np.empty(len(self.order))
        changes[self.order] = np.einsum("ij,ij->i", self.columns, self.shifts[self.labels])
        return changes

    @lazy
    def _lone(self) -> dict[int, Floats]:
        """By block, the (k, rank) directions that it alone decides. It leaves no residual in them."""
        found, limit = {}, 1 - SMALLEST_REMAINDER**2
        for block in np.flatnonzero(self.leverages > limit).tolist():
            own = self.sketch[self.starts[block] :][: self.sizes[block]]
            _, values, vectors = np.linalg.svd(r_factor(own), full_matrices=False)
            if values[0] ** 2 > limit:
                found[block] = vectors[values**2 > limit]
        return found

    def lone_directions(self) -> Floats:
        """(rank, k): directions that one block alone decides, so that their shifts say nothing."""
        return np.vstack([self.sketch[:0], *self._lone.values()]).T

    def unsampled_directions(self) -> Floats:
        """(rank, k): directions that a few rows decide and the sample missed, so that their shifts say nothing."""
        if self.exact:
            return np.empty((self.sketch.shape[1], 0))
        values, vectors = np.linalg.eigh(self.sketch.T @ self.sketch)
        return vectors[:, values < 0.05]

    @lazy
    def _panel(self) -> tuple[Floats, Indices, Floats]:
        """Enough blocks to judge degrees of freedom: (their rows, starts, and how many blocks each stands for)."""
        wanted = max(256, 8 * self.sketch.shape[1])
        chance = np.minimum(wanted * self.leverages / max(self.leverages.sum(), 1e-300), 1)
        sketch = self.sketch.copy() if self._lone else self.sketch
        for block, directions in self._lone.items():
            own = sketch[self.starts[block] :][: self.sizes[block]]
            own -= own @ directions.T @ directions
        if len(chance) <= wanted:
            chance = np.ones(len(chance))
        chosen = np.diff(np.floor(np.cumsum(chance) + 0.5), prepend=0) > 0
        sizes, rank = self.sizes[chosen], sketch.shape[1]
        sketch = sketch[np.repeat(chosen, self.sizes)]
        if sizes.min() > 4 * rank and len(sketch) > 1024:
            sketch = np.vstack([r_factor(own) for own in np.split(sketch, np.cumsum(sizes)[:-1])])
            sizes = np.full(len(sizes), rank)
        return sketch, np.cumsum(sizes) - sizes, 1 / chance[chosen]

    def freedom(self, directions: Floats) -> Floats:
        """Satterthwaite's (ΣWg)²/ΣWg², Wg = |Qg·a|², for each whitened direction a in (rank, m)."""
        sketch, starts, stands_for = self._panel
        freedom = np.empty(directions.shape[1])
        for part in row_slices(len(freedom), len(sketch)):
            shares = sketch @ directions[:, part]
            shares *= shares
            if len(starts) < len(shares):
                shares = np.add.reduceat(shares, starts)
            # Lone directions take their variance from all the rows, so they add to the total but not to its doubt.
            total = stands_for @ shares + sum(
                np.sum((own @ directions[:, part]) ** 2, 0) for own in self._lone.values()
            )
            shares /= np.where(total > 0, total, 1)
            freedom[part] = 1 / np.maximum(stands_for @ shares**2, 1 / self.count)
        return np.maximum(freedom, min(FEWEST_FREEDOM, max(self.count - 1, 1)))


def _refit_gain(leverages: Floats) -> Floats:
    return 1 / np.maximum(1 - leverages, SMALLEST_REMAINDER)


def _tempered_gain(leverages: Floats) -> Floats:
    """At most twice the gain that is unbiased for independent noise, which binds above a leverage of 0.75."""
    return np.minimum(_refit_gain(leverages), 2 / np.sqrt(np.maximum(1 - leverages, 1e-12)))


def _without(stacks: Floats, scores: Floats, gain: Callable[[Floats], Floats]) -> Floats:
    """gain(SᵀS)·score for each S in (blocks, rows, rank), through whichever of SᵀS and SSᵀ is smaller."""
    transposed = stacks.transpose(0, 2, 1)
    tall = stacks.shape[1] >= stacks.shape[2]
    values, vectors = np.linalg.eigh(transposed @ stacks if tall else stacks @ transposed)
    gains = gain(values) - 1
    if not tall:
        vectors, gains = transposed @ vectors, gains / np.maximum(values, 1e-12)
    return scores + np.einsum("gij,gj->gi", vectors, gains * np.einsum("gij,gi->gj", vectors, scores))
