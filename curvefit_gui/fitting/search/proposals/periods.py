"""Proposing a period for a set of harmonics."""

from dataclasses import replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.search.proposals.background import Background
from curvefit_gui.fitting.search.proposals.periodogram import strong_frequencies
from curvefit_gui.fitting.search.proposals.swarm import Family, Swarm, best_of, fly
from curvefit_gui.model import Fourier

NEARBY = 1.2
"""A typed period is taken to be right to within this factor."""


class Waves(Family):
    """θ is the frequency."""

    def __init__(self, term: Fourier, background: Background) -> None:
        self.term, self.background, self.spacing = term, background, background.spacings(term.argument)
        self.x = background.rows.points(term.argument)
        self.rates = 2 * np.pi * np.arange(1, term.harmonics + 1)[:, None] * (self.x - self.x.mean())
        self.low, self.high = np.array([0.02 / self.spacing.span]), np.array([np.inf])

    def columns(self, values: Floats) -> Floats:
        angles = values[:, :, None] * self.rates
        return np.concatenate([np.sin(angles), np.cos(angles)], axis=1)

    def tangents(self, values: Floats, coefficients: Floats) -> Floats:
        sines, cosines = np.split(self.columns(values), 2, axis=1)
        of_sine, of_cosine = np.split(coefficients[..., None], 2, axis=1)
        return ((of_sine * cosines - of_cosine * sines) * self.rates).sum(axis=1, keepdims=True)

    def reach(self, values: Floats) -> Floats:
        return np.full_like(values, 0.25 / self.spacing.span)

    def strongest(self, count: int, band: tuple[float, float] = (0.0, np.inf)) -> Floats:
        return strong_frequencies(self.x, self.background.target, self.background.rows, self.spacing, count, band)

    def refined(self, frequencies: Floats) -> Swarm:
        return fly(self, self.background, best_of(self, self.background, frequencies[:, None], 6), 8)

    def with_frequency(self, frequency: float) -> Fourier:
        return replace(self.term, period=float(1 / frequency))

    def stands_apart(self, frequency: float, rival: float) -> bool:
        own, other = self.columns(np.array([[frequency], [rival]]))
        weights = np.linalg.lstsq(self.background.project(own).T, self.background.target)[0]
        return self.background.stands_apart(weights @ own, other)

    def _beside_trend(self, trend: Swarm) -> Swarm:
        """Less than half a turn is a trend that the model lacks. A real cycle beside it is what was asked for."""
        band = (2 / self.spacing.span, np.inf)
        detrended = Waves(self.term, self.background.including(self.columns(trend.values[:1])[0]))
        if not len(peaks := np.r_[self.strongest(3, band), detrended.strongest(3, band)]):
            return trend
        cycles = fly(self, self.background, peaks[:, None], 8)
        real = [self.stands_apart(frequency, trend.values[0, 0]) for frequency in cycles.values[:, 0]]
        return cycles.take(np.flatnonzero(real)) if any(real) else trend

    def best(self) -> float:
        """Any harmonic may be the strongest, so each peak is also tried as the second, the third and so on."""
        peaks = self.strongest(6)
        fractions = (peaks[:2, None] / np.arange(2, min(self.term.harmonics, 8) + 1)).ravel()
        swarm = self.refined(np.r_[peaks, fractions, np.array([0.25, 0.5, 1.0]) / self.spacing.span])
        if swarm.values[0, 0] * self.spacing.span < 0.5:
            swarm = self._beside_trend(swarm)
        frequencies, margin = swarm.values[:, 0], 4 * self.term.harmonics + 10
        # Twice the period fits as well as the period does, by way of its second harmonic.
        equal = swarm.costs <= swarm.costs[0] + margin * self.background.variance(swarm.costs[0])
        multiples = np.rint(frequencies / frequencies[0])
        related = (np.abs(frequencies - multiples * frequencies[0]) < 0.5 / self.spacing.span) & (multiples >= 2)
        shorter = equal & related & (multiples <= self.term.harmonics) & (frequencies[0] * self.spacing.span > 0.4)
        return float(frequencies[shorter].max(initial=frequencies[0]))


def start(asked: Fourier, term: Fourier, background: Background) -> Fourier:
    waves = Waves(term, background)
    if asked.period is None:
        return waves.with_frequency(waves.best())
    typed = 1 / asked.period
    return waves.with_frequency(
        waves.refined(np.r_[typed, waves.strongest(2, (typed / NEARBY, typed * NEARBY))]).values[0, 0]
    )


def rivals(asked: Fourier, term: Fourier, background: Background) -> list[Fourier]:
    assert term.period is not None
    waves = Waves(term, background)
    present, best = 1 / term.period, waves.best()
    other_cycle = abs(best - present) * waves.spacing.span >= 2
    if asked.period is not None and other_cycle and waves.stands_apart(present, best):
        return []
    return [waves.with_frequency(best)]
