"""The words on the plot: axis titles, legend entries, and remarks on the state of the fit."""

from collections.abc import Sequence

from curvefit_gui.data.table import Column
from curvefit_gui.data.wording import counted
from curvefit_gui.expression import spell
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.trace import Contribution
from curvefit_gui.gui.canvas.cloud import Scene, Subject
from curvefit_gui.gui.canvas.curves import Curves, Overlay
from curvefit_gui.gui.canvas.figures import term_ink
from curvefit_gui.gui.canvas.legend import Entry
from curvefit_gui.gui.canvas.scale import Span
from curvefit_gui.gui.theme import theme
from curvefit_gui.model import Model
from curvefit_gui.rounding import percent, rounded

MOST_NAMED_OVERLAYS = 7


def x_title(subject: Subject) -> str:
    if subject.layout == "curve":
        return subject.table.column(subject.x).label
    return "Row" if subject.layout == "rows" else f"Predicted {subject.table.column(subject.y).label}"


def with_unit(text: str, column: Column) -> str:
    return f"{text} ({column.unit})" if column.unit else text


def parts_caption(model: Model, parts: Sequence[Contribution], scaled: bool, shown: Span) -> str:
    if not scaled:
        return "Basis functions"
    caption = f"Contributions to {spell(model.response)}" if model.transformed else "Contributions"
    constant = next((part.coefficient for part in parts if part.term_index is None), None)
    hidden = constant is not None and not shown[0] <= constant <= shown[1]
    return f"{caption}, besides the constant {rounded(constant or 0)}" if hidden else caption


def overlay_colour(position: int, overlays: tuple[Overlay, ...]) -> str:
    many = len(overlays) > MOST_NAMED_OVERLAYS and overlays[position].supplier == "batch"
    # The sixth colour of the palette is too like the current curve's.
    return theme.colours.accent if many else term_ink((0, 2, 3, 1, 6, 4, 7)[position % 7])


def legend_entries(scene: Scene, curves: Curves | None, colour: str, trusted: bool) -> list[Entry]:
    subject, colours = scene.subject, theme.colours
    tested, barred = scene.count("test"), any(series.sigma is not None for series in scene.data)
    data = "Partial residuals" if subject.partial else "Training rows" if tested else "Data"
    entries = [Entry(f"{data} ± σ" if barred else data, "fitted")]
    for kind, text in (("test", "Test rows"), ("excluded", "Excluded"), ("down-weighted", "Down-weighted")):
        if count := scene.count(kind):
            entries.append(Entry(f"{text} ({count:,})", kind))
    if subject.layout == "rows" and subject.fit is not None:
        entries.append(Entry("Predicted", "predicted"))
    elif subject.layout == "predicted":
        entries.append(Entry("Measured = predicted", "line" if trusted else "dashes", colour))
    elif curves is not None:
        entries += _curve_entries(curves, subject.partial, colour, trusted)
    if scene.off_log_axes:
        text = f"{counted(scene.off_log_axes, 'point', 'points')} at or below 0 cannot be shown on a log axis"
        entries.append(Entry(text, "none", colours.warning))
    return entries


def _curve_entries(curves: Curves, partial: bool, colour: str, trusted: bool) -> list[Entry]:
    entries, fit, colours = [], curves.order.fit, theme.colours
    if fit is not None and curves.trace is not None:
        name = "Fit, other inputs at their medians" if partial else "Fit"
        entries.append(Entry(name, "line" if trusted else "dashes", colour))
        if curves.trace.ensemble is not None:
            entries.append(Entry("Ensemble", "strands", colour))
        if band := curves.order.request.band:
            text = f"{percent(fit.options.level)} {band} band, {fit.interval_method}"
            entries.append(Entry(text, "area", colour) if curves.trace.band else Entry(text, "none", colours.warning))
    if curves.reference is not None:
        entries.append(Entry("Reference", "dashes", colours.text))
    many = len(curves.overlays) > MOST_NAMED_OVERLAYS
    for position, overlay in enumerate(curves.overlays):
        if not (many and overlay.supplier == "batch"):
            entries.append(Entry(overlay.name, "line", overlay_colour(position, curves.overlays)))
    if runs := many * sum(overlay.supplier == "batch" for overlay in curves.overlays):
        entries.append(Entry(counted(runs, "batch run", "batch runs"), "line", colours.accent))
    return entries


def tolerance_verdict(fit: Fit, settled: bool) -> tuple[str, str]:
    """A text and its colour. There is no pass or fail until the exact fit is in."""
    tolerance, unit = fit.options.tolerance, fit.table.column(fit.model.target).unit
    if tolerance is None:
        return "", ""
    limit = f"±{rounded(tolerance)}{f' {unit}' if unit else ''}"
    if not settled:
        return f"Tolerance {limit}", theme.colours.muted
    if outside := int(fit.statistics["outside_tolerance"]):
        return f"Fail: {counted(outside, 'row is', 'rows are')} outside {limit}", theme.colours.error
    return f"Pass: all fitted rows are within {limit}", theme.colours.good
