"""Splitting an equation into the parameters that can be solved for exactly and those that need a search."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from curvefit_gui.expression import Binary, Call, Expression, Name, Unary, derivative, names
from curvefit_gui.expression.tree import COMPARISONS, ONE, ZERO

Parts = dict[str | None, Expression]
"""What each linear parameter multiplies; under None, the rest."""


@dataclass(frozen=True)
class Separation:
    """expression = rest + Σ linear[i]·columns[i], where neither `rest` nor a column holds a linear parameter."""

    linear: tuple[str, ...]
    columns: tuple[Expression, ...]
    rest: Expression
    nonlinear: tuple[str, ...]
    slopes: tuple[Expression, ...]
    """The expression's derivative in each nonlinear parameter."""

    @property
    def groups(self) -> list[list[int]]:
        """The nonlinear parameters, by position, in sets that shape separate summands: one set for each peak, say."""
        groups: list[set[str]] = []
        for part in (*self.columns, *_summands(self.rest)):
            if own := set(names(part)) & set(self.nonlinear):
                groups = [each for each in groups if not each & own] + [own.union(*(g for g in groups if g & own))]
        return sorted(sorted(map(self.nonlinear.index, group)) for group in groups)


@lru_cache(maxsize=64)
def separate(expression: Expression, free: tuple[str, ...], solvable: tuple[str, ...]) -> Separation:
    """Takes as linear as many of `solvable` as are so together, in reading order: of a*b*x, only a."""
    linear: list[str] = []
    parts: Parts = {None: expression}
    for name in solvable:
        if (found := _parts(expression, {*linear, name})) is not None:
            linear, parts = [*linear, name], found
    nonlinear = tuple(name for name in free if name not in linear)
    slopes = tuple(derivative(expression, name) for name in nonlinear)
    return Separation(tuple(linear), tuple(parts[name] for name in linear), parts.get(None, ZERO), nonlinear, slopes)


def _parts(tree: Expression, linear: Collection[str]) -> Parts | None:
    if not any(name in linear for name in names(tree)):
        return {None: tree}
    if isinstance(tree, Name):
        return {tree.name: ONE}
    sides = [parts for child in tree.children if (parts := _parts(child, linear)) is not None]
    match tree, sides:
        case Unary("-", _), [inner]:
            return {name: -part for name, part in inner.items()}
        case Binary("+", _, _), [left, right]:
            return {name: left.get(name, ZERO) + right.get(name, ZERO) for name in left | right}
        case Binary("-", _, _), [left, right]:
            return {name: left.get(name, ZERO) - right.get(name, ZERO) for name in left | right}
        case Binary("*", _, _), [left, right] if _is_known(left) or _is_known(right):
            factor, other = (left, right) if _is_known(left) else (right, left)
            return {name: part * factor[None] for name, part in other.items()}
        case Binary("/", _, _), [left, right] if _is_known(right):
            return {name: part / right[None] for name, part in left.items()}
    return None


def _is_known(parts: Mapping[str | None, Expression]) -> bool:
    return list(parts) == [None]


def _summands(tree: Expression) -> list[Expression]:
    if isinstance(tree, Binary) and tree.operator in ("+", "-"):
        return _summands(tree.left) + _summands(tree.right)
    return [tree]


def nodes(tree: Expression) -> Iterator[Expression]:
    yield tree
    for child in tree.children:
        yield from nodes(child)


def angles(tree: Expression) -> list[Expression]:
    """The argument of each sine and cosine."""
    waves = (node for node in nodes(tree) if isinstance(node, Call) and node.function in ("sin", "cos"))
    return list(dict.fromkeys(wave.arguments[0] for wave in waves))


def has_corners(tree: Expression, parameters: Collection[str]) -> bool:
    """Whether a parameter moves a kink or a step. The gradient then need not vanish at the best fit."""
    return any(
        any(name in parameters for name in names(node))
        for node in nodes(tree)
        if (isinstance(node, Call) and node.function in ("abs", "min", "max", "sign", "floor"))
        or (isinstance(node, Binary) and node.operator in COMPARISONS)
    )
