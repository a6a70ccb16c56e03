"""The report's look at the residuals: their histogram, normal quantiles and autocorrelation."""

from typing import BinaryIO

import numpy as np

from curvefit_gui.export.figures.drawing import CURVE, FAINT, INK, label_axes, paper_figure
from curvefit_gui.fitting.diagnostics.residuals import diagnose
from curvefit_gui.fitting.fit import Fit


def write_residual_figure(fit: Fit, file: BinaryIO, width: float) -> None:
    """As SVG, `width` millimetres wide."""
    found = diagnose(fit)
    name = "Residual" if fit.rows.weights is None else "Weighted residual"
    with paper_figure(width, 0.3 * width) as figure:
        histogram, quantiles, memory = figure.subplots(1, 3)
        histogram.stairs(found.histogram.counts, found.histogram.edges, fill=True, color=FAINT)
        histogram.plot(*found.histogram.normal, color=CURVE)
        histogram.locator_params(nbins=4)
        label_axes(histogram, name, "Rows")
        (intercept, slope), ends = found.quantile_line, found.quantiles[0][[0, -1]]
        quantiles.plot(*found.quantiles, "o", color=INK, markersize=2, markeredgewidth=0)
        quantiles.plot(ends, intercept + slope * ends, color=CURVE)
        label_axes(quantiles, "Normal quantile", name)
        memory.axhspan(-found.autocorrelation_limit, found.autocorrelation_limit, color=CURVE, alpha=0.2, linewidth=0)
        memory.vlines(np.arange(len(found.autocorrelation)) + 1, 0, found.autocorrelation, color=INK, linewidth=0.8)
        label_axes(memory, "Lag (rows)", "Autocorrelation")
        figure.savefig(file, format="svg")
