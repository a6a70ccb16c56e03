"""Numbers for people to read. Copies and exports keep every digit instead."""

from math import floor, isfinite, isnan, log10

UNDEFINED = "–"


def rounded(value: float, digits: int = 4) -> str:
    if isnan(value):
        return UNDEFINED
    if not isfinite(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e7:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def rounded_to_error(value: float, error: float) -> str:
    """The value down to the second digit of its error."""
    if not (isfinite(value) and isfinite(error) and error > 0 and value):
        return rounded(value, 10)
    last = floor(log10(error)) - 1
    digits = min(max(floor(log10(abs(value))) - last + 1, 1), 15)
    if 1e-4 <= abs(value) < 1e7:
        return f"{value:.{max(digits - 1 - floor(log10(abs(value))), 0)}f}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def percent(level: float) -> str:
    return f"{100 * level:.10g}%"
