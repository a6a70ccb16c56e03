"""Running a batch on an executor, with progress and cancellation."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from curvefit_gui import progress
from curvefit_gui.batches.members import fit_member, row_of, split
from curvefit_gui.batches.summary import Batch
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.project.batch_record import BatchRow, Member, Recipe

Task = Callable[[], list[BatchRow]]
MOST_THREADS = 8
"""Each holds a file in memory, and beyond this they mostly wait for the interpreter."""


def run_batch(
    recipe: Recipe,
    sources: Sequence[tuple[str, Path | Table]],
    executor: Executor | None = None,
    jobs: int | None = None,
) -> Batch:
    """Fit each named file or table, or its groups or columns. A bad one becomes a row with its error."""
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise Error("jobs must be a whole number of at least 1.", "jobs")
    tasks: list[Task] = []
    for name, source in sources:
        if isinstance(source, Table):
            tasks += _guarded(Member(name), partial(_table_tasks, recipe, Member(name), source))
        elif len(sources) == 1 and (recipe.by or recipe.columns):
            whole = Member(name, source.absolute())
            tasks += _guarded(whole, partial(_file_tasks, recipe, whole))
        else:
            tasks.append(partial(_fit_file, recipe, Member(name, source.absolute())))
    if executor is not None:
        rows = _gather(executor, tasks)
    else:
        with _local_pool(jobs or min(processors(), MOST_THREADS)) as (pool, stop):
            rows = _gather(pool, [partial(_stoppable, task, stop) for task in tasks])
    return Batch(recipe, _with_like_inputs(rows))


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _local_pool(size: int) -> Iterator[tuple[Executor, Event]]:
    """Threads: reading and solving release the interpreter, and a spawned process would rerun an unguarded script."""
    from threadpoolctl import threadpool_limits

    stop = Event()
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(size, "batch") as pool:
        try:
            yield pool, stop
        finally:
            stop.set()


def _stoppable(task: Task, stop: Event) -> list[BatchRow]:
    def hear(activity: str, fraction: float | None) -> None:
        if stop.is_set():
            raise progress.Cancelled

    with progress.listening(hear):
        return task()


def _gather(executor: Executor, tasks: Sequence[Task]) -> list[BatchRow]:
    futures: list[Future[list[BatchRow]]] = []
    rows: list[BatchRow] = []
    try:
        futures.extend(map(executor.submit, tasks))
        for done, future in enumerate(futures):
            while True:
                progress.report(f"Fitting {done + 1:,} of {len(futures):,}", done / len(futures))
                if wait([future], timeout=0.1).done:
                    break
            rows += future.result()
    except BrokenExecutor as error:
        raise Error(
            "A worker process ended abruptly. It may have run out of memory; "
            'or the script that made the pool lacks `if __name__ == "__main__":`.'
        ) from error
    finally:
        for future in futures:
            future.cancel()
    return rows


def _file_tasks(recipe: Recipe, whole: Member) -> list[Task]:
    assert whole.path is not None
    return _table_tasks(recipe, whole, read_file(whole.path, recipe.reading))


def _table_tasks(recipe: Recipe, whole: Member, table: Table) -> list[Task]:
    parts = list(split(recipe, whole, table))
    sha256 = table.source.sha256 if table.source else None
    return [partial(_fit_part, recipe, member, part, sha256) for member, part in parts]


def _fit_file(recipe: Recipe, whole: Member) -> list[BatchRow]:
    return [row for task in _guarded(whole, partial(_file_tasks, recipe, whole)) for row in task()]


def _fit_part(recipe: Recipe, member: Member, table: Table, sha256: str | None) -> list[BatchRow]:
    try:
        row = row_of(member, fit_member(recipe, member, table))
    except Exception as error:
        row = _failed(member, error)
    return [replace(row, sha256=sha256)]


def _guarded(whole: Member, plan: Callable[[], list[Task]]) -> list[Task]:
    try:
        return plan()
    except Exception as error:
        return [partial(list, [_failed(whole, error)])]


def _failed(member: Member, error: Exception) -> BatchRow:
    """Even a fault of the program's own costs one row, not the batch."""
    if isinstance(error, Error):
        cause = str(error).removeprefix(f"{member.path.name}: " if member.path else "")
    elif isinstance(error, MemoryError):
        cause = "There is not enough memory. Run fewer fits at once."
    else:
        cause = f"An unexpected error stopped this fit ({type(error).__name__}: {error})."
    return BatchRow(**vars(member), error=cause[:1].upper() + cause[1:])


def _with_like_inputs(rows: Sequence[BatchRow]) -> tuple[BatchRow, ...]:
    """An equation takes a column that a file lacks for a parameter, and so fits another model than the rest."""

    def inputs(row: BatchRow) -> tuple[str, ...]:
        return tuple(each.name for each in row.inputs)

    counts = Counter(inputs(row) for row in rows if row.output)
    usual = max(counts, key=lambda names: (counts[names], len(names)), default=())

    def checked(row: BatchRow) -> BatchRow:
        if not row.output or inputs(row) == usual:
            return row
        odd = ", ".join(sorted(set(usual) ^ set(inputs(row))))
        cause = f"Its columns differ from the other files' ({odd}), so the equation would mean something else here."
        return BatchRow(row.file, row.path, row.group, row.group_filter, row.column, cause, sha256=row.sha256)

    return tuple(map(checked, rows))
