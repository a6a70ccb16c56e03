"""Which of several fits predicts best, and which is the simplest that does as well.

All fits are validated on the same folds. Each fit's own folds would not do: a model that is too stiff leaves correlated
residuals, gets long blocks for them, and is then judged on a harder task than its rivals.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite, nan, sqrt

import numpy as np

from curvefit_gui.arrays import Floats, Indices, Mask
from curvefit_gui.errors import Error
from curvefit_gui.fitting.choosing.held_out import held_out_errors
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.intervals.memory import Memory
from curvefit_gui.fitting.rows import SAMPLE_ROWS
from curvefit_gui.fitting.solving.design import row_slices

ROUNDING = 1e-13
MAX_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Score:
    """Root-mean-square errors in the measured units. NaN where undefined."""

    parameters: float
    training: float
    validation: float
    test: float
    losses: Floats
    """Each fold's sum of squared held-out errors."""


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: tuple[Score, ...]
    best: int | None
    """The fit with the least validation error; None if none can be validated."""
    simplest: int | None
    """Of `as_good`, the one with the fewest effective parameters."""
    as_good: tuple[int, ...]
    method: str
    """A phrase that follows "Cross-validation …"."""
    weighted: bool


def validation_method(memory: Memory | None) -> str:
    """A phrase that follows "Cross-validation …"."""
    if memory is None:
        return "leaves out one row at a time"
    if memory.by_set_point:
        return f"leaves out each of the {memory.blocks:,} values of {memory.along} in turn"
    order = f"neighbours in {memory.along}" if memory.along else "neighbouring rows"
    return f"leaves out each of {memory.blocks:,} blocks of {order}, whose residuals are correlated"


class Folds:
    """The rows that are left out together, as the residuals of a `reference` fit call for.

    `counted` marks the table's rows whose errors count, if not all of the reference's do.
    """

    def __init__(self, reference: Fit, weighted: bool, counted: Mask | None = None) -> None:
        rows, estimate = reference.rows, reference.estimate
        self.memory, self.weighted, self._index = estimate.matched_noise.memory, weighted, rows.index
        self._counted, self.size = counted, len(rows)
        if self.memory is None:
            # Rows are left out one by one. These groups only bound the length of `Score.losses`.
            self.count = min(self.size, SAMPLE_ROWS)
            edges = np.arange(self.count + 1) * self.size // self.count
            self._labels: Indices = np.repeat(np.arange(self.count, dtype=np.uint16), np.diff(edges))
        else:
            self.count, self._labels = self.memory.blocks, self.memory.labels
        self._weights = rows.weights if weighted else None
        if weighted and estimate.reweighting is not None:
            self._weights = estimate.reweighting.weights * (1.0 if rows.weights is None else rows.weights)
        self.sizes = self._sums(np.broadcast_to(1.0, self.size), *self._at(reference))
        """Each fold's total weight."""
        self.rounding = ROUNDING * float(np.abs(rows.measured[rows.sample]).max())

    def score(self, fit: Fit) -> Score:
        labels, weights = self._at(fit)
        held_out = held_out_errors(fit, None if self.memory is None else labels)
        losses, total = self._sums(held_out, labels, weights), self.sizes.sum()
        validation, test = sqrt(losses.sum() / total), nan
        if (rows := fit.test_rows) is not None:
            errors = rows.measured - fit.predict(rows.points)
            test = sqrt(np.average(errors**2, weights=rows.weights if self.weighted else None))
        training = sqrt(self._sums(fit.residuals, labels, weights).sum() / total)
        return Score(
            fit.estimate.linear.parameters, training, validation if isfinite(validation) else nan, test, losses
        )

    def _at(self, fit: Fit) -> tuple[Indices, Floats | None]:
        """Each of the fit's rows' fold and weight. A row that the reference lacks joins the next one's fold."""
        if self._counted is None:
            return self._labels, self._weights
        index = np.arange(len(fit.rows)) if fit.rows.index is None else fit.rows.index
        near = index if self._index is None else np.minimum(np.searchsorted(self._index, index), self.size - 1)
        return self._labels[near], self._counted[index] * (1.0 if self._weights is None else self._weights[near])

    def _sums(self, errors: Floats, labels: Indices, weights: Floats | None) -> Floats:
        sums = np.zeros(self.count)
        with np.errstate(all="ignore"):
            for part in row_slices(len(errors), 1):
                squares = errors[part] ** 2
                if weights is not None:
                    squares = np.where(weights[part] > 0, squares * weights[part], 0)
                sums += np.bincount(labels[part], squares, self.count)
        return sums


def rank(scores: Sequence[Score], folds: Folds) -> Comparison:
    """A fit is as good as the best if its mean squared error exceeds the best's by at most one standard error.

    That is the standard error of the fold-by-fold differences, which cancels the noise that both fits share. It is
    capped by the best fit's own: a fit that fails badly in one fold would otherwise excuse itself by its scatter.
    """
    method = validation_method(folds.memory)
    valid = [at for at, score in enumerate(scores) if isfinite(score.validation)]
    if not valid:
        return Comparison(tuple(scores), None, None, (), method, folds.weighted)
    best = min(valid, key=lambda at: scores[at].validation)
    own_error = _standard_error(scores[best].losses, folds.sizes)

    def is_as_good(score: Score) -> bool:
        margin = min(_standard_error(score.losses - scores[best].losses, folds.sizes), own_error)
        return score.validation <= sqrt(scores[best].validation ** 2 + margin) + folds.rounding

    as_good = tuple(at for at in valid if is_as_good(scores[at]))
    simplest = min(as_good, key=lambda at: (round(scores[at].parameters, 6), scores[at].validation))
    return Comparison(tuple(scores), best, simplest, as_good, method, folds.weighted)


def _standard_error(losses: Floats, sizes: Floats) -> float:
    """Of Σlosses/Σsizes, with folds as the independent units."""
    count, total, scale = int(np.count_nonzero(sizes)), sizes.sum(), np.abs(losses).max() or 1.0
    deviations = (losses - sizes * (losses.sum() / total)) / scale
    return float(scale * np.linalg.norm(deviations) * sqrt(count / max(count - 1, 1)) / total)


def compare_on_common_folds(
    first: Fit,
    fit_at: Callable[[int], Fit],
    score_all: Callable[[Folds], Sequence[Score]],
    weighted: bool,
    counted: Mask | None = None,
) -> tuple[Comparison, Folds]:
    """Start with the folds of a flexible fit, `first`, whose residuals hold no missed trend.

    A flexible fit also soaks up correlated noise, and so hides some. Where the chosen fit shows errors that are shared
    over longer blocks, all are scored again on those.
    """
    folds = Folds(first, weighted, counted)
    comparison = rank(score_all(folds), folds)
    for _ in range(MAX_ROUNDS - 1):
        if comparison.simplest is None:
            break
        chosen = fit_at(comparison.simplest)
        memory = chosen.estimate.matched_noise.memory
        if memory is None or (folds.memory is not None and 1.5 * memory.blocks > folds.count):
            break
        longer = Folds(chosen, weighted, counted)
        again = rank(score_all(longer), longer)
        if again.best is None:
            break
        comparison, folds = again, longer
    return comparison, folds


def is_weighted(fits: Sequence[Fit]) -> bool:
    """Errors are weighted only if all the fits weigh the measured values, and in the same way."""
    ways = {(fit.options.weights, fit.options.sigma, fit.options.robust) for fit in fits}
    return len(ways) == 1 and any(*ways) and not any(fit.model.transformed for fit in fits)


def compare(fits: Sequence[Fit]) -> Comparison:
    """Compare fits of one measured column of one table, on the rows that they all use."""
    if len({(fit.model.target, len(fit.table)) for fit in fits}) != 1:
        raise Error("Only fits of the same column of the same data can be compared. Give at least one.")
    counted = _shared_rows(fits)
    closest = min(fits, key=lambda fit: float(fit.residuals @ fit.residuals) / len(fit.rows))
    return compare_on_common_folds(
        closest, fits.__getitem__, lambda folds: [folds.score(fit) for fit in fits], is_weighted(fits), counted
    )[0]


def _shared_rows(fits: Sequence[Fit]) -> Mask | None:
    """None if all the fits use the same rows."""
    shared = np.ones(len(fits[0].table), bool)
    for fit in fits:
        if fit.rows.index is not None:
            used = np.zeros_like(shared)
            used[fit.rows.index] = True
            shared &= used
    count = np.count_nonzero(shared)
    if not count:
        raise Error("These models share no rows, so they cannot be compared. Give them the same inputs and test split.")
    return None if all(len(fit.rows) == count for fit in fits) else shared
