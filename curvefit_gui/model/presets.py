"""Ready-made equations, read from resources/presets.toml."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from curvefit_gui.expression import Expression, Name, substitute
from curvefit_gui.model.equation import Equation
from curvefit_gui.model.formula import Model, parse_formula
from curvefit_gui.model.renaming import renamed


@dataclass(frozen=True)
class Preset:
    name: str
    group: str
    description: str
    formula: str
    """In x and y."""
    parameters: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What each parameter means."""
    from_start: bool = False
    """Whether x counts from the start of the record, so that an x far from zero has to be shifted."""

    def model(self, x: str, y: str, taken: Collection[str] = (), x_range: tuple[float, float] | None = None) -> Model:
        """The preset for two columns. No parameter gets a name in `taken`: give all the table's column names.

        With `x_range`, a record that begins far from zero, such as one in epoch seconds, is counted from its start.
        """
        new_names = {"x": x, "y": y} | self._parameter_names({x, y, *taken})
        model = renamed(parse_formula(self.formula), new_names)
        if not self.from_start or x_range is None or abs(x_range[0]) <= x_range[1] - x_range[0]:
            return model
        shift: dict[str, Expression] = {x: Name(x) - float(x_range[0])}
        (equation,) = model.terms
        assert isinstance(equation, Equation)
        return model.with_term(0, replace(equation, expression=substitute(equation.expression, shift)))

    def meanings(self, taken: Collection[str] = ()) -> dict[str, str]:
        """What each parameter means, under the name that `model` gives it."""
        return {new: self.parameters[old] for old, new in self._parameter_names(taken).items()}

    def _parameter_names(self, taken: Collection[str]) -> dict[str, str]:
        chosen: dict[str, str] = {}
        for name in self.parameters:
            new, number = name, 1
            while new in taken or new in chosen.values() or (new != name and new in self.parameters):
                number += 1
                new = f"{name}_{number}"
            chosen[name] = new
        return chosen


@cache
def presets() -> tuple[Preset, ...]:
    text = files("curvefit_gui.resources").joinpath("presets.toml").read_text(encoding="utf-8")
    return tuple(Preset(**entry) for entry in tomllib.loads(text)["preset"])
