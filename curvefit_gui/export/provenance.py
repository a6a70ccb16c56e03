"""What every export says about a fit: its source, its valid range, and whether it can be trusted."""

import numpy as np

from curvefit_gui import __version__
from curvefit_gui.expression import spell_number
from curvefit_gui.fitting.curve import Variable
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.units import with_unit
from curvefit_gui.rounding import percent, rounded

PROGRAM = f"CurveFit {__version__}"


def warning(fit: Fit) -> str | None:
    if fit.is_sound:
        return None
    if fit.estimate.linear.undetermined.size:
        return "The data cannot separate some parameters, so other values may fit as well or better."
    return "The search did not converge, so these numbers may not be the best fit."


def warning_column(fit: Fit) -> dict[str, str]:
    """The heading and text of the column that a table gains when the fit is not sound."""
    return {"warning": text} if (text := warning(fit)) else {}


def moment(origin: np.datetime64) -> str:
    """ISO 8601, with a fraction of a second only if it has one."""
    whole = origin.astype("M8[s]")
    return str(whole if whole == origin else origin)


def in_unit(number: str, unit: str | None) -> str:
    return f"{number} {unit}" if unit else number


def unit_of(variable: Variable) -> str | None:
    return variable.unit if variable.origin is None else f"seconds since {moment(variable.origin)}"


def label(variable: Variable) -> str:
    return with_unit(variable.name, unit_of(variable))


def valid_range(variable: Variable) -> str:
    return in_unit(f"{spell_number(variable.low)} to {spell_number(variable.high)}", unit_of(variable))


def intervals(fit: Fit) -> str:
    return f"{percent(fit.options.level)}, {fit.interval_method}"


def tolerance_verdict(fit: Fit) -> str | None:
    if fit.options.tolerance is None:
        return None
    limit = in_unit(f"±{fit.options.tolerance:g}", fit.curve.output.unit)
    if outside := fit.statistics["outside_tolerance"]:
        return f"✗ Fail: {outside:,} of {len(fit.rows):,} fitted rows outside {limit}."
    return f"✓ Pass: every fitted row is within {limit}."


def facts(fit: Fit) -> list[tuple[str, str]]:
    """Headings and their texts, which may hold anything that a user typed."""
    source, curve, doubt = fit.table.source, fit.curve, warning(fit)
    found = [("WARNING", doubt)] if doubt else []
    found += [("Model", fit.formula), ("Result", label(curve.output))]
    found += [("Valid range", f"{each.name}: {valid_range(each)}") for each in curve.inputs]
    derived = fit.table.preparation.derived if fit.table.preparation else ()
    found += [("Derived column", f"{each.name} = {each.expression}") for each in derived]
    found += [("Source", source.name), ("SHA-256", source.sha256)] if source else [("Source", "arrays in memory")]
    error = in_unit(rounded(float(np.sqrt(np.mean(fit.residuals**2)))), curve.output.unit)
    return [*found, ("Fitted to", f"{len(fit.rows):,} of {len(fit.table):,} rows, RMSE {error}"), ("Made by", PROGRAM)]
