"""The choices that an export offers."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING

from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import BAND_KINDS

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit
    from curvefit_gui.project.view import View

SEPARATORS = (",", ";", "\t")
DECIMAL_MARKS = (".", ",")
PRECISIONS = ("double", "float")
RANGES = {"points": (2, 10_000_000), "width": (40, 400), "height": (30, 400), "dpi": (50, 1200)}


@dataclass(frozen=True)
class ExportOptions:
    """Checked on construction. Each format takes only those that `Format.options` names."""

    separator: str | None = None
    """Between a CSV's cells. By default a comma, or a semicolon with decimal commas."""
    decimal: str = "."
    precision: str = "double"
    """The C type to compute in."""
    max_error: float | None = None
    """How far a lookup table may be from the curve, in the measured units. See `lookup.table.default_error`."""
    points: int = 500
    """How many rows the curve's CSV has."""
    band: str | None = None
    """The band's kind. By default the view's, which is "confidence" without a view."""
    width: float = 140
    height: float = 100
    """Of a figure, in millimetres."""
    dpi: int = 300
    x_label: str | None = None
    y_label: str | None = None
    """Of a figure's axes. By default, the columns' names and units."""
    view: "View | None" = None
    overlays: "tuple[tuple[str, Fit], ...]" = ()
    """Other fits to draw beside this one, each with its name."""

    def __post_init__(self) -> None:
        for option, choices in (
            ("separator", (None, *SEPARATORS)),
            ("decimal", DECIMAL_MARKS),
            ("precision", PRECISIONS),
            ("band", (None, *BAND_KINDS)),
        ):
            if (value := getattr(self, option)) not in choices:
                listed = " or ".join(repr(each) for each in choices if each)
                raise Error(f"{option} must be {listed}, not {value!r}.", option)
        if self.separator == self.decimal:
            raise Error("Decimal commas cannot be told from commas between cells. Use semicolons.", "separator")
        for option, (least, most) in RANGES.items():
            value = getattr(self, option)
            if not isinstance(value, Real) or not least <= float(value) <= most:
                raise Error(f"{option} must be a number from {least:,} to {most:,}, not {value!r}.", option)
        for option in ("x_label", "y_label"):
            if not isinstance(value := getattr(self, option), str | None):
                raise Error(f"{option} must be a text, not {value!r}.", option)
        error = self.max_error
        if error is not None and not (isinstance(error, int | float) and isfinite(error) and error > 0):
            raise Error(f"The largest error must be a number above 0, not {error!r}.", "max_error")

    @property
    def delimiter(self) -> str:
        return self.separator or (";" if self.decimal == "," else ",")

    @property
    def band_kind(self) -> str | None:
        return self.band or (self.view.band if self.view else "confidence")
