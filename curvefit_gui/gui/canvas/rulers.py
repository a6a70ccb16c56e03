"""How far each axis reaches, until the user zooms or pans."""

from collections.abc import Sequence

import numpy as np

from curvefit_gui.fitting.trace import Trace
from curvefit_gui.gui.canvas import captions
from curvefit_gui.gui.canvas.cloud import Scene
from curvefit_gui.gui.canvas.curves import Curves
from curvefit_gui.gui.canvas.dots import Rise
from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.marks import is_sparse
from curvefit_gui.gui.canvas.plot import Ruler
from curvefit_gui.gui.canvas.scale import Span, extent, is_showable, joined, padded
from curvefit_gui.model import Model, Polynomial
from curvefit_gui.project.view import View

X_MARGIN, Y_MARGIN = 0.025, 0.08
BASELINE_ROOM = 2.5
"""A baseline that would stretch the contributions' axis by more than this runs off it instead."""


def x_ruler(scene: Scene, view: View, handles: Sequence[Handle]) -> tuple[Ruler, Span]:
    """The axis, and the part of it that the curves cover."""
    subject, log = scene.subject, scene.subject.log_x
    covered = joined(scene.x_extent, extent([handle.x for handle in handles if handle.kind == "pin"], log))
    if view.x_range and is_showable(view.x_range, log):
        span = covered = view.x_range
    else:
        span = padded(covered, log, X_MARGIN)
        covered = covered if covered and is_showable(covered, log) else span
    origin = subject.table.column(subject.x).origin if subject.layout == "curve" else None
    return Ruler(span, log, captions.x_title(subject), origin), covered


def y_ruler(scene: Scene, view: View, handles: Sequence[Handle], curves: Curves | None) -> Ruler:
    column, span, log = scene.subject.table.column(scene.subject.y), view.y_range, scene.subject.log_y
    if not (span and is_showable(span, log)):
        pins = extent([handle.y for handle in handles if handle.kind == "pin"], log)
        runs = [extent(each.y, log) for each in (curves.overlays if curves else ()) if each.supplier == "batch"]
        span = padded(joined(scene.y_extent, pins, *runs), log, Y_MARGIN)
    return Ruler(span, log, column.label, column.origin)


def is_baseline(model: Model, term: int | None) -> bool:
    """The constant and plain powers, which are often huge and cancel one another."""
    return term is None or (term < len(model.terms) and isinstance(model.terms[term], Polynomial))


@np.errstate(all="ignore")
def parts_ruler(scene: Scene, trace: Trace | None, model: Model, scaled: bool) -> Ruler:
    """Measured within the data only: beyond it, the functions may grow without bound."""
    if trace is None or not trace.contributions or scene.fitted_extent is None:
        return Ruler()
    inside = (trace.x >= scene.fitted_extent[0]) & (trace.x <= scene.fitted_extent[1])
    parts = trace.contributions
    values = np.array([part.values if scaled else part.basis for part in parts])[:, inside | ~inside.any()]
    span = joined(extent(values), (0.0, 0.0))
    for kept in (
        [part.term_index is not None for part in parts],
        [not is_baseline(model, part.term_index) for part in parts],
    ):
        closer = joined(extent(values[kept]), (0.0, 0.0))
        if span and closer and 0 < BASELINE_ROOM * (closer[1] - closer[0]) < span[1] - span[0]:
            span = closer
    return Ruler(padded(span, False, Y_MARGIN))


@np.errstate(all="ignore")
def residual_ruler(scene: Scene, rise: Rise | None, tolerance: float | None) -> Ruler:
    span = scene.residual_extent
    if rise is not None and is_sparse(scene.residuals):
        counted = [series for series in scene.residuals if series.kind != "excluded"]
        span = joined(*(extent(series.y + np.interp(series.x, *rise)) for series in counted))
    # The tolerance's lines leave room for the words above them.
    reach = max(*map(abs, span or (0.0,)), 1.7 * (tolerance or 0.0)) or 1.0
    return Ruler(padded((-reach, reach), False, Y_MARGIN))


def grown(held: Ruler, needed: Ruler) -> Ruler:
    """During a drag an axis only grows, and then with room to spare, so that it seldom changes."""
    low, high = padded(held.span, False, Y_MARGIN / 2)
    if low <= needed.span[0] and needed.span[1] <= high:
        return held
    return Ruler(padded(joined(held.span, needed.span), False, 2 * Y_MARGIN))
