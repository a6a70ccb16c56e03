"""Whether a search ended at a real minimum, and what to tell the user if not."""

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import spell
from curvefit_gui.fitting.search.coordinates import Axes, Coordinates
from curvefit_gui.fitting.search.descent import promised_gain
from curvefit_gui.fitting.search.objective import Trial, moving
from curvefit_gui.fitting.search.separation import has_corners
from curvefit_gui.model import Equation, Fourier, OneInputTerm, Rbf, Spline, Term


def standard_errors(trial: Trial) -> Floats:
    """Of the nonlinear parameters; enormous where the data does not determine one."""
    sizes = np.linalg.norm(trial.jacobian, axis=0)
    _, values, vectors = np.linalg.svd(trial.jacobian / np.where(sizes > 0, sizes, 1), full_matrices=False)
    return np.sqrt(trial.variance) * np.linalg.norm(vectors / np.maximum(values, 1e-15)[:, None], axis=0) / sizes


def verdict(trial: Trial, axes: Axes) -> tuple[list[str], list[str]]:
    """(faults, remarks). Any fault means that the result is not to be trusted."""
    if not len(trial.values):
        return [], []
    coordinates = Coordinates(trial.objective, axes, trial.values)
    pressed = coordinates.pressed(coordinates.jacobian(trial.jacobian, coordinates.start), coordinates.start)
    errors, faults, remarks = standard_errors(trial), [], []
    for position, own in trial.objective.slices.items():
        term = trial.model.terms[position]
        if isinstance(term, Spline) and term.needs_search:
            remarks += _crowded_knots(term, axes)
            continue
        for index, parameter in enumerate(moving(term), own.start):
            if pressed[index]:
                faults.append(_at_limit(term, parameter.name, trial.values[index], pressed[index] > 0))
            elif isinstance(term, Equation | Fourier) and _runs_off(trial, index, errors[index], coordinates):
                faults.append(
                    f"The search did not converge: {parameter.name} runs off towards infinity, since values far beyond "
                    f"{trial.values[index]:.4g} fit at least as well. Fix it, bound it, or choose a simpler model."
                )
    cornered = any(map(_has_corners, trial.model.active))
    if not faults and promised_gain(trial, coordinates, coordinates.start) > (np.inf if cornered else trial.variance):
        faults.append(
            "The search did not converge, so these values may not be the best fit and their errors mean little. "
            "Give start values or bounds, or simplify the model."
        )
    return faults + (_far_from_zero(trial) if faults else []), remarks


def _has_corners(term: Term) -> bool:
    if isinstance(term, Equation):
        return has_corners(term.expression, [each.name for each in term.free_parameters])
    return isinstance(term, Spline) and term.needs_search


def _runs_off(trial: Trial, index: int, error: float, coordinates: Coordinates) -> bool:
    value = trial.values[index]
    if error < 0.3 * abs(value):
        return False
    further = trial.values.copy()
    further[index] += np.copysign(max(9 * abs(value), 3 * error if error < 1e100 else 1.0), value)
    if not coordinates.low[index] <= further[index] <= coordinates.high[index]:
        return False
    other = trial.objective.at(further)
    return other is not None and other.cost <= trial.cost + 1e-2 * trial.variance


def _at_limit(term: Term, name: str, value: float, upper: bool) -> str:
    if not isinstance(term, Rbf):
        return (
            f"{name} stopped at its {'upper' if upper else 'lower'} bound, {value:.6g}: the data asks for a value beyond "
            "it, so the errors do not hold. Widen the bound, or fix it there."
        )
    kind, number = name.split()
    if kind == "centre":
        return f"Peak {number} has left the data, so it describes no peak there. Remove it, or lock its centre."
    if upper:
        return (
            f"Peak {number} has spread wider than the data, and acts as a baseline. Remove it, or add a baseline term."
        )
    return (
        f"Peak {number} has shrunk to the spacing of the rows, so its width is unknown. Remove it, or lock its width."
    )


def _crowded_knots(term: Spline, axes: Axes) -> list[str]:
    low, high, gap = axes(term.argument).knot_room(term.knot_count)
    places = np.sort([low - gap, *(knot for knot in term.knots if low - gap < knot < high + gap), high + gap])
    free = {term.knots[index] for index in term.free_indices}
    tight = [
        left if left in free else right
        for left, right in zip(places[:-1], places[1:], strict=True)
        if right - left < 1.01 * gap and {left, right} & free
    ]
    if not tight:
        return []
    listed = ", ".join(f"{place:.6g}" for place in dict.fromkeys(tight))
    return [
        f"Near {spell(term.argument)} = {listed}, a knot stopped as close to another, or to the end of the data, as "
        "the rows allow, so its error means little. The data may have a corner there, or need fewer knots."
    ]


def _far_from_zero(trial: Trial) -> list[str]:
    """exp(-t/tau) cannot even be computed where t is in epoch seconds."""
    points, hints = trial.objective.rows.points, []
    for term in trial.model.active:
        for argument in () if isinstance(term, OneInputTerm) else term.arguments:
            low, high = points.extent(argument)
            if min(abs(low), abs(high)) > 30 * (high - low):
                name = spell(argument)
                hints.append(
                    f"{name} is far from 0 for its range. If the equation counts from the first row, "
                    f"write ({spell(argument - low)}) in place of {name}."
                )
    return hints
