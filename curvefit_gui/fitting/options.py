"""How to fit, as opposed to what."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Any, Literal

from curvefit_gui import limits
from curvefit_gui.errors import Error

INTERVAL_METHODS = ("auto", "analytic", "bootstrap")
BAND_KINDS = ("confidence", "prediction", "simultaneous")
ROBUST_LOSSES = ("huber", "bisquare")
SHAPES = ("increasing", "decreasing", "convex", "concave", "positive")
SPLITS = ("random", "blocks", "last", "group")


@dataclass(frozen=True)
class FitOptions:
    """Checked on construction. Lists and dicts are accepted where tuples are stored."""

    intervals: str = "auto"
    level: float = 0.95
    replicates: int = 1000
    seed: int = 0
    ridge: float | Literal["auto"] = 0.0
    weights: str | None = None
    sigma: str | None = None
    """Like `weights`, a column's name or an expression."""
    robust: str | None = None
    shape: tuple[str, ...] = ()
    through: tuple[tuple[float, ...], ...] = ()
    """Points, each the inputs in the formula's order and then the measured value."""
    hold: tuple[tuple[str, float], ...] = ()
    """Coefficients held at a value, each named by its basis: ("x^2", 0.0)."""
    test_fraction: float = 0.0
    """The share of rows kept out of the fit, to test it on."""
    split: str = "blocks"
    split_by: str | None = None
    """The column whose groups a "group" split keeps whole."""
    tolerance: float | None = None
    """The largest error that passes, in the measured column's units."""

    def __post_init__(self) -> None:
        shapes = [self.shape] if isinstance(self.shape, str) else _items("shape", self.shape)
        held = self.hold.items() if isinstance(self.hold, Mapping) else _items("hold", self.hold)
        checked = {
            "intervals": choice("intervals", self.intervals, INTERVAL_METHODS),
            "level": confidence_level(self.level),
            "replicates": _whole("replicates", self.replicates, 2),
            "seed": _whole("seed", self.seed, 0),
            "ridge": _ridge(self.ridge),
            "robust": choice("robust", self.robust, ROBUST_LOSSES) if self.robust else None,
            "shape": tuple(dict.fromkeys(choice("shape", shape, SHAPES) for shape in shapes)),
            "through": tuple(
                tuple(_number("through", value) for value in _items("through", point))
                for point in _items("through", self.through)
            ),
            "hold": tuple(_held(pair) for pair in held),
            "test_fraction": _not_negative("test_fraction", self.test_fraction),
            "split": "group" if self.split_by else choice("split", self.split, SPLITS),
            "tolerance": None if self.tolerance is None else _not_negative("tolerance", self.tolerance),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        limits.require_within(self.replicates, limits.REPLICATES, "replicates", "A thousand is plenty.", "replicates")
        for name in ("weights", "sigma", "split_by"):
            if not isinstance(getattr(self, name), str | None):
                raise Error(f"{name} is the name of a column. Put the values in the data, and name them here.", name)
        if self.weights and self.sigma:
            raise Error("Give relative weights or known σ, not both.", "sigma")
        if self.test_fraction >= 1:
            raise Error("test_fraction must be below 1, such as 0.2 for a fifth of the rows.", "test_fraction")
        if self.test_fraction and self.split == "group" and not self.split_by:
            raise Error("A split by group needs the column that holds the groups: set split_by.", "split_by")


def choice(option: str, value: object, choices: tuple[str, ...]) -> str:
    if str(value).lower() not in choices:
        raise Error(f'{option} must be one of {", ".join(choices)}; not "{value}".', option)
    return str(value).lower()


def confidence_level(value: object) -> float:
    level = _number("level", value)
    if not 0 < level < 1:
        raise Error(f"level must be between 0 and 1, such as 0.95 for 95%; not {level:g}.", "level")
    return level


def _number(option: str, value: object) -> float:
    if not isinstance(value, Real) or not isfinite(value):
        raise Error(f'{option} needs a finite number, not "{value}".', option)
    return float(value)


def _not_negative(option: str, value: object) -> float:
    number = _number(option, value)
    if number < 0:
        raise Error(f"{option} cannot be negative.", option)
    return number


def _ridge(value: object) -> float | str:
    return "auto" if str(value).lower() == "auto" else _not_negative("ridge", 0 if value is None else value)


def _whole(option: str, value: Any, least: int) -> int:
    if not (isinstance(value, Integral) or _number(option, value).is_integer()) or value < least:
        raise Error(f'{option} must be a whole number of at least {least}, not "{value}".', option)
    return int(value)


def _items(option: str, value: Any) -> list[Any]:
    try:
        return [] if value is None else list(value)
    except TypeError:
        example = {"through": "[(0, 0)]", "hold": '{"x^2": 0}', "shape": '["increasing"]'}[option]
        raise Error(f'{option} is written like {example}; "{value}" does not fit there.', option) from None


def _held(pair: Any) -> tuple[str, float]:
    items = _items("hold", pair)
    if len(items) != 2:
        raise Error('hold pairs a basis with a value, as in {"x^2": 0}.', "hold")
    return str(items[0]), _number("hold", items[1])
