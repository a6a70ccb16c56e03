"""How the work is being looked at. It is saved with the project, and figures follow it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    x: str | None = None
    """The column on the horizontal axis."""
    layout: str = "curve"
    """One of "curve", "predicted" (measured against predicted) and "rows" (both against row order)."""
    band: str | None = "confidence"
    contributions: bool = False
    bases: bool = False
    truncated_powers: bool = False
    ensemble: bool = False
    residuals: bool = True
    legend: bool = True
    overlay_models: bool = True
    log_x: bool = False
    log_y: bool = False
    reference: str | None = None
    """An expression in `x` to draw beside the fit."""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    """In the columns' own units, also on log axes. None follows the data."""
