"""Reducing all the rows to one small triangle that poses the same least-squares problem."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.solving.design import Chunk, Design
from curvefit_gui.fitting.solving.matrices import gram_root, r_factor, upper_triangle

# A Gram matrix squares the condition number; this one costs at most five of sixteen digits.
GRAM_CONDITION = 300.0


def triangle(design: Design, weights: Floats | None) -> Floats:
    """Upper-triangular R, (width + 1)², with RᵀR = AᵀA for A = √weights·[columns, target].

    Summing AᵀA over chunks is several times as fast as QR, and as accurate while the columns are well conditioned.
    For dense columns that are not, a sample's SVD repairs the weak directions; failing that, QR runs chunk by chunk.
    """
    level = float(np.mean(design.target[design.rows.sample]))
    factor = None if design.is_small else _by_gram(design, weights, level)
    if factor is None:
        factor = _by_qr(design, weights, level)
    # The target was centred to keep its digits. Only the constant's row sees the difference.
    factor[0, -1] += level * factor[0, 0]
    return factor


def allowed_directions(design: Design) -> Floats:
    """(width, k): the constant, and the combinations of columns that each term allows."""
    blocks = [(slice(0, 1), None), *((own, basis.reduction) for basis, own in design.parts())]
    blocks.append((slice(design.linear_width, design.width), None))
    identity = np.eye(design.width)
    return np.hstack(
        [identity[:, own] if reduction is None else identity[:, own] @ reduction for own, reduction in blocks]
    )


def _augmented(design: Design, chunk: Chunk, weights: Floats | None, level: float) -> Floats:
    rows = chunk.padded.copy() if design.is_small else chunk.padded
    np.subtract(design.target[chunk.rows], level, out=rows[-1])
    if weights is not None:
        rows *= np.sqrt(weights[chunk.rows])
    return rows


def _by_qr(design: Design, weights: Floats | None, level: float) -> Floats:
    size = design.width + 1

    def reduce(chunks: Iterator[Chunk]) -> Floats:
        stack: list[Floats] = []
        height = 0
        for chunk in chunks:
            own = r_factor(_augmented(design, chunk, weights, level).T)
            if design.is_small:
                return own
            stack.append(np.zeros((len(own), size)))
            stack[-1][:, np.append(chunk.columns, size - 1)] = own
            if (height := height + len(own)) > 8 * size:
                stack, height = [upper_triangle(np.vstack(stack))], size
        return np.vstack(stack)

    factor: Floats = np.zeros((0, size))
    for part in design.sweep(reduce, "Fitting"):
        factor = part if design.is_small and len(part) == size else upper_triangle(np.vstack([factor, part]))
    return factor


def _by_gram(design: Design, weights: Floats | None, level: float) -> Floats | None:
    size = design.width + 1
    repair = _sample_repair(design, weights, level)

    def add(chunks: Iterator[Chunk]) -> Floats:
        gram = np.zeros((size, size))
        for chunk in chunks:
            rows = _augmented(design, chunk, weights, level)
            if repair is not None:
                rows[repair.replaced] = repair.combinations @ rows
            if design.local:
                own = np.append(chunk.columns, size - 1)
                gram[own[:, None], own] += rows @ rows.T
            else:
                gram += rows @ rows.T
        return gram

    gram = sum(design.sweep(add, "Fitting"), np.zeros((size, size)))
    if repair is None:
        return upper_triangle(gram_root(gram)) if _is_well_conditioned(design, gram) else None
    # The sample is part of the data, so no direction can shrink; one that grew a lot was missed by the sample.
    growth = np.diag(gram) / repair.sizes**2 * len(design.rows.sample) / len(design.rows)
    return upper_triangle(gram_root(gram) @ repair.restoring) if growth.max() < 100 else None


class _Repair(NamedTuple):
    """Swaps a few augmented columns for the combinations in which all of them nearly cancel, scaled up."""

    replaced: list[int]
    combinations: Floats
    restoring: Floats
    """The old columns are the new ones times this."""
    sizes: Floats
    """Of the new columns, over the sample."""


def _sample_repair(design: Design, weights: Floats | None, level: float) -> _Repair | None:
    if design.local:
        return None
    sample = design.rows.sample
    rows = np.vstack([design.sampled, design.target[sample] - level])
    if weights is not None:
        rows *= np.sqrt(weights[sample])
    if _is_well_conditioned(design, rows @ rows.T):
        return None
    sizes = np.linalg.norm(rows, axis=1)
    sizes[sizes < 1e-140] = 1
    _, values, vectors = np.linalg.svd(upper_triangle(rows.T / sizes))
    weak = values < values[0] * 10 / GRAM_CONDITION
    replaced, gains = _pivots(vectors[weak]), 1 / np.maximum(values[weak], 1e-13 * values[0])
    change, scales = np.eye(len(values)), sizes.copy()
    change[replaced], scales[replaced] = vectors[weak], gains
    restoring = np.linalg.inv(change).T * sizes / scales[:, None]
    scales[replaced] = 1
    return _Repair(replaced, gains[:, None] * vectors[weak] / sizes, restoring, scales)


def _pivots(vectors: Floats) -> list[int]:
    """As many columns as there are vectors, on which the vectors are as independent as they can be."""
    remaining, chosen = vectors.copy(), []
    for _ in vectors:
        chosen.append(int(np.argmax(np.einsum("ij,ij->j", remaining, remaining))))
        unit = remaining[:, chosen[-1]] / np.linalg.norm(remaining[:, chosen[-1]])
        remaining -= np.outer(unit, unit @ remaining)
    return chosen


def _is_well_conditioned(design: Design, gram: Floats) -> bool:
    directions = allowed_directions(design)
    reduced = directions.T @ gram[:-1, :-1] @ directions
    sizes = np.sqrt(np.maximum(np.diag(reduced), 0))
    if not sizes.all():
        return False
    values = np.linalg.eigvalsh(reduced / sizes / sizes[:, None])
    return bool(values[0] * GRAM_CONDITION**2 > values[-1])
