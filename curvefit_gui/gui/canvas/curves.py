"""The lines that are drawn along the input: the fit, other fits, and a reference curve."""

from dataclasses import dataclass

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.errors import Error
from curvefit_gui.expression import Name, names, parse
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.trace import Trace, TraceRequest, along, trace
from curvefit_gui.gui.canvas.handles import term_handles
from curvefit_gui.gui.canvas.scale import Scale
from curvefit_gui.model import Fourier
from curvefit_gui.model.points import Points

POINTS_PER_CYCLE = 12
MOST_POINTS = 5000


@dataclass(frozen=True)
class CurveOrder:
    fit: Fit | None
    request: TraceRequest
    stretch: Scale
    """The part of the x axis to cover."""
    overlays: tuple[tuple[str, str, Fit], ...]
    """Each with its supplier and its name."""
    reference: str | None


@dataclass(frozen=True, eq=False)
class Overlay:
    supplier: str
    name: str
    y: Floats


@dataclass(frozen=True, eq=False)
class Curves:
    order: CurveOrder
    x: Floats
    trace: Trace | None
    overlays: tuple[Overlay, ...]
    reference: Floats | None


@np.errstate(all="ignore")
def compute_curves(order: CurveOrder) -> Curves:
    stretch, name, fit = order.stretch, order.request.input, order.fit
    x = _grid(stretch, name, fit)
    overlays = tuple(_overlay(*each, name, x) for each in order.overlays)
    try:
        reference = reference_values(order.reference, name, x) if order.reference else None
    except Error:
        # It was typed for a column that has since been renamed.
        reference = None
    return Curves(order, x, None if fit is None else trace(fit, x, order.request), overlays, reference)


def _grid(stretch: Scale, name: str, fit: Fit | None) -> Floats:
    """A point for each pixel, and more where the fit has finer detail."""
    terms = fit.model.active if fit else ()
    waves = [term for term in terms if isinstance(term, Fourier) and term.inputs == (name,)]
    ends = Points({name: np.array(stretch.span)}, 2)
    cycles = np.nan_to_num([np.ptp(ends(term.argument)) * term.harmonics / (term.period or np.inf) for term in waves])
    wanted = POINTS_PER_CYCLE * float(np.max(cycles, initial=0))
    pixels = np.linspace(stretch.start, stretch.end, int(max(stretch.length + 2, min(wanted, MOST_POINTS))))
    if wanted > MOST_POINTS:
        # Even steps would beat against the cycles, and show a slow wave that is not there.
        pixels[1:-1] += np.random.default_rng(0).uniform(-0.5, 0.5, len(pixels) - 2) * (pixels[1] - pixels[0])
    # A corner or a narrow peak may lie between two pixels.
    features = [handle.x for handle in term_handles(fit.model, name)] if fit else []
    return np.union1d(stretch.values(pixels), [x for x in features if stretch.low < x < stretch.high])


def _overlay(supplier: str, label: str, fit: Fit, name: str, x: Floats) -> Overlay:
    """A batch's run has data of its own, which is not on show. So it is drawn only where it has some."""
    y = fit.predict(along(fit, name, x))
    if supplier == "batch" and name in fit.model.inputs:
        low, high = fit.rows.points.extent(Name(name))
        y = np.where((x >= low) & (x <= high), y, np.nan)
    return Overlay(supplier, label, y)


def reference_values(text: str, name: str, x: Floats) -> Floats:
    expression = parse(text)
    if unknown := [each for each in names(expression) if each not in (name, "x")]:
        raise Error(f'A reference curve can use "{name}" and numbers, but not "{unknown[0]}".')
    return Points({"x": x, name: x}, len(x))(expression)
