"""Whether a search ended at a real minimum, and what to tell the user if not."""

from itertools import pairwise

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import spell
from curvefit_gui.expression.features import has_corners
from curvefit_gui.fitting.search.coordinates import Coordinates
from curvefit_gui.fitting.search.descent import ROUGH, descend, promised_gain
from curvefit_gui.fitting.search.objective import Trial, moving
from curvefit_gui.fitting.search.proposals.peaks import cancelling
from curvefit_gui.fitting.search.spacing import Spacings
from curvefit_gui.model import Equation, Fourier, Model, OneInputTerm, Rbf, Spline, Term


def standard_errors(trial: Trial) -> Floats:
    """Of the nonlinear parameters; enormous where the data does not determine one."""
    sizes = np.linalg.norm(trial.jacobian, axis=0)
    _, values, vectors = np.linalg.svd(trial.jacobian / np.where(sizes > 0, sizes, 1), full_matrices=False)
    return np.sqrt(trial.variance) * np.linalg.norm(vectors / np.maximum(values, 1e-15)[:, None], axis=0) / sizes


def verdict(trial: Trial, asked: Model, spacings: Spacings, exact: bool) -> tuple[list[str], list[str]]:
    """(faults, remarks). Any fault means that the result is not to be trusted. An `exact` trial needed no descent."""
    splines = [term for term in trial.model.active if isinstance(term, Spline) and term.needs_search]
    remarks = [remark for term in splines for remark in _crowded_knots(term, spacings)]
    if exact or not len(trial.values):
        return [], remarks
    coordinates = Coordinates(trial.objective, spacings, trial.values)
    pressed = coordinates.pressed(coordinates.jacobian(trial.jacobian, coordinates.start), coordinates.start)
    errors, faults = standard_errors(trial), []
    for (position, own), linear in zip(trial.objective.slices.items(), trial.design.slices, strict=True):
        term, given = trial.model.terms[position], asked.terms[position]
        if isinstance(term, Spline) or not term.needs_search:
            continue
        if isinstance(term, Rbf) and isinstance(given, Rbf):
            remarks += _odd_peaks(term, given, trial.solution.coefficients[linear])
        if isinstance(term, Fourier) and (term.period or 0) > 2 * spacings(term.argument).span:
            remarks.append("The data covers less than half of the period found, so it may be a trend and not a cycle.")
        for index, parameter in enumerate(moving(term), own.start):
            if pressed[index]:
                faults.append(_at_limit(term, parameter.name, trial.values[index], pressed[index] > 0))
            elif not isinstance(term, Rbf):
                faults += _without_limit(trial, parameter.name, index, errors[index], coordinates)
    if not faults and _could_improve(trial, coordinates, spacings):
        faults.append(
            "The search did not converge, so these values may not be the best fit and their errors mean little. "
            "Give start values or bounds, or simplify the model."
        )
    return faults + (_far_from_zero(trial) if faults else []), remarks


def _could_improve(trial: Trial, coordinates: Coordinates, spacings: Spacings) -> bool:
    if promised_gain(trial, coordinates, coordinates.start) <= trial.variance:
        return False
    if not any(map(_has_corners, trial.model.active)):
        return True
    # At a corner the slope promises a gain that is not there, so only a real one counts.
    return descend(trial, spacings, ROUGH, rounds=1, steps=6).cost < trial.cost - trial.variance


def _has_corners(term: Term) -> bool:
    if isinstance(term, Equation):
        return has_corners(term.expression, [each.name for each in term.free_parameters])
    return isinstance(term, Spline) and term.needs_search


def _without_limit(trial: Trial, name: str, index: int, error: float, coordinates: Coordinates) -> list[str]:
    """Tries a poorly known parameter at values far from the one found."""
    value = trial.values[index]

    def fits_as_well(other: float) -> bool:
        allowed = coordinates.low[index] <= other <= coordinates.high[index]
        moved = trial.objective.at(np.r_[trial.values[:index], other, trial.values[index + 1 :]]) if allowed else None
        return moved is not None and moved.cost <= trial.cost + 1e-2 * trial.variance

    leap = np.copysign(max(9 * abs(value), 3 * error if error < 1e100 else 0.0) or 1.0, value)
    if error < 0.3 * abs(value) or not fits_as_well(value + leap):
        return []
    if fits_as_well(value / 10):
        return [
            f"The data does not determine {name}: values from a tenth to ten times {value:.4g} fit as well, so it may "
            "have run off towards infinity. Fix it, bound it, or choose a simpler model."
        ]
    return [
        f"The search did not converge: {name} runs off towards infinity, since values far beyond {value:.4g} fit at "
        "least as well. Fix it, bound it, or choose a simpler model."
    ]


def _odd_peaks(term: Rbf, asked: Rbf, heights: Floats) -> list[str]:
    remarks = [
        f"Peaks {first + 1} and {second + 1} lie on one another with opposite heights, so neither means much alone."
        for first, second in cancelling(np.array([term.centers, term.widths]), heights)
    ]
    strays = [
        f"peak {number} from {given:.6g} to {centre:.6g}"
        for number, (given, centre, width) in enumerate(zip(asked.centers, term.centers, term.widths, strict=False), 1)
        if abs(centre - given) > 3 * width
    ]
    if strays:
        remarks.append(
            f"The search moved {', '.join(strays[:4])}{', and others' * (len(strays) > 4)}, where the fit is better. "
            "To keep a peak in place, lock its centre, or give the larger feature a peak of its own."
        )
    return remarks


def _at_limit(term: Term, name: str, value: float, upper: bool) -> str:
    if not isinstance(term, Rbf):
        return (
            f"{name} stopped at its {'upper' if upper else 'lower'} bound, {value:.6g}: the data asks for a value "
            "beyond it, so the errors do not hold. Widen the bound, or fix it there."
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


def _crowded_knots(term: Spline, spacings: Spacings) -> list[str]:
    low, high, gap = spacings(term.argument).knot_room(term)
    places = np.sort([low - gap, *(knot for knot in term.knots if low - gap < knot < high + gap), high + gap])
    free = {term.knots[index] for index in term.free_indices}
    tight = [
        left if left in free else right
        for left, right in pairwise(places.tolist())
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
