"""Running tasks side by side, in order, with progress and cancellation."""

import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from curvefit_gui import progress
from curvefit_gui.blas import one_blas_thread
from curvefit_gui.errors import Error

T = TypeVar("T")

MOST_THREADS = 8
"""Each holds a file in memory, and beyond this they mostly wait for the interpreter."""
TRIAL_SECONDS = 1.5
WORTH_SPAWNING_SECONDS = 5.0
"""Processes take about a second to start."""
BUSY_SHARE = 0.7

_stop_in_process: Any = None


def run_on(executor: Executor, tasks: Sequence[Callable[[], T]]) -> list[T]:
    with one_blas_thread():
        futures = [executor.submit(_run_anywhere, task) for task in tasks]
        return _gather(futures, lambda done: None)


def _run_anywhere(task: Callable[[], T]) -> T:
    with one_blas_thread():
        return task()


def run_locally(tasks: Sequence[Callable[[], T]], jobs: int | None = None, may_spawn: bool = False) -> list[T]:
    """On threads: reading and linear fits release the interpreter, and threads cost nothing to start.

    Searches mostly hold it. If threads leave processors idle and much remains, the rest moves to processes; but only
    with `may_spawn`, because a spawned process runs the caller's script again unless that has a __main__ guard.
    """
    size, stop = jobs or min(_processors(), MOST_THREADS), threading.Event()
    with ExitStack() as stack:
        stack.enter_context(one_blas_thread())
        threads = stack.enter_context(ThreadPoolExecutor(size, "batch"))
        stack.callback(stop.set)
        futures = [threads.submit(_stoppable, task, stop) for task in tasks]
        began, used = time.monotonic(), time.process_time()
        undecided = may_spawn and size > 1

        def reconsider(done: int) -> None:
            nonlocal undecided
            elapsed = time.monotonic() - began
            if not undecided or elapsed < TRIAL_SECONDS:
                return
            undecided = False
            idle = time.process_time() - used < BUSY_SHARE * size * elapsed
            if idle and elapsed * (len(tasks) - done) > WORTH_SPAWNING_SECONDS * max(done, 1):
                moved = [at for at, future in enumerate(futures) if future.cancel()]
                processes = _spawn(size, stack)
                for at in moved:
                    futures[at] = processes.submit(_run_in_process, tasks[at])

        return _gather(futures, reconsider)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _gather(futures: list[Future[T]], meanwhile: Callable[[int], None]) -> list[T]:
    results: list[T] = []
    try:
        while (done := len(results)) < len(futures):
            progress.report(f"Fitting {done + 1:,} of {len(futures):,}", done / len(futures))
            meanwhile(done)
            if wait([futures[done]], timeout=0.1).done:
                results.append(futures[done].result())
    except BrokenExecutor as error:
        raise Error(
            "A worker process ended abruptly. It may have run out of memory; "
            'or the script that made the pool lacks `if __name__ == "__main__":`.'
        ) from error
    finally:
        for future in futures:
            future.cancel()
    return results


def _stoppable(task: Callable[[], T], stop: Any) -> T:
    def hear(activity: str, fraction: float | None) -> None:
        if stop.is_set():
            raise progress.Cancelled

    with progress.listening(hear):
        return task()


def _spawn(size: int, stack: ExitStack) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("spawn")
    stop = context.Event()
    # Windows cannot wait for more than 61.
    pool = stack.enter_context(ProcessPoolExecutor(min(size, 61), context, partial(_set_up_process, stop)))
    stack.callback(stop.set)
    return pool


def _set_up_process(stop: Any) -> None:
    """One thread for each process. Ctrl+C is the parent's to handle, and a killed parent takes its workers with it."""
    from multiprocessing import parent_process

    global _stop_in_process
    _stop_in_process = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["POLARS_MAX_THREADS"] = "1"

    def follow_parent() -> None:
        if (parent := parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _run_in_process(task: Callable[[], T]) -> T:
    return _run_anywhere(partial(_stoppable, task, _stop_in_process))
