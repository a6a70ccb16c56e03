"""Pieces of a long file, worked on side by side. polars and numpy release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from curvefit_gui.progress import report

Piece = TypeVar("Piece")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)


def in_order(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], activity: str, threaded: bool = True
) -> Iterator[Result]:
    """The result for each piece. Progress is reported, and so can be cancelled, on the calling thread."""
    if len(pieces) < 2 or not threaded:
        yield from map(work, pieces)
        return
    pool = ThreadPoolExecutor(THREADS, "reading")
    try:
        for done, result in enumerate(pool.map(work, pieces)):
            report(activity, done / len(pieces))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
