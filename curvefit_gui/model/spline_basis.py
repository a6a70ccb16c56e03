"""A spline's B-splines, and their spelling as truncated powers."""

from collections.abc import Iterator
from math import log10
from typing import TYPE_CHECKING

import numpy as np

from curvefit_gui.arrays import Floats, Indices
from curvefit_gui.errors import Error
from curvefit_gui.expression import Call, Expression, Number, spell
from curvefit_gui.model.bsplines import local_polynomials, shifted, spread
from curvefit_gui.model.pieces import Pieces, piecewise_powers, power_of_two_near, round_middle
from curvefit_gui.model.points import Points, locate
from curvefit_gui.model.term import Basis, Spelling

if TYPE_CHECKING:
    from curvefit_gui.model.spline import Spline


class SplineBasis(Basis):
    """Piece i starts at `origins[i]`; there `table[i]` gives the degree + 1 B-splines from number `first[i]` on.

    Natural ends add a straight piece on each side. Otherwise the outer pieces carry on, as truncated powers do.
    """

    term: "Spline"

    def __init__(self, term: "Spline", extent: tuple[float, float], constant: bool) -> None:
        self.term, self.degree, self.constant = term, term.degree, constant
        low, high = extent
        self.extent = low, high = (low, high) if high > low else (low, low + max(abs(low), 1.0))
        if abs(log10(high - low)) * self.degree > 280:
            raise Error(f"The range of {spell(term.argument)} is too extreme for a spline's powers. Use other units.")
        # Only near zero can floats be closer together than this, and there they would overflow the B-splines.
        apart, inner = 1e-30 * (high - low), [low]
        for knot in sorted(term.knots):
            if inner[-1] + apart < knot < high - apart:
                inner.append(knot)
        del inner[0]
        if idle := len(term.knots) - len(inner):
            self.notices = (
                f"{idle} of the knots on {spell(term.argument)} {'has' if idle == 1 else 'have'} no effect, "
                "being repeated or not inside the data's range.",
            )
        self.edges = np.array([low, *inner, high])
        self.width = len(inner) + self.degree + 1
        self.scale = power_of_two_near(high - low)
        self.table = self._inner_table = local_polynomials(self.edges, self.degree, self.scale)
        self.breaks, self.origins, self.first = self.edges[1:-1], self.edges[:-1], np.arange(len(inner) + 1)
        ends = np.stack([self.table[0], shifted(self.table[-1], (high - self.edges[-2]) / self.scale)])
        conditions = []
        if term.natural and self.degree > 1:
            if self.degree > 2:
                conditions += list(spread(ends[:, :, 2], self.first[[0, -1]], self.width))
            ends[:, :, 2:] = 0
            self.table = np.concatenate([ends[:1], self.table, ends[1:]])
            self.breaks, self.origins, self.first = self.edges, np.r_[low, self.edges], np.r_[0, self.first, len(inner)]
        # B-splines sum to one, so one direction is given up: to the model's constant, or to there being none.
        conditions.append(np.ones(self.width) if constant else self._first_piece_about(0.0)[0])
        self.reduction = np.linalg.qr(np.transpose(conditions), mode="complete")[0][:, len(conditions) :]

    def piece_of(self, x: Floats) -> Indices:
        return locate(self.breaks, x)

    def fill_piece(self, x: Floats, piece: int, out: Floats) -> None:
        """Write the B-splines that are not zero on one piece, at values of x inside it."""
        powers = np.empty_like(out)
        powers[0] = 1
        np.subtract(x, self.origins[piece], out=powers[1])
        powers[1] *= 1 / self.scale
        for order in range(2, self.degree + 1):
            np.multiply(powers[order - 1], powers[1], out=powers[order])
        np.matmul(self.table[piece], powers, out=out)

    def fill(self, at: Points, out: Floats) -> None:
        x = at(self.term.argument)
        piece = self.piece_of(x).astype(np.intp, copy=False)
        offset = (x - self.origins[piece]) / self.scale
        by_power = self.table.T.take(piece, axis=2)
        local = by_power[-1]
        for coefficients in by_power[-2::-1]:
            local *= offset
            local += coefficients
        out[:] = 0
        # Flat positions scatter several times as fast as pairs of indices.
        flat, places = out.reshape(-1, copy=False), (self.first * at.size)[piece] + np.arange(at.size)
        for order, values in enumerate(local):
            flat[order * at.size :][places] = values

    def part(self, coefficients: Floats) -> Pieces:
        nearby = coefficients[self.first[:, None] + np.arange(self.degree + 1)]
        local = np.einsum("ij,ijk->ik", nearby, self.table)
        return Pieces(self.term.argument, self.breaks, self.origins, self.scale, local)

    def values(self, at: Points, coefficients: Floats) -> Floats:
        return self.part(coefficients)(at(self.term.argument))

    def tangents(self, at: Points, coefficients: Floats) -> Floats:
        """A hinge c·max(x − k, 0)^d changes with k as −c·d·max(x − k, 0)^(d − 1)."""
        x, degree, (low, high) = at(self.term.argument), self.degree, self.extent
        jumps = dict(zip(self.breaks.tolist(), np.diff(self.part(coefficients).coefficients[:, -1]), strict=True))
        tangents = np.zeros((len(self.term.free_indices), at.size))
        for row, index in zip(tangents, self.term.free_indices, strict=True):
            knot = self.term.knots[index]
            if low < knot < high:
                row[:] = self._hinge(x, knot, degree - 1)
                if self.term.natural and degree > 2:
                    # Keep the far end straight, by way of the hinge at the near end.
                    bend = (degree - 2) / degree * ((high - knot) / self.scale) ** (degree - 3)
                    row -= bend / ((high - low) / self.scale) ** (degree - 2) * self._hinge(x, low, degree)
                row *= -degree * jumps[knot] / self.scale
        return tangents

    def _hinge(self, x: Floats, knot: float, power: int) -> Floats:
        if power == 0:
            return (x > knot) * 1.0
        high = self.extent[1] if self.term.natural else np.inf
        inside = np.maximum(np.minimum(x, high) - knot, 0) / self.scale
        return inside ** (power - 1) * (inside + power * np.maximum(x - high, 0) / self.scale)

    def roughness(self) -> Floats:
        """∫f″(u)² du, with u running from 0 to 1 over the data. For degree 1, changes of slope stand in for f″."""
        span = (self.extent[1] - self.extent[0]) / self.scale
        lengths = np.diff(self.edges) / self.scale
        intervals = np.arange(len(lengths))
        if self.degree == 1:
            kinks = np.diff(spread(self.table[:, :, 1], intervals, self.width), axis=0)
            return kinks * span**1.5 / np.sqrt((lengths[1:] + lengths[:-1]) / 2)[:, None]
        nodes, weights = np.polynomial.legendre.leggauss(self.degree - 1)
        orders = np.arange(2, self.degree + 1)
        powers = orders * (orders - 1) * (lengths[:, None, None] * (nodes[:, None] + 1) / 2) ** (orders - 2)
        local = np.einsum("ijk,ink->inj", self._inner_table[:, :, 2:], powers)
        local *= np.sqrt(lengths[:, None] * weights / 2)[:, :, None] * span**1.5
        return spread(local.reshape(-1, self.degree + 1), np.repeat(intervals, len(nodes)), self.width)

    def _power_rows(self, power: int) -> Floats:
        """(pieces, width): each piece's coefficient of (x − its origin)^power."""
        return spread(self.table[:, :, power], self.first, self.width) / self.scale**power

    def _first_piece_about(self, origin: float) -> Floats:
        """(degree + 1, width): the first piece's coefficients of (x − origin)^k."""
        local = shifted(self.table[0], (origin - self.origins[0]) / self.scale).T
        orders = np.arange(self.degree + 1)
        return spread(local / self.scale ** orders[:, None], np.zeros_like(orders), self.width)

    def _truncated_powers(self, origin: float) -> tuple[list[Expression], Floats]:
        argument, straight = self.term.argument, self.term.natural and self.degree > 1
        lead = 1 if straight else self.degree
        expressions = [(argument - origin) ** power for power in range(1, lead + 1)]
        rows = list(self._first_piece_about(origin)[: lead + 1])
        if origin == 0 and not self.constant:
            rows[0] = np.zeros(self.width)
        for piece, knot in enumerate(self.breaks.tolist()):
            at_end = knot in self.extent
            before = (
                shifted(self.table[piece], (knot - self.origins[piece]) / self.scale) if at_end else self.table[piece]
            )
            for power in range(min(3, self.degree) if at_end else self.degree, self.degree + 1):
                sides = np.stack([before[:, power], self.table[piece + 1, :, power]])
                left, right = spread(sides, self.first[piece : piece + 2], self.width)
                expressions.append(Call("max", (argument - knot, Number(0.0))) ** power)
                rows.append((right - left) / self.scale**power)
        return expressions, np.array(rows)

    def spellings(self) -> Iterator[Spelling]:
        yield Spelling(*self._truncated_powers(0.0))
        origin = round_middle(self.extent[0], self.edges[1].item())
        yield Spelling(*self._truncated_powers(origin), f"powers of {spell(self.term.argument - origin)}")
        rows = np.stack([self._power_rows(power) for power in range(self.degree + 1)], axis=1).reshape(-1, self.width)
        expressions = piecewise_powers(self.term.argument, self.breaks, self.origins, self.degree)
        yield Spelling(expressions, np.vstack([np.zeros(self.width), rows]), "piecewise powers")
