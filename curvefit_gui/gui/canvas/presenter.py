"""Puts the document on the plot."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from curvefit_gui.fitting.trace import Trace, held_inputs
from curvefit_gui.gui.canvas import captions, rulers
from curvefit_gui.gui.canvas.cloud import Scene
from curvefit_gui.gui.canvas.feed import Feed
from curvefit_gui.gui.canvas.figures import Band, Figure, Humps, Level, Lines, Outside, term_ink
from curvefit_gui.gui.canvas.grips import Grip, Grips, place_grips
from curvefit_gui.gui.canvas.handles import Handle, term_handles
from curvefit_gui.gui.canvas.pane import Pane
from curvefit_gui.gui.canvas.plot import Plot, Ruler
from curvefit_gui.gui.canvas.scale import Scale, joined
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import theme

PATIENCE_MS = 400
"""A curve whose successor takes longer than this is greyed."""
MOST_FILLED_PARTS = 24
SOLID, DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine


class Presenter(QObject):
    remarked = Signal(str, str)
    """Why the curve should not be trusted, and the tone in which to say so. Empty if it can be."""

    def __init__(self, document: Document, plot: Plot) -> None:
        super().__init__(plot)
        self.document, self.plot, self.feed = document, plot, Feed(document, self)
        self.scene: Scene | None = None
        self.trace: Trace | None = None
        self.handles: list[Handle] = []
        self.grips: list[Grip] = []
        self.selected: Handle | None = None
        self.hovered: Handle | None = None
        self._holding = False
        self.trusted = True
        self._rulers: tuple[Ruler, dict[Pane, Ruler]] = (Ruler(), {})
        self._remark = ("", "")
        self._overdue = False
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._lose_patience)
        for signal in (
            document.edited,
            document.table_changed,
            document.fit_changed,
            document.view_changed,
            document.overlays_changed,
            self.feed.changed,
            plot.resized,
        ):
            signal.connect(self.refresh)
        document.opened.connect(self._start_afresh)
        theme.changed.connect(self._recolour)
        self.refresh()

    def _start_afresh(self) -> None:
        self.feed.clear()
        self.selected, self.hovered, self._holding = None, None, False
        self.refresh()

    def _recolour(self) -> None:
        for pane in self.plot.panes:
            pane.repaint_backdrop()
        self.refresh()

    def _lose_patience(self) -> None:
        self._overdue = True
        self.refresh()

    def hold_axes(self, hold: bool) -> None:
        """While a handle is dragged, the axes must not move under the mouse."""
        self._holding = hold

    def highlight(self, selected: Handle | None, hovered: Handle | None) -> None:
        if (selected, hovered) != (self.selected, self.hovered):
            self.selected, self.hovered = selected, hovered
            self._show_grips()

    def refresh(self) -> None:
        plot, view = self.plot, self.document.view
        scene = self.scene = self.feed.update_scene()
        self._judge()
        if scene is None:
            self.trace, self.handles, self.grips, self._holding = None, [], [], False
            plot.arrange(Ruler(), {}, legend=False)
            plot.legend.show_entries([], plot.legend_row, plot.font())
            for pane in plot.panes:
                pane.set_marks(())
                pane.set_figures(())
            return
        self.handles = self._find_handles(scene)
        x, covered = rulers.x_ruler(scene, view, self.handles)
        along_input = scene.subject.layout == "curve"
        stretch = Scale(*covered, x.log, 0, max(plot.width() - 80, 100))
        self.trace = self.feed.update_curves(stretch) if along_input else None
        self._arrange(scene, x)
        entries = captions.legend_entries(scene, self.feed.curves.value, self._colour, self.trusted)
        plot.legend.show_entries(entries if view.legend else [], plot.legend_row, plot.font())
        fitted = scene.fitted_extent
        shade = fitted if self.trace and joined(fitted, covered) != fitted else None
        self._show_main(scene, [Outside(shade, "Extrapolation", plot.legend_inset)] if shade else [])
        self._show_parts(scene, [Outside(shade)] if shade else [])
        self._show_residuals(scene, [Outside(shade)] if shade else [])
        self._show_grips()

    def _arrange(self, scene: Scene, x: Ruler) -> None:
        plot, document, view = self.plot, self.document, self.document.view
        wanted = {plot.main: rulers.y_ruler(scene, view, self.handles, self.feed.curves.value)}
        for pane, shown in ((plot.contributions, view.contributions), (plot.bases, view.bases)):
            if shown and scene.subject.layout == "curve":
                wanted[pane] = rulers.parts_ruler(scene, self.trace, document.model, scaled=pane is plot.contributions)
        if view.residuals:
            rise = self.feed.residual_rise(scene.subject.fit, self.trace)
            wanted[plot.residuals] = rulers.residual_ruler(scene, rise, document.options.tolerance)
        if self._holding:
            x, held = self._rulers
            wanted = {
                pane: held[pane] if pane is plot.main else rulers.grown(held.get(pane, ruler), ruler)
                for pane, ruler in wanted.items()
            }
        self._rulers = x, wanted
        plot.arrange(x, wanted, view.legend, steady=self._holding)

    def _judge(self) -> None:
        document, fit = self.document, self.feed.fit if self.document.is_open else None
        waiting = document.stale and document.error is None and not document.dragging and not self.feed.is_live
        if not waiting:
            self._overdue = False
            self._patience.stop()
        elif not (self._overdue or self._patience.isActive()):
            self._patience.start()
        remark = ("", "")
        if failure := self.feed.scene.error or self.feed.curves.error:
            remark = (str(failure), "error")
        elif document.error is not None:
            remark = ("Out of date: this is the last fit that worked." if fit else "There is no fit.", "error")
        elif fit is not None and not fit.is_sound and not document.stale:
            cause = "the data cannot separate its parameters" if fit.converged else "the search did not converge"
            remark = (f"Do not rely on this fit: {cause}.", "warning")
        self.trusted = not (remark[0] or self._overdue)
        if remark != self._remark:
            self._remark = remark
            self.remarked.emit(*remark)

    @property
    def _colour(self) -> str:
        return theme.colours.curve if self.trusted else theme.colours.muted

    def _find_handles(self, scene: Scene) -> list[Handle]:
        document, name = self.document, scene.subject.x
        if scene.subject.layout != "curve":
            return []
        found = term_handles(document.placed_model, name)
        if (span := document.preparation.fit_range) is not None and span.column == name:
            found += [Handle("edge", index, x=x) for index, x in enumerate((span.low, span.high))]
        if document.options.through:
            inputs = document.model.bind(scene.subject.table.names).inputs
            held = held_inputs(scene.subject.fit) if scene.subject.fit and len(inputs) > 1 else {}
            for index, point in enumerate(document.options.through):
                at = dict(zip(inputs, point[:-1], strict=False))
                # With several inputs, only a pin in the slice on show lies on the curve.
                if name in at and all(other == name or held.get(other) == value for other, value in at.items()):
                    found.append(Handle("pin", index, x=at[name], y=point[-1]))
        return found

    def _show_main(self, scene: Scene, figures: list[Figure]) -> None:
        pane, feed, colours, shown = self.plot.main, self.feed, theme.colours, self.trace
        pane.set_marks(feed.update_marks(feed.data, scene.data, None, pane.frame, self.plot.devicePixelRatioF())[0])
        style = SOLID if self.trusted else DASHED
        if scene.subject.layout == "predicted":
            ends = np.array(pane.frame.x.span)
            figures.append(Lines(ends, ends, self._colour, 1.5, style=style))
        if shown is not None and shown.band is not None:
            figures.append(Band(shown.x, *shown.band, self._colour, 0.2 if shown.ensemble is None else 0.13))
        if shown is not None and shown.ensemble is not None:
            figures.append(Lines(shown.x, shown.ensemble, self._colour, 0, 0.22))
        if scene.subject.layout == "curve" and (curves := feed.curves.value) is not None:
            few = len(curves.overlays) <= captions.MOST_NAMED_OVERLAYS
            for position, overlay in enumerate(curves.overlays):
                colour = captions.overlay_colour(position, curves.overlays)
                figures.append(Lines(curves.x, overlay.y, colour, 1.5 if few else 0, 1 if few else 0.5))
            if curves.reference is not None:
                figures.append(Lines(curves.x, curves.reference, colours.text, 1.4, style=DASHED))
        if shown is not None:
            figures.append(Lines(shown.x, shown.curve, self._colour, 2.2, style=style))
        pane.set_figures(figures)

    @np.errstate(all="ignore")
    def _show_parts(self, scene: Scene, shading: list[Figure]) -> None:
        plot, shown, model = self.plot, self.trace, self.document.model
        for pane in (plot.contributions, plot.bases):
            figures, scaled = [*shading, Level(0, theme.colours.border)], pane is plot.contributions
            parts = shown.contributions if shown is not None and pane.isVisible() else ()
            by_term = defaultdict(list)
            for part in parts:
                by_term[part.term_index].append(part.values if scaled else part.basis)
            for term, lines in by_term.items():
                assert shown is not None
                colour = term_ink(term) if self.trusted else theme.colours.muted
                baseline = rulers.is_baseline(model, term)
                faint = baseline and not all(rulers.is_baseline(model, other) for other in by_term)
                filled = len(parts) <= MOST_FILLED_PARTS and not baseline
                figures.append(Humps(shown.x, np.array(lines), colour, filled, 0.35 if faint else 1.0))
            pane.caption = captions.parts_caption(model, parts, scaled, pane.frame.y.span)
            pane.set_figures(figures)

    def _show_residuals(self, scene: Scene, figures: list[Figure]) -> None:
        pane, feed, fit = self.plot.residuals, self.feed, scene.subject.fit
        if not pane.isVisible():
            return
        marks, of = feed.update_marks(feed.residuals, scene.residuals, fit, pane.frame, self.plot.devicePixelRatioF())
        pane.set_marks(marks, feed.residual_rise(of, self.trace))
        pane.caption = captions.with_unit("Residuals", scene.subject.table.column(scene.subject.y))
        settled = fit is self.document.current_fit and self.trusted
        pane.verdict = captions.tolerance_verdict(fit, settled) if fit else ("", "")
        figures.append(Level(0, self._colour))
        if fit is not None and (tolerance := fit.options.tolerance) is not None:
            figures += [Level(side * tolerance, pane.verdict[1], DASHED) for side in (-1, 1)]
        pane.set_figures(figures)

    def _show_grips(self) -> None:
        if self.selected not in self.handles:
            self.selected = None
        self.grips = place_grips(self.handles, self.selected, self.plot.main.frame, self.plot.legend_inset)
        grips = Grips(self.grips, self.selected, self.hovered)
        for pane in self.plot.panes:
            pane.grips = grips if pane is self.plot.main else replace(grips, markers=False)
            pane.update()
