"""Running one job over many rows on several cores. numpy and polars release the interpreter inside each call."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import progress
from curvefit_gui.blas import one_blas_thread

Piece = TypeVar("Piece")
T = TypeVar("T")

SPAN_ROWS = 2**17
"""The rows that one thread takes at a time. Fixed, so that sums do not depend on the number of cores."""
THREADS = min(os.cpu_count() or 1, 4)


def in_order(work: Callable[[Piece], T], pieces: Sequence[Piece], activity: str, threaded: bool = True) -> Iterator[T]:
    """`work`'s result for each piece, with no more under way than there are threads.

    Progress is reported, and so can be cancelled, on the calling thread.
    """
    if len(pieces) < 2 or not threaded:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(THREADS) as pool:
        ahead = [pool.submit(work, piece) for piece in pieces[:THREADS]]
        for done in range(len(pieces)):
            progress.report(activity, done / len(pieces))
            if done + THREADS < len(pieces):
                ahead.append(pool.submit(work, pieces[done + THREADS]))
            yield ahead.pop(0).result()


def map_spans(work: Callable[[slice], T], size: int, activity: str, step: int = SPAN_ROWS) -> Iterator[T]:
    """`work`'s result for each span of rows, in order."""
    spans = [slice(start, min(start + step, size)) for start in range(0, size, step)]
    progress.report(activity)
    with one_blas_thread() if len(spans) > 1 else nullcontext():
        yield from in_order(work, spans, activity)


def copied(values: NDArray[Any]) -> NDArray[Any]:
    """Most of a large copy's time goes to the kernel clearing fresh pages, which the cores can share."""
    copy = np.empty(len(values), values.dtype)
    list(map_spans(lambda span: np.copyto(copy[span], values[span]), len(values), "Copying the data", 4 * SPAN_ROWS))
    return copy
