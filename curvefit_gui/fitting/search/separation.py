"""Splitting an equation into the parameters that can be solved for exactly and those that need a search."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from curvefit_gui.expression import Binary, Expression, Name, Unary, derivative, names
from curvefit_gui.expression.tree import ONE, ZERO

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
    def _shaping(self) -> list[set[str]]:
        """The nonlinear parameters of each summand that has any."""
        parts = (*self.columns, *_summands(self.rest))
        return [own for part in parts if (own := set(names(part)) & set(self.nonlinear))]

    @property
    def groups(self) -> list[list[int]]:
        """The nonlinear parameters, by position, in sets that shape separate summands: one set for each peak, say."""
        groups: list[set[str]] = []
        for own in self._shaping:
            groups = [each for each in groups if not each & own] + [own.union(*(g for g in groups if g & own))]
        return self._positions(groups)

    @property
    def movable_alone(self) -> list[list[int]]:
        """Sets that move one summand and leave the others: the groups, and the centres of peaks that share a width."""
        shaping = self._shaping
        unshared = [own.difference(*(other for other in shaping if other != own)) for own in shaping]
        sets = dict.fromkeys(map(tuple, self.groups + self._positions(unshared)))
        return [list(each) for each in sets if 0 < len(each) < len(self.nonlinear)]

    @property
    def amplitudes(self) -> list[str]:
        """Parameters that scale a summand but are not linear, since they appear inside it too."""
        factors = [factor for summand in _summands(self.rest) for factor in _factors(summand)]
        return [name for name in self.nonlinear if Name(name) in factors]

    def _positions(self, sets: list[set[str]]) -> list[list[int]]:
        return sorted(sorted(map(self.nonlinear.index, each)) for each in sets)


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


def _factors(tree: Expression) -> list[Expression]:
    match tree:
        case Binary("*", left, right):
            return _factors(left) + _factors(right)
        case Binary("/", inner, _) | Unary("-", inner):
            return _factors(inner)
    return [tree]
