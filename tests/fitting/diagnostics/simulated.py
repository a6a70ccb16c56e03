"""Simulated data for the diagnostics tests."""

import numpy as np


def line(rows=80):
    random = np.random.default_rng(2)
    x, z = random.uniform(0, 10, (2, rows))
    return {"x": x, "z": z, "y": 3 + 2 * x + random.normal(size=rows), "w": random.uniform(0.5, 4, rows)}
