"""The units of reported numbers, where the columns' units settle them."""

from collections import Counter
from collections.abc import Sequence

from curvefit_gui.expression import Binary, Call, Expression, Name, Number, Unary, names
from curvefit_gui.expression.tree import COMPARISONS
from curvefit_gui.fitting.coefficients import Coefficient
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.statistics import IN_MEASURED_UNITS
from curvefit_gui.model import OneInputTerm

TIME_UNITS = {"minutes": "min", "hours": "h", "days": "day"}
_KEEP_UNIT = ("abs", "min", "max")
_PURE_NUMBERS = ("sin", "cos", "tan", "tanh", "exp", "log", "log10", "log2", "sign", "erf", "erfc")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
Powers = dict[str, int]
"""Of each unit in a product. Empty for a pure number."""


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
    across = _written(_powers(fit, argument)) if argument else None
    up = None if fit.model.transformed else measured_unit(fit)
    words = set(quantity.basis.split())
    if words & {"centre", "FWHM", "knot", "period"}:
        return across
    if words & {"height", "amplitude"}:
        return up
    return f"{bracketed(up)}·{bracketed(across)}" if "area" in words and up and across else None


def coefficient_units(fit: Fit) -> list[str | None]:
    """For each coefficient, the measured unit over that of its basis, such as °C/day."""
    up = None if fit.model.transformed else measured_unit(fit)
    units: list[str | None] = []
    for entry in fit.spelled.entries:
        down = _powers(fit, entry.expression) if up and entry.expression else None
        per = _written(down)
        if down is None or up is None or per is None:
            units.append(up if down == {} else None)
        else:
            units.append(f"{bracketed(up)}/{per if len(down) == 1 and 1 not in down.values() else bracketed(per)}")
    return units


def _powers(fit: Fit, tree: Expression) -> Powers | None:
    """None where the unit is unknown: a factor such as 1000 or 1/3600 may well be a change of unit."""
    match tree:
        case Number(1.0):
            return {}
        case Name(name) if name in fit.table:
            unit = _column_unit(fit, name)
            return {unit: 1} if unit else None
        case Call(function, (inner,)) if function in TIME_UNITS:
            return {TIME_UNITS[function]: 1} if _powers(fit, inner) == {"s": 1} else None
        case Call(function, _) if function in _PURE_NUMBERS:
            return {}
        case Call(function, arguments) if function in _KEEP_UNIT:
            return _shared_powers(fit, arguments)
        case Unary("-", operand):
            return _powers(fit, operand)
        case Binary("+" | "-", left, right):
            return _shared_powers(fit, (left, right))
        case Binary(operator, _, _) if operator in COMPARISONS:
            return {}
        case Binary("^", base, Number(power)) if power >= 1 and power.is_integer():
            found = _powers(fit, base)
            return found and {unit: int(power) * each for unit, each in found.items()}
        case Binary("*", left, right):
            first, second = _powers(fit, left), _powers(fit, right)
            return None if first is None or second is None else dict(Counter(first) + Counter(second))
    return None


def _shared_powers(fit: Fit, parts: Sequence[Expression]) -> Powers | None:
    """A plain number that is added to a column, or compared with it, is in that column's unit."""
    found = [_powers(fit, part) for part in parts if names(part)]
    return found[0] if found and all(each == found[0] for each in found) else None


def _written(powers: Powers | None) -> str | None:
    if not powers:
        return None
    if list(powers.values()) == [1]:
        return next(iter(powers))
    return "·".join(bracketed(unit) + str(power).translate(_RAISED) * (power > 1) for unit, power in powers.items())


def quantity_label(fit: Fit, quantity: Coefficient) -> str:
    return with_unit(quantity.basis, quantity_unit(fit, quantity))


def _column_unit(fit: Fit, name: str) -> str | None:
    column = fit.table.column(name)
    return "s" if column.kind == "time" else column.unit


def bracketed(unit: str) -> str:
    return f"({unit})" if set(unit) & set("/ ·*^²³") else unit
