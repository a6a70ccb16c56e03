"""Running one job over many rows on several cores. numpy releases the interpreter inside each call."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from curvefit_gui import progress
from curvefit_gui.blas import one_blas_thread

T = TypeVar("T")

SPAN_ROWS = 2**17
"""The rows that one thread takes at a time. Fixed, so that sums do not depend on the number of cores."""
THREADS = min(os.cpu_count() or 1, 4)


def map_spans(work: Callable[[slice], T], size: int, activity: str, step: int = SPAN_ROWS) -> Iterator[T]:
    """`work`'s result for each span of rows, in order, with no more spans under way than there are threads."""
    spans = [slice(start, min(start + step, size)) for start in range(0, size, step)]
    if len(spans) < 2:
        progress.report(activity)
        yield from map(work, spans)
        return
    with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
        ahead = [pool.submit(work, span) for span in spans[:THREADS]]
        for done, span in enumerate(spans):
            progress.report(activity, span.start / size)
            if done + THREADS < len(spans):
                ahead.append(pool.submit(work, spans[done + THREADS]))
            yield ahead.pop(0).result()


def copied(values: NDArray[Any]) -> NDArray[Any]:
    """Most of a large copy's time goes to the kernel clearing fresh pages, which the cores can share."""
    copy = np.empty(len(values), values.dtype)
    list(map_spans(lambda span: np.copyto(copy[span], values[span]), len(values), "Copying the data", 4 * SPAN_ROWS))
    return copy
