"""Proposing centres and widths: peaks are picked from the residuals, split, and swapped for better ones."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from curvefit_gui.arrays import Floats, Mask
from curvefit_gui.fitting.search.proposals.background import SIGNIFICANT, Background, orthonormal
from curvefit_gui.fitting.search.proposals.swarm import Family, fly
from curvefit_gui.model import Rbf

SEARCH_ROWS = 2048


class Peaks(Family):
    """Some of a term's peaks, named by their slots in it. θ is their centres and then their widths."""

    def __init__(self, term: Rbf, background: Background, slots: Sequence[int]) -> None:
        self.x, self.gaussian = background.rows.points(term.argument), term.shape == "gaussian"
        low, high = background.spacings(term.argument).peak_bounds(term.size)
        given, chosen = np.r_[term.centers, term.widths], np.r_[slots, np.add(slots, term.size)].astype(int)
        self.low, self.high = (np.where(term.free_mask, bound, given)[chosen] for bound in (low, high))
        self.count = len(slots)

    def _shapes(self, values: Floats) -> tuple[Floats, Floats]:
        distances = (self.x - values[:, : self.count, None]) / values[:, self.count :, None]
        squares = distances * distances
        return distances, np.exp(np.maximum(-0.5 * squares, -200.0)) if self.gaussian else 1 / (1 + squares)

    def columns(self, values: Floats) -> Floats:
        return self._shapes(values)[1]

    def tangents(self, values: Floats, coefficients: Floats) -> Floats:
        distances, peaks = self._shapes(values)
        by_centre = distances * (peaks if self.gaussian else 2 * peaks**2)
        by_centre *= (coefficients / values[:, self.count :])[..., None]
        return np.concatenate([by_centre, by_centre * distances], axis=1)

    def reach(self, values: Floats) -> Floats:
        widths = values[:, self.count :]
        return np.hstack([widths, 0.6 * widths])


class Layout(NamedTuple):
    slots: tuple[int, ...]
    places: Floats
    """(2, peaks): centres and widths."""
    heights: Floats
    cost: float
    residuals: Floats

    @property
    def rank(self) -> tuple[int, float]:
        """Lower is better. Peaks that cancel can fit a little better than the real ones, and mean nothing."""
        return len(cancelling(self.places, self.heights)), self.cost


def cancelling(places: Floats, heights: Floats, overlap: float = 0.95) -> list[tuple[int, int]]:
    """Pairs of peaks with nearly the same centre and width, and opposite heights."""
    centres, widths = places
    squares = widths[:, None] ** 2 + widths**2
    overlaps = np.sqrt(2 * widths[:, None] * widths / squares) * np.exp(
        -((centres[:, None] - centres) ** 2) / squares / 2
    )
    opposed = np.sign(heights[:, None]) * np.sign(heights) < 0
    return [(first, second) for first, second in np.argwhere(np.triu(opposed & (overlaps > overlap))).tolist()]


class Picker:
    def __init__(self, term: Rbf, background: Background) -> None:
        self.term, self.background = term, background.thinned(SEARCH_ROWS)
        self.x = self.background.rows.points(term.argument)
        self.order, self.spacing = np.argsort(self.x, kind="stable"), background.spacings(term.argument)
        self.every = tuple(range(term.size))
        self.places = np.array([term.centers, term.widths])
        self.effort = 3 if term.size <= 8 else 1

    def family(self, slots: Sequence[int]) -> Peaks:
        return Peaks(self.term, self.background, slots)

    def flown(self, slots: Sequence[int], starts: Sequence[Floats], steps: int = 20) -> Layout:
        """The best place at which one of the starts ends."""
        if not slots:
            target = self.background.target
            return Layout((), np.empty((2, 0)), np.empty(0), float(target @ target), target)
        swarm = fly(self.family(slots), self.background, np.reshape(starts, (len(starts), -1)), steps)
        layouts = [
            Layout(tuple(slots), values.reshape(2, -1), heights, float(cost), residuals)
            for values, cost, heights, residuals, _ in zip(*swarm, strict=True)
        ]
        return min(layouts, key=lambda layout: layout.rank)

    def subset(self, layout: Layout, kept: Mask) -> Layout:
        return self.flown(np.array(layout.slots)[kept].tolist(), [layout.places[:, kept]], 0)

    def columns(self, layout: Layout, tangents: bool) -> Floats:
        family, values = self.family(layout.slots), layout.places.reshape(1, -1)
        columns = family.columns(values)[0]
        return np.vstack([columns, family.tangents(values, layout.heights[None])[0]]) if tangents else columns

    def bumps(self, layout: Layout) -> tuple[Floats, Floats]:
        """Distinct places where a new peak would help most, as (2, count), and the gain at each.

        Running sums find the highest and lowest stretch of the residuals at every width in one pass each.
        """
        rows, x, size = self.background.rows, self.x[self.order], len(self.x)
        sums = np.r_[0, np.cumsum(rows.weigh(layout.residuals)[self.order])]
        totals = np.r_[0, np.cumsum(np.ones(size) if rows.weights is None else rows.weights[self.order])]
        found = []
        for length in [min(2**power, size) for power in range(1, max(size.bit_length() - 1, 2))]:
            means = (sums[length:] - sums[:-length]) / np.sqrt(totals[length:] - totals[:-length] + 1e-300)
            for sign in (1, 1, -1):
                first = int(np.argmax(sign * means))
                means[max(first - length, 0) : first + length] = 0
                left, right = x[first], x[first + length - 1]
                found.append(((left + right) / 2, max((right - left) / 2.5, self.spacing.step)))
        places = np.array(found)
        columns = self.background.project(self.family([0]).columns(places)[:, 0])
        taken = orthonormal(self.background.project(self.columns(layout, False))) if layout.slots else columns[:0]
        lengths = np.einsum("ij,ij->i", columns, columns)
        columns = columns - (columns @ taken.T) @ taken
        gains = (columns @ layout.residuals) ** 2 / (np.einsum("ij,ij->i", columns, columns) + 1e-9 * lengths + 1e-300)
        chosen: list[int] = []
        for index in np.argsort(-gains, kind="stable").tolist():
            if all(abs(places[index, 0] - places[other, 0]) > places[[index, other], 1].min() for other in chosen):
                chosen.append(index)
        return places[chosen[: self.effort]].T, gains[chosen[: self.effort]]

    def grown(self, layout: Layout, slot: int) -> Layout:
        """With one more peak: at a bump in the residuals, or as half of a peak that fits badly."""
        starts = [np.column_stack([layout.places, place]) for place in self.bumps(layout)[0].T]
        if layout.slots:
            misfit = self.columns(layout, False) ** 0.25 @ layout.residuals**2
            for index in np.argsort(-misfit, kind="stable")[: self.effort]:
                centre, width = layout.places[:, index]
                halves = np.column_stack([layout.places, [centre + 0.6 * width, 0.7 * width]])
                halves[:, index] = centre - 0.6 * width, 0.7 * width
                starts.append(halves)
        return self.flown([*layout.slots, slot], starts, 8 + 5 * self.effort)

    def completed(self, layout: Layout, kept: Collection[int]) -> Layout:
        """With every slot filled, and then with peaks outside `kept` swapped for as long as that helps."""
        for slot in self.every:
            if slot not in layout.slots:
                layout = self.grown(layout, slot)
        tried: set[frozenset[int]] = set()
        for _ in range(min(3 * len(self.every), 12)):
            variance = self.background.variance(layout.cost)
            if len(self.every) == 1 or self.bumps(layout)[1][0] < SIGNIFICANT / 3 * variance:
                break
            removed = next((each for each in self._removals(layout) if each not in tried and not each & {*kept}), None)
            if removed is None:
                break
            others = self.subset(layout, ~np.isin(layout.slots, list(removed)))
            swapped = self.flown(others.slots, [others.places], 5)
            for slot in sorted(removed):
                swapped = self.grown(swapped, slot)
            better = min(layout, swapped, key=lambda each: each.rank)
            tried = set() if better.cost < layout.cost - variance else tried | {removed}
            layout = better
        return layout

    def _removals(self, layout: Layout) -> list[frozenset[int]]:
        """Slots to empty and fill again: pairs that work against each other, then single peaks, smallest first."""
        smallest = np.argsort(layout.heights**2 * layout.places[1], kind="stable")
        choices = [*cancelling(layout.places, layout.heights, 0.6), *([at] for at in smallest)]
        return [frozenset(layout.slots[at] for at in choice) for choice in choices]

    def afresh(self, layout: Layout, kept: Mask) -> Layout:
        kept = kept | np.isin(layout.slots, self.term.locked)
        base = self.subset(layout, kept)
        return self.completed(self.flown(base.slots, [base.places]), base.slots)

    def near(self, layout: Layout, centres: Sequence[float]) -> Mask:
        """Which peaks are still where `centres` put them, and have neither shrunk to a row nor become a baseline."""
        found, widths = layout.places
        sized = (widths > 0.6 * self.spacing.step) & (widths < self.spacing.span / 3)
        return sized & (np.abs(found - np.array(centres)) <= 2.5 * widths)

    def as_term(self, layout: Layout, centres: Sequence[float]) -> Rbf:
        """Peaks without a lock keep the left-to-right order of `centres`."""
        places = layout.places[:, np.argsort(layout.slots)]
        loose = np.setdiff1d(self.every, [*self.term.locked, *self.term.locked_widths]).astype(int)
        ranked = loose[np.argsort(np.array(centres)[loose], kind="stable")]
        places[:, ranked] = places[:, loose[np.argsort(places[0, loose], kind="stable")]]
        return replace(self.term, centers=tuple(places[0].tolist()), widths=tuple(places[1].tolist()))


def start(asked: Rbf, term: Rbf, background: Background) -> Rbf:
    picker = Picker(term, background)
    if asked.count is not None:
        return picker.as_term(picker.completed(picker.flown([], []), ()), term.centers)
    # A click says where a peak is, but not how wide; and a start that is too wide slides off to a larger neighbour.
    seen = np.array([_width_at(picker, centre) for centre in term.centers])
    widths = [picker.places[1], picker.places[1] / 3, np.where(seen == 0, picker.spacing.span / 40, np.abs(seen))]
    widths.append(np.full(term.size, picker.spacing.span / 20))
    layouts = [picker.flown(picker.every, [np.array([term.centers, each])]) for each in widths]

    def faithfulness(layout: Layout) -> int:
        ratios = np.sign(layout.heights) * seen / layout.places[1]
        return int(np.sum(picker.near(layout, term.centers) & (ratios > 1 / 3) & (ratios < 3)))

    return picker.as_term(min(layouts, key=lambda layout: (-faithfulness(layout), layout.rank)), term.centers)


def _width_at(picker: Picker, centre: float) -> float:
    """The width of the narrowest clear bump at a place: negative for a dip, and 0 if there is none.

    A Mexican hat ignores the baseline, and answers most strongly to a Gaussian when it is √5 times as wide.
    """
    rows, target = picker.background.rows, picker.background.target
    scales = np.geomspace(picker.spacing.span / 2, max(picker.spacing.step, picker.spacing.span / len(rows)), 24)[::-1]
    squares = ((picker.x - centre) / scales[:, None]) ** 2
    bells = rows.weigh(np.exp(np.maximum(-squares / 2, -200.0)))
    hats = (
        bells * ((rows.weigh(bells) * squares).sum(axis=1) / rows.weigh(bells).sum(axis=1))[:, None] - bells * squares
    )
    answers = hats @ target / np.linalg.norm(hats, axis=1)
    strengths, noise = answers**2, np.sum(np.diff(target[picker.order]) ** 2) / (2 * len(rows))
    clear = np.flatnonzero((strengths[:-1] > SIGNIFICANT * noise) & (strengths[:-1] > strengths[1:]))
    return float(np.sign(answers[clear[0]]) * scales[clear[0]] / np.sqrt(5)) if len(clear) else 0.0


def rivals(asked: Rbf, term: Rbf, background: Background) -> list[Rbf]:
    picker, clicks = Picker(term, background), asked.centers or term.centers
    present = picker.flown(picker.every, [picker.places], 0)
    best = picker.afresh(present, np.zeros(term.size, bool))
    margin = picker.background.variance(best.cost)
    if asked.count is None and best.cost < present.cost - margin:
        near, taken = picker.near(present, clicks), picker.columns(best, True)
        curves = picker.columns(present, False) * present.heights[:, None]
        apart = near & [picker.background.stands_apart(curve, taken) for curve in curves]
        if apart.any():
            shared = np.abs(present.places[0, :, None] - best.places[0]) < best.places[1] / 2
            best = picker.afresh(present, apart | (near & shared.any(axis=1)))
    elif asked.count is not None:
        best = min(best, picker.completed(present, term.locked), key=lambda layout: layout.rank)
    better = best.cost < present.cost - margin and best.rank[0] <= present.rank[0]
    return [picker.as_term(best, clicks)] if better else []
