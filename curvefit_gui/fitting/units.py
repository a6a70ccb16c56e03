"""The units of reported numbers, where the columns' units settle them."""

from curvefit_gui.expression import Name
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.statistics import IN_MEASURED_UNITS
from curvefit_gui.model import OneInputTerm


def with_unit(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def measured_unit(fit: Fit) -> str | None:
    return _column_unit(fit, fit.model.target)


def input_label(fit: Fit, name: str) -> str:
    return with_unit(name, _column_unit(fit, name))


def statistic_unit(fit: Fit, key: str) -> str | None:
    unit = measured_unit(fit)
    if key in IN_MEASURED_UNITS:
        return unit
    if not unit or fit.model.transformed or fit.rows.weights is not None:
        return None
    return {"residual_sd": unit, "rss": f"{bracketed(unit)}²"}.get(key)


def quantity_unit(fit: Fit, quantity: Coefficient) -> str | None:
    term = None if quantity.term_index is None else fit.model.terms[quantity.term_index]
    argument = term.argument if isinstance(term, OneInputTerm) else None
    across = _column_unit(fit, argument.name) if isinstance(argument, Name) else None
    up = None if fit.model.transformed else measured_unit(fit)
    words = set(quantity.basis.split())
    if words & {"centre", "FWHM", "knot", "period"}:
        return across
    if words & {"height", "amplitude"}:
        return up
    return f"{bracketed(up)}·{bracketed(across)}" if "area" in words and up and across else None


def quantity_label(fit: Fit, quantity: Coefficient) -> str:
    return with_unit(quantity.basis, quantity_unit(fit, quantity))


def _column_unit(fit: Fit, name: str) -> str | None:
    column = fit.table.column(name)
    return "s" if column.kind == "time" else column.unit


def bracketed(unit: str) -> str:
    return f"({unit})" if set(unit) & set("/ ·*^") else unit
