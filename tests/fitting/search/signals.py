"""Simulated data for the search tests."""

import numpy as np


def bell(x, centre, width):
    return np.exp(-((x - centre) ** 2) / (2 * width**2))


def decay(x):
    return 1 + 3 * np.exp(-x / 0.2)


def doublet(x):
    return 1 + x + 3 * bell(x, 0.31, 0.02) + 2 * bell(x, 0.38, 0.03)


def kinks(x):
    return x - 6 * np.maximum(x - 0.12, 0) + 9 * np.maximum(x - 0.2, 0) - 5 * np.maximum(x - 0.83, 0)


def noisy(truth, noise, rows=400, seed=0):
    x = np.linspace(0, 1, rows)
    return {"x": x, "y": truth(x) + noise * np.random.default_rng(seed).normal(size=rows)}


def found(fit):
    """Every coefficient and quantity by name."""
    return {each.basis: each.value for each in (*fit.coefficients, *fit.quantities)}


def says(fit, words):
    return any(words in notice for notice in fit.notices)
