"""A simulated crash test, and scipy's spline through it."""

import numpy as np
from scipy.interpolate import make_lsq_spline

TIME = np.linspace(2, 58, 150)
NOISE = 2 + 22 * np.exp(-(((TIME - 32) / 12) ** 2))
TRUTH = -120 * np.exp(-(((TIME - 21) / 5) ** 2)) + 45 * np.exp(-(((TIME - 32) / 5) ** 2))
ACCELERATION = TRUTH + NOISE * np.random.default_rng(3).normal(size=len(TIME))
COLUMNS = {"time (ms)": TIME, "accel (g)": ACCELERATION}


def cubic_spline(knots):
    return make_lsq_spline(TIME, ACCELERATION, np.r_[[TIME[0]] * 4, knots, [TIME[-1]] * 4])
