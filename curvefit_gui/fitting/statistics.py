"""How well a fit describes its rows, and how well it would predict others."""

from typing import TYPE_CHECKING

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import derivative, evaluate
from curvefit_gui.fitting.intervals.blocks import Blocks
from curvefit_gui.fitting.solving.design import row_slices

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

LABELS = {
    "n": "Rows fitted",
    "parameters": "Effective parameters",
    "rmse": "RMSE",
    "cv_rmse": "Cross-validated RMSE",
    "loo_rmse": "Leave-one-out RMSE",
    "max_error": "Largest error",
    "r_squared": "R²",
    "adj_r_squared": "Adjusted R²",
    "aic": "AIC",
    "bic": "BIC",
    "rss": "Residual sum of squares",
    "residual_sd": "Residual standard deviation",
    "reduced_chi_squared": "Reduced χ²",
    "test_n": "Test rows",
    "test_rmse": "Test RMSE",
    "test_rmse_ensemble": "Test RMSE of the ensemble's mean",
    "ridge": "Ridge λ",
    "outside_tolerance": "Rows outside the tolerance",
}
IN_MEASURED_UNITS = ("rmse", "cv_rmse", "loo_rmse", "max_error", "test_rmse", "test_rmse_ensemble")


def root_mean_square(values: Floats) -> float:
    return float(np.sqrt(values @ values / len(values)))


def statistics(fit: "Fit") -> dict[str, float]:
    estimate, rows, errors = fit.estimate, fit.rows, fit.residuals
    size, parameters = len(rows), estimate.linear.parameters
    freedom = size - parameters if size - parameters >= 0.5 else np.nan
    weighted = rows.weigh(estimate.residuals)
    rss = float(weighted @ weighted) * rows.weight_scale
    # As in R and NIST, a linear model without a constant is compared with zero rather than with the mean.
    centred = fit.model.constant or not all(basis.width for basis in estimate.design.bases)
    total = _total_squares(fit, centred) * rows.weight_scale
    r_squared = 1 - rss / total if total else np.nan
    loo = _leave_one_out(fit)
    deviance, counted = _deviance(fit, rss), parameters + (not fit.options.sigma)
    found = {
        "n": size,
        "parameters": parameters,
        "rmse": root_mean_square(errors),
        "cv_rmse": _leave_blocks_out(fit) if estimate.matched_noise.memory else loo,
        "loo_rmse": loo,
        "max_error": float(max(errors.max(), -errors.min())),
        "r_squared": r_squared,
        "adj_r_squared": 1 - (1 - r_squared) * (size - centred) / freedom,
        "aic": deviance + 2 * counted,
        "bic": deviance + float(np.log(size)) * counted,
        "rss": rss,
        "residual_sd": float(np.sqrt(rss / freedom)),
    }
    if estimate.reweighting is not None:
        found["residual_sd"] = estimate.reweighting.scale * rows.weight_scale**0.5
    if fit.options.sigma:
        found["reduced_chi_squared"] = rss / freedom
    if fit.test_rows is not None:
        found |= _test_scores(fit)
    if "ridge" in estimate.strengths:
        found["ridge"] = estimate.strengths["ridge"]
    if fit.options.tolerance is not None:
        found["outside_tolerance"] = int(np.count_nonzero(np.abs(errors) > fit.options.tolerance))
    return found


def _total_squares(fit: "Fit", centred: bool) -> float:
    rows = fit.rows
    level = np.average(rows.response, weights=rows.weights) if centred else 0.0
    parts = (rows.weigh(rows.response[part] - level, part) for part in row_slices(len(rows), 1))
    return sum(float(part @ part) for part in parts)


def _deviance(fit: "Fit", rss: float) -> float:
    """−2 log-likelihood of the measured values under normal noise, with R's constants."""
    rows, size = fit.rows, len(fit.rows)
    if fit.options.sigma:
        deviance = size * np.log(2 * np.pi) + rss
    elif rss > 0 and size - fit.estimate.linear.parameters >= 0.5:
        deviance = size * (np.log(2 * np.pi * rss / size) + 1)
    else:
        return np.nan
    if rows.weights is not None:
        deviance -= np.log(rows.weights).sum() + size * np.log(rows.weight_scale)
    if fit.model.transformed:
        slope = evaluate(derivative(fit.model.response, fit.model.target), {fit.model.target: rows.measured})
        with np.errstate(divide="ignore"):
            deviance -= 2 * size * np.mean(np.log(np.abs(slope)))
    return float(deviance)


def _leave_one_out(fit: "Fit") -> float:
    """Undefined if some row alone decides its fitted value."""
    estimate, rows = fit.estimate, fit.rows
    leverages, total = estimate.linearised.leverages(estimate.linear.whitener), 0.0
    if leverages.max() > 1 - 1e-10:
        return np.nan
    for part in row_slices(len(rows), 4):
        pull = leverages[part] if estimate.reweighting is None else leverages[part] * estimate.reweighting.weights[part]
        errors = estimate.residuals[part] / (1 - pull)
        if fit.model.transformed:
            errors = rows.measured[part] - fit.to_measured(rows.response[part] - errors)
        total += float(errors @ errors)
    return float(np.sqrt(total / len(rows)))


def _leave_blocks_out(fit: "Fit") -> float:
    estimate, rows, noise = fit.estimate, fit.rows, fit.estimate.matched_noise
    assert noise.memory is not None
    blocks = noise.blocks
    if blocks is None or estimate.biased:
        scores = rows.weigh(estimate.residuals)
        scores = scores if estimate.reweighting is None else scores * estimate.reweighting.weights
        blocks = Blocks(estimate.linearised, estimate.linear.whitener, scores, noise.memory.labels, noise.memory.blocks)
    sample = rows.sample
    predicted = rows.response[sample] - estimate.residuals[sample] - blocks.held_out_changes()
    added = (
        root_mean_square(rows.measured[sample] - fit.to_measured(predicted)) ** 2
        - root_mean_square(fit.residuals[sample]) ** 2
    )
    return float(np.sqrt(max(root_mean_square(fit.residuals) ** 2 + added, 0)))


def _test_scores(fit: "Fit") -> dict[str, float]:
    test = fit.test_rows
    assert test is not None
    left = fit.left_side(test.points)
    mean_change = fit.estimate.uncertainty.deviations.mean(axis=1)
    parts = row_slices(len(test), len(mean_change))
    shift = np.concatenate([mean_change @ fit.directions(test.points.take(part)) for part in parts])
    return {
        "test_n": len(test),
        "test_rmse": root_mean_square(test.measured - fit.to_measured(left)),
        "test_rmse_ensemble": root_mean_square(test.measured - fit.to_measured(left + shift)),
    }
