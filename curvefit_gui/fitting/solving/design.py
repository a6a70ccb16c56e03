"""A model's columns at the data's rows, handed out in chunks so that the whole matrix is never built."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from curvefit_gui import progress
from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.lazy import lazy
from curvefit_gui.model import Model
from curvefit_gui.model.points import Points
from curvefit_gui.model.spline_basis import SplineBasis
from curvefit_gui.model.term import Basis
from curvefit_gui.spans import SPAN_ROWS, map_spans

T = TypeVar("T")

WHOLE_ENTRIES = 2**17
"""A matrix with no more entries than this is built once and kept."""
CHUNK_ENTRIES = 2**18
"""Few enough to stay in the cache, and enough that Python's own work for each chunk does not count."""


class Chunk(NamedTuple):
    rows: slice | Indices
    """Ascending."""
    columns: Indices
    """The design's columns that are not zero at these rows."""
    padded: Floats
    """Their values, unweighted, one row for each, and one more row for the caller's use."""

    @property
    def matrix(self) -> Floats:
        return self.padded[:-1]


class Design:
    """Column 0 is the constant, even in a model without one; each term's basis follows.

    A design `about` some coefficients also has a tangent column for each free nonlinear parameter. That makes it the
    linear model that touches the nonlinear one there, so that every kind of interval applies to both.
    """

    def __init__(
        self, model: Model, rows: Rows, bases: Sequence[Basis] | None = None, about: Floats | None = None
    ) -> None:
        self.model, self.rows, self.about = model, rows, about
        self.bases = (
            [term.basis(rows.points, model.constant) for term in model.active] if bases is None else list(bases)
        )
        self.slices = _slices(1, [basis.width for basis in self.bases])
        self.linear_width = 1 + sum(basis.width for basis in self.bases)
        moving = [0 if about is None else self.tangent_count(basis) for basis in self.bases]
        self.tangent_slices = _slices(self.linear_width, moving)
        self.width = self.linear_width + sum(moving)
        self._groupings: dict[int, tuple[Indices | None, list[int]]] = {}
        self.is_small = len(rows) * self.width <= WHOLE_ENTRIES or len(rows) <= 2 * self.width

    def tangent_count(self, basis: Basis) -> int:
        return len(basis.term.free_parameters)

    def parts(self) -> Iterator[tuple[Basis, slice]]:
        return zip(self.bases, self.slices, strict=True)

    def linearised(self, coefficients: Floats) -> "Design":
        return Design(self.model, self.rows, self.bases, coefficients) if self.model.needs_search else self

    def matrix(self, at: Points) -> Floats:
        """(width, at.size)."""
        out = np.empty((self.width, at.size))
        self._fill(at, out, None)
        return out

    def _fill(self, at: Points, out: Floats, skipped: Basis | None) -> None:
        out[0] = 1
        row = 1
        for basis in self.bases:
            if basis is not skipped:
                basis.fill(at, out[row : row + basis.width])
                row += basis.width
        for (basis, own), tangents in zip(self.parts(), self.tangent_slices, strict=True):
            if self.about is not None and (count := tangents.stop - tangents.start):
                out[row : row + count] = basis.tangents(at, self.about[own])
                row += count

    def offset(self, at: Points) -> Floats | None:
        """The sum of the equations, which have no columns."""
        offsets = [offset for basis in self.bases if (offset := basis.offset(at)) is not None]
        return sum(offsets[1:], offsets[0]) if offsets else None

    def values(self, at: Points, coefficients: Floats) -> Floats:
        """The left side that `coefficients` give."""
        total = np.full(at.size, coefficients[0])
        dense_width = max([basis.width for basis in self.bases if not isinstance(basis, SplineBasis)], default=1)
        for rows in row_slices(at.size, dense_width):
            part = at.take(rows)
            for basis, own in self.parts():
                offset = basis.offset(part)
                total[rows] += basis.values(part, coefficients[own]) if offset is None else offset
        return total

    @lazy
    def target(self) -> Floats:
        """What the columns are fitted to: the response less the equations."""
        if all(basis.width for basis in self.bases):
            return self.rows.response
        return self.rows.response - self.values(self.rows.points, np.zeros(self.width))

    @lazy
    def sampled(self) -> Floats:
        """The matrix at `rows.sample`."""
        sample = self.rows.sample
        return self.matrix(self.rows.points if len(sample) == len(self.rows) else self.rows.points.take(sample))

    def residuals(self, coefficients: Floats) -> Floats:
        """Unweighted, on the fitted scale."""
        target, residuals = self.target, np.empty(len(self.rows))
        coefficients = self.padded(coefficients)

        def subtract(chunks: Iterator[Chunk]) -> None:
            for chunk in chunks:
                residuals[chunk.rows] = target[chunk.rows] - coefficients[chunk.columns] @ chunk.matrix

        list(self.sweep(subtract, "Computing residuals"))
        return residuals

    def padded(self, coefficients: Floats) -> Floats:
        """With zeros for the tangent columns."""
        return np.concatenate([coefficients, np.zeros(self.width - len(coefficients))])

    def group_sums(self, labels: Indices, count: int, values: Floats) -> Floats:
        """(width, count): Σ column·value over the rows of each label."""

        def add(chunks: Iterator[Chunk]) -> Floats:
            sums = np.zeros((self.width, count))
            for chunk in chunks:
                group, products = labels[chunk.rows], chunk.matrix * values[chunk.rows]
                if np.any(group[1:] < group[:-1]):
                    order = np.argsort(group, kind="stable")
                    group, products = group[order], products.take(order, axis=1)
                starts = run_starts(group)
                sums[np.ix_(chunk.columns, group[starts])] += np.add.reduceat(products, starts, axis=1)
            return sums

        return sum(self.sweep(add, "Summing blocks of rows"), np.zeros((self.width, count)))

    def leverages(self, whitener: Floats) -> Floats:
        """Each row's pull on its own fitted value: weight·|whitenerᵀ·columns|²."""
        leverages = np.empty(len(self.rows))

        def measure(chunks: Iterator[Chunk]) -> None:
            for chunk in chunks:
                own = whitener[chunk.columns].T
                whitened = (r_factor(own) if len(own) > 2 * own.shape[1] else own) @ chunk.matrix
                leverages[chunk.rows] = np.einsum("ij,ij->j", whitened, whitened)

        list(self.sweep(measure, "Computing leverages"))
        return leverages if self.rows.weights is None else np.multiply(leverages, self.rows.weights, out=leverages)

    def sweep(self, visit: Callable[[Iterator[Chunk]], T], activity: str) -> Iterator[T]:
        """`visit`'s result for each span of rows, in order. Spans run on several threads.

        A chunk's values are valid only until the next chunk. Unless `is_small`, the caller may overwrite them.
        """
        if self.is_small:
            yield visit(iter([self._whole]))
            return
        pieces = len(self.local.origins) if self.local else 0
        dense_width = self.width - (self.local.width if self.local else 0)
        step = max(
            SPAN_ROWS // max(dense_width // 32, 1) ** 2,
            min(12_000 * pieces, 2 * SPAN_ROWS),
            1024 * pieces,
            2 * self.width,
        )
        yield from map_spans(lambda span: visit(self._chunks(span)), len(self.rows), activity, step)

    @lazy
    def _whole(self) -> Chunk:
        padded = np.empty((self.width + 1, len(self.rows)))
        self._fill(self.rows.points, padded, None)
        return Chunk(slice(None), np.arange(self.width), padded)

    @lazy
    def local(self) -> SplineBasis | None:
        """The widest spline. Chunks follow its pieces, so that only a few of its columns are in any one."""
        splines = [basis for basis in self.bases if isinstance(basis, SplineBasis)]
        widest = max(splines, key=lambda basis: basis.width, default=None)
        return widest if widest and len(self.rows) * widest.width > 4096 * len(widest.origins) else None

    def _chunks(self, span: slice) -> Iterator[Chunk]:
        local, everything = self.local, np.arange(self.width)
        own = self.slices[self.bases.index(local)] if local else slice(0, 0)
        dense = np.delete(everything, own)
        height = len(dense) + 1 + (local.degree + 1 if local else 0)
        length = chunk_length(height)
        buffer = np.empty(height * length)
        for piece, rows in self._runs(span, length):
            at = self.rows.points.take(rows)
            padded = buffer[: height * at.size].reshape(height, at.size)
            self._fill(at, padded, local)
            if local is None:
                yield Chunk(rows, everything, padded)
            else:
                local.fill_piece(at(local.term.argument), piece, padded[len(dense) : -1])
                first = own.start + local.first[piece]
                yield Chunk(rows, np.concatenate([dense, everything[first : first + local.degree + 1]]), padded)

    def _runs(self, span: slice, length: int) -> Iterator[tuple[int, slice | Indices]]:
        """The span's rows in runs of at most `length`, each within one piece of the local spline."""
        if span.start not in self._groupings:
            self._groupings[span.start] = self._group_by_piece(span)
        order, bounds = self._groupings[span.start]
        order = None if order is None else order.astype(np.intp)
        for piece, (low, high) in enumerate(pairwise(bounds)):
            for first in range(low, high, length):
                last = min(first + length, high)
                yield piece, slice(span.start + first, span.start + last) if order is None else order[first:last]

    def _group_by_piece(self, span: slice) -> tuple[Indices | None, list[int]]:
        """(The span's rows, piece by piece, or None if they are so already; where each piece starts among them.)"""
        if self.local is None:
            return None, [0, span.stop - span.start]
        count, size = len(self.local.origins), span.stop - span.start
        pieces = self.local.piece_of(self.rows.points.take(span)(self.local.term.argument))
        if np.all(pieces[1:] >= pieces[:-1]):
            return None, [*np.searchsorted(pieces, np.arange(count, dtype=pieces.dtype)).tolist(), size]
        # Sorting each row's piece and number as one integer is vectorised, and three times as fast as argsort.
        bits = size.bit_length()
        keys: Indices = pieces.astype(np.uint32 if count << bits < 2**32 else np.uint64)
        keys <<= bits
        keys |= np.arange(size, dtype=keys.dtype)
        keys.sort()
        bounds = np.searchsorted(keys, np.arange(count + 1, dtype=keys.dtype) << bits).tolist()
        keys &= (1 << bits) - 1
        keys += span.start
        return keys.astype(np.uint32, copy=False), bounds


def _slices(start: int, widths: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(widths, initial=start))]


def chunk_length(height: int) -> int:
    return min(max(CHUNK_ENTRIES // max(height, 1), 512), 32768)


def row_slices(size: int, height: int) -> Iterator[slice]:
    """Slices short enough that `height` values for each row stay in the cache."""
    length = chunk_length(height)
    for start in range(0, size, length):
        if start:
            progress.report("Evaluating the curve", start / size)
        yield slice(start, start + length)


def run_starts(labels: Indices) -> Indices:
    """Where each run of equal labels begins."""
    return np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))
