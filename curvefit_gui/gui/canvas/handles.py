"""The things on the plot that can be grabbed, and what moving, adding or removing one does to a model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.expression import Expression, Name, evaluate, invert
from curvefit_gui.gui.canvas.cloud import Series
from curvefit_gui.gui.canvas.scale import Span, roundest
from curvefit_gui.model import Model, Polynomial, Rbf, Spline, Term, positions
from curvefit_gui.model.points import Points
from curvefit_gui.model.positions import Placed

HIGHEST_SPLINE_DEGREE = 5


@dataclass(frozen=True)
class Handle:
    """Equal handles stand for the same thing, wherever it has moved to."""

    kind: str
    """One of "knot", "centre", "width", "pin" and "edge" (of the fit range)."""
    index: int
    term: int | None = None
    side: int = 0
    """−1 or 1 for the two ends of a width."""
    x: float = field(default=0.0, compare=False)
    y: float = field(default=0.0, compare=False)
    locked: bool = field(default=False, compare=False)

    @property
    def owner(self) -> "Handle":
        """The centre that a width belongs to; any other handle itself."""
        return Handle("centre", self.index, self.term) if self.kind == "width" else self


@lru_cache(maxsize=64)
def _inverse(argument: Expression, name: str) -> Expression | None:
    return invert(argument, name, Name(name))


def _lies_along(term: Term, name: str) -> bool:
    return (
        isinstance(term, Spline | Rbf | Polynomial)
        and term.enabled
        and term.inputs == (name,)
        and _inverse(term.argument, name) is not None
    )


def to_argument(term: Placed, x: Iterable[float]) -> Floats:
    """From the input's units to those of the term's argument, such as log(R)."""
    return evaluate(term.argument, {term.inputs[0]: np.array(x, float)})


def to_input(term: Placed, values: Iterable[float]) -> list[float]:
    inverse = _inverse(term.argument, term.inputs[0])
    assert inverse is not None
    return list(evaluate(inverse, {term.inputs[0]: np.array(values, float)}).tolist())


def term_handles(model: Model, name: str) -> list[Handle]:
    """For the knots, centres and widths that the model spells out."""
    found = []
    for at, term in enumerate(model.terms):
        if isinstance(term, Spline) and _lies_along(term, name):
            places = enumerate(to_input(term, term.knots))
            found += [Handle("knot", index, at, x=x, locked=index in term.locked) for index, x in places]
        elif isinstance(term, Rbf) and _lies_along(term, name):
            places = enumerate(to_input(term, term.centers))
            found += [Handle("centre", index, at, x=x, locked=index in term.locked) for index, x in places]
            for side in (-1, 1) if term.centers and term.widths else ():
                ends = enumerate(to_input(term, np.array(term.centers) + side * np.array(term.widths)))
                found += [Handle("width", index, at, side, x, locked=index in term.locked_widths) for index, x in ends]
    return found


def spelled_out(term: Term, profile: Series) -> Placed:
    """With every position and width given, even if no fit has filled them in yet."""
    assert isinstance(term, Spline | Rbf)
    if term.count is None and (isinstance(term, Spline) or len(term.widths) == term.size):
        return term
    x = profile.x[np.isfinite(to_argument(term, profile.x))]
    return term.resolve(Points({term.inputs[0]: x}, len(x))) if len(x) else replace(term, count=None)


def position_in(term: Placed, pixel: Span) -> float:
    """The shortest number, in the term's units, within a pixel whose edges are given in the input's."""
    return roundest(*to_argument(term, pixel))


def moved(term: Placed, handle: Handle, pixel: Span) -> Placed:
    """Where its argument is undefined, the term stays as it is."""
    ends = to_argument(term, pixel)
    if not np.isfinite(ends).all():
        return term
    if isinstance(term, Spline) or handle.kind == "centre":
        return positions.moved(term, handle.index, roundest(*ends))
    step = abs(ends[1] - ends[0])
    width = max(handle.side * (ends.mean() - term.centers[handle.index]), step)
    return positions.with_width(term, handle.index, roundest(width - step / 2, width + step / 2))


def with_lock_toggled(term: Placed, handle: Handle) -> Placed:
    if isinstance(term, Rbf) and handle.kind == "width":
        return positions.with_width_lock(term, handle.index, not handle.locked)
    return positions.with_lock(term, handle.index, not handle.locked)


def receiving_term(model: Model, kind: type[Spline] | type[Rbf], name: str, preferred: int | None) -> int | None:
    """The position of the term that a new knot or centre joins."""
    fitting = [at for at, term in enumerate(model.terms) if isinstance(term, kind) and _lies_along(term, name)]
    return preferred if preferred in fitting else next(iter(fitting), None)


def first_spline(model: Model, name: str) -> tuple[int, Spline]:
    """A spline without knots, and its position: that of a polynomial on the input, which it makes redundant."""
    for at, term in enumerate(model.terms):
        if isinstance(term, Polynomial) and _lies_along(term, name) and all(p > 0 and p % 1 == 0 for p in term.powers):
            degree = int(max(term.powers))
            return at, Spline(term.argument, degree=degree if 3 < degree <= HIGHEST_SPLINE_DEGREE else 3)
    return len(model.terms), Spline(Name(name))


def with_knot(term: Spline, position: float) -> tuple[Spline, int]:
    index = sum(knot < position for knot in term.knots)
    knots = (*term.knots[:index], position, *term.knots[index:])
    return replace(term, knots=knots, locked=_making_room(term.locked, index), free=False), index


def with_centre(term: Rbf, position: float, width: float) -> tuple[Rbf, int]:
    index = sum(centre < position for centre in term.centers)
    grown = replace(
        term,
        centers=(*term.centers[:index], position, *term.centers[index:]),
        widths=(*term.widths[:index], width, *term.widths[index:]),
        locked=_making_room(term.locked, index),
        locked_widths=_making_room(term.locked_widths, index),
        free=False,
    )
    return grown, index


def peak_width(x: Floats, y: Floats, centre: float, others: Rbf | None = None) -> float:
    """The σ with which a Gaussian at `centre` explains most of y, on top of a parabola and the `others`."""
    if others is not None and others.size > 2 and len(set(others.widths)) == 1:
        return others.widths[0]
    usable = np.isfinite(x) & np.isfinite(y)
    x, y = x[usable], y[usable]
    reach = float(np.ptp(x)) if len(x) else 0.0
    if not reach:
        return 1.0

    def peaks(centres: Floats | float, widths: Floats) -> Floats:
        return np.exp(-0.5 * np.minimum(((x[:, None] - centres) / widths) ** 2, 600))

    known = np.vander((x - x.min()) / reach, 3)
    if others is not None:
        nearest = np.argsort(np.abs(np.array(others.centers) - centre))[:12]
        known = np.hstack([known, peaks(np.array(others.centers)[nearest], np.array(others.widths)[nearest])])
    explained = np.linalg.qr(known)[0]
    # A peak narrower than this would only pass through a point or two.
    narrowest = np.clip(np.sort(np.abs(x - centre))[min(4, len(x) - 1)], reach / 1000, reach / 8)
    widths = np.geomspace(narrowest, reach / 6, 24)
    candidates = peaks(centre, widths)
    candidates -= explained @ (explained.T @ candidates)
    gain = ((y - y.mean()) @ candidates) ** 2 / (np.sum(candidates**2, axis=0) + 1e-9)
    best = float(widths[np.argmax(gain)])
    return roundest(0.95 * best, 1.05 * best)


def _making_room(indices: tuple[int, ...], index: int) -> tuple[int, ...]:
    return tuple(each + (each >= index) for each in indices)
