"""Points that the curve must pass through, and coefficients held at a value."""

import re
from dataclasses import dataclass, replace

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.expression import evaluate, parse, spell, spell_number
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.model import Equation, Model
from curvefit_gui.model.points import Points

_POSITION = re.compile(r"#(\d+)\.(\d+)")


@dataclass(frozen=True, eq=False)
class Equalities:
    """matrix·c = values, each row with its description and the option that asked for it."""

    matrix: Floats
    values: Floats
    descriptions: list[tuple[str, str]]
    offset_sizes: Floats | float = 0.0
    """The size of what equations have already taken from each value, against which the remainder is only rounding."""

    def restrict(self, base: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """The part of base + directions·φ that meets the equalities, in the same form."""
        rows = self.matrix @ directions
        sizes = np.linalg.norm(rows, axis=1)
        negligible = sizes <= 1e-13 * np.linalg.norm(self.matrix, axis=1) * np.linalg.norm(directions)
        sizes[negligible] = np.inf
        left, values, right = np.linalg.svd(rows / sizes[:, None])
        rank = int(np.sum(values > 1e-10))
        wanted = (self.values - self.matrix @ base) / sizes
        base = base + directions @ right[:rank].T @ (left[:, :rank].T @ wanted / values[:rank])
        scale = np.abs(self.matrix) @ np.abs(base) + np.abs(self.values) + self.offset_sizes
        missed = np.abs(self.matrix @ base - self.values) > 1e-7 * (
            scale + 1e-6 * np.abs(self.matrix).sum(1) * np.abs(base).max()
        )
        if missed.any():
            named = [description for description, miss in zip(self.descriptions, missed, strict=True) if miss]
            raise Error(
                f"The model cannot {' and '.join(text for text, _ in named)}. "
                "Remove one of these, or make the model more flexible.",
                named[0][1],
            )
        return base, directions @ right[rank:].T


def pinned_points(model: Model, options: FitOptions) -> tuple[Points, Floats]:
    """The points of `through`, and the left side's value at each."""
    if any(len(point) != len(model.inputs) + 1 for point in options.through):
        raise Error(f"Each point in through lists ({', '.join([*model.inputs, model.target])}).", "through")
    *inputs, measured = np.array(options.through).T
    points = Points(dict(zip(model.inputs, inputs, strict=True)), len(measured))
    return points, evaluate(model.response, {model.target: measured})


def equalities(design: Design, options: FitOptions) -> Equalities | None:
    """For options whose holds have been through `settle_holds`.

    In a linearised design only the matrix is meaningful: it says which directions are left free.
    """
    rows, values, descriptions = [], [], []
    if options.through:
        points, wanted = pinned_points(design.model, options)
        with np.errstate(all="ignore"):
            rows += list(design.matrix(points).T)
            values += list(wanted - design.values(points, np.zeros(design.width)))
        if not (np.isfinite(rows).all() and np.isfinite(values).all()):
            raise Error("The model is undefined at one of the points that it must pass through.", "through")
        descriptions += [
            (f"pass through ({', '.join(map(spell_number, point))})", "through") for point in options.through
        ]
    if options.hold:
        holdable = _holdable(design)
        for key, value in options.hold:
            if key not in holdable:
                raise Error(f"The held coefficient {key} is no longer in the model. Release it.", "hold")
            rows.append(holdable[key][1])
            values.append(value)
            descriptions.append((f"hold {holdable[key][0]} at {spell_number(value)}", "hold"))
    if not rows:
        return None
    sizes = np.zeros(len(rows))
    if options.through and any(isinstance(term, Equation) for term in design.model.active):
        sizes[: len(options.through)] = np.abs(design.rows.response[design.rows.sample]).max()
    return Equalities(np.array(rows), np.array(values) * (design.about is None), descriptions, sizes)


def hold_key(term: int, row: int) -> str:
    """Names a coefficient by position, which stays put while a search or a drag moves its knot or centre."""
    return f"#{term + 1}.{row + 1}"


def _holdable(design: Design) -> dict[str, tuple[str, Floats]]:
    """By key, each plainly spelled coefficient's basis and its linear function of the design's coefficients."""
    found: dict[str, tuple[str, Floats]] = {}
    constant = np.eye(design.width)[0]
    for position, (basis, own) in zip(design.model.positions, design.parts(), strict=True):
        spelling = next(basis.spellings())
        wide = np.zeros((len(spelling.matrix), design.width))
        wide[:, own] = spelling.matrix
        constant += wide[0]
        found |= {
            hold_key(position, row): (spell(each), wide[row + 1]) for row, each in enumerate(spelling.expressions)
        }
    return found | ({"1": ("the constant", constant)} if design.model.constant else {})


def fix_held_parameters(model: Model, options: FitOptions) -> tuple[Model, FitOptions]:
    """Turn holds that name an equation's parameter into fixed parameters."""
    held, used = dict(options.hold), set()
    for position, term in enumerate(model.terms):
        if isinstance(term, Equation) and (own := held.keys() & {each.name for each in term.parameters}):
            used |= own
            parameters = [
                replace(each, value=held[each.name], fixed=True) if each.name in own else each
                for each in term.parameters
            ]
            model = model.with_term(position, replace(term, parameters=tuple(parameters)))
    return model, replace(
        options, hold=tuple(pair for pair in options.hold if pair[0] not in used)
    ) if used else options


def settle_holds(design: Design, options: FitOptions) -> FitOptions:
    """The options with each hold named by position rather than by its basis."""
    keys = {basis: key for key, (basis, _) in reversed(_holdable(design).items())}
    settled = []
    for name, value in options.hold:
        key = name if name == "1" or _POSITION.fullmatch(name) else keys.get(spell(parse(name)))
        if key is None:
            raise Error(f'There is no coefficient "{name}" to hold.{did_you_mean(name, keys)}', "hold")
        settled.append((key, value))
    return replace(options, hold=tuple(settled))
