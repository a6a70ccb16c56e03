"""From a recipe and its sources to a batch's rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path

from curvefit_gui.batches.members import fit_member, row_of, split
from curvefit_gui.batches.pools import run_locally, run_on
from curvefit_gui.batches.summary import Batch
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.project.batch_record import BatchRow, Member, Recipe

Task = Callable[[], list[BatchRow]]


def run_batch(
    recipe: Recipe,
    sources: Sequence[tuple[str, Path | Table]],
    executor: Executor | None = None,
    jobs: int | None = None,
    may_spawn: bool = False,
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
    found = run_locally(tasks, jobs, may_spawn) if executor is None else run_on(executor, tasks)
    return Batch(recipe, _with_units_checked(_with_like_inputs([row for rows in found for row in rows])))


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
        cause = str(error)
        if member.path and cause.startswith(prefix := f"{member.path.name}: "):
            cause = cause[len(prefix)].upper() + cause[len(prefix) + 1 :]
    elif isinstance(error, MemoryError):
        cause = "There is not enough memory. Run fewer fits at once."
    else:
        cause = f"An unexpected error stopped this fit ({type(error).__name__}: {error})."
    return BatchRow(**vars(member), error=cause)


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


def _with_units_checked(rows: Sequence[BatchRow]) -> tuple[BatchRow, ...]:
    """A file in mV among files in V has other coefficients, and the one tolerance cannot judge it."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each in (each for row in rows if row.output for each in (row.output, *row.inputs)):
        seen[each.name].update([each.unit] if each.unit else [])
    usual = {name: counts.most_common(1)[0][0] for name, counts in seen.items() if counts}

    def checked(row: BatchRow) -> BatchRow:
        for each in (row.output, *row.inputs) if row.output else ():
            if each.unit and each.unit != usual[each.name]:
                doubt = f"{each.name} is in {each.unit} here, but in {usual[each.name]} in other files."
                if each is row.output and row.passed is not None:
                    row = replace(row, passed=None, error=f"{doubt} The tolerance cannot apply to both.")
                row = replace(row, notices=(doubt, *row.notices))
        return row

    return tuple(map(checked, rows))
