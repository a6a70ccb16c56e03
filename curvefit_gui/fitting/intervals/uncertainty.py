"""Standard errors, intervals and ensembles for any linear function of the coefficients."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.lazy import lazy


def t_quantile(freedom: Floats | float, level: float) -> Floats:
    """The multiple of a standard error that holds `level` of the probability."""
    from scipy.special import stdtrit

    return stdtrit(np.minimum(freedom, 1e15), (1 + level) / 2)


class Uncertainty(ABC):
    """`directions` is always (width, m): m linear functions of the coefficients."""

    root: Floats
    """(width, k), with root·rootᵀ the covariance of the coefficients."""

    @property
    @abstractmethod
    def deviations(self) -> Floats:
        """(width, replicates): the ensemble's coefficients less the fit's."""

    @abstractmethod
    def margins(self, directions: Floats, level: float) -> tuple[Floats, Floats]:
        """How far the interval reaches below and above the estimate."""

    def std_errors(self, directions: Floats) -> Floats:
        spread = self.root.T @ directions
        # Scaled first: the coefficient of a high power of x can be too small to square.
        size = np.abs(spread).max(axis=0, initial=0)
        return size * np.linalg.norm(spread / np.where(size > 0, size, 1), axis=0)

    def simultaneous_level(self, directions: Floats, level: float, seed: int) -> float:
        """The level at which pointwise intervals hold at all of `directions` together, by simulation."""
        from scipy.special import erf

        spread = self.root.T @ directions
        sizes = np.linalg.norm(spread, axis=0)
        uncertain = sizes > 1e-9 * sizes.max(initial=0)
        if not uncertain.any():
            return level
        unit = (spread[:, uncertain] / sizes[uncertain]).astype(np.float32)
        random = np.random.default_rng(seed)
        worst = [np.abs(random.standard_normal((500, len(unit)), np.float32) @ unit).max(axis=1) for _ in range(10)]
        return max(float(erf(float(np.quantile(worst, level)) / np.sqrt(2))), level)


class Symmetric(Uncertainty):
    """Student's t intervals around a covariance. Its ensemble is the wild bootstrap with normal multipliers."""

    def __init__(
        self, root: Floats, freedom: float | Callable[[Floats], Floats | float], replicates: int, seed: int
    ) -> None:
        self.root, self._freedom, self._replicates, self._seed = root, freedom, replicates, seed

    @lazy
    def deviations(self) -> Floats:
        random = np.random.default_rng(self._seed)
        draws = random.standard_normal((self._replicates, self.root.shape[1])).T
        if not callable(self._freedom) and 0 < self._freedom < np.inf:
            # The noise level is uncertain too, which is what gives t its tails.
            draws *= np.sqrt(self._freedom / random.chisquare(self._freedom, self._replicates))
        return self.root @ draws

    def margins(self, directions: Floats, level: float) -> tuple[Floats, Floats]:
        freedom = self._freedom(directions) if callable(self._freedom) else self._freedom
        half = t_quantile(freedom, level) * self.std_errors(directions)
        return half, half


class Percentiles(Uncertainty):
    """Intervals read off an ensemble."""

    def __init__(self, deviations: Floats) -> None:
        self._deviations = deviations
        centred = (deviations - deviations.mean(axis=1, keepdims=True)) / np.sqrt(deviations.shape[1] - 1)
        self.root = r_factor(centred.T).T

    @property
    def deviations(self) -> Floats:
        return self._deviations

    def margins(self, directions: Floats, level: float) -> tuple[Floats, Floats]:
        ordered = directions.T @ self._deviations
        ordered.sort(axis=1)
        position = (1 - level) / 2 * (ordered.shape[1] - 1)
        index, share = int(position), position % 1
        low = ordered[:, index] * (1 - share) + ordered[:, index + 1] * share
        high = ordered[:, -1 - index] * (1 - share) + ordered[:, -2 - index] * share
        return np.maximum(-low, 0), np.maximum(high, 0)
