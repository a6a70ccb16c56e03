"""Between a workspace and its batch: the recipe that it stands for, and the workspace that shows one row."""

import hashlib
from dataclasses import replace

from curvefit_gui.batches.members import fit_member
from curvefit_gui.data.preparation import Preparation, prepare
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Table
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.project.batch_record import BatchRow, HandEdits, Member, Recipe, sha256_of
from curvefit_gui.project.workspace import NamedModel, Work, Workspace


def recipe_of(workspace: Workspace) -> Recipe:
    """What does to other data what the current model does to this. It keeps the last batch's edits of other files."""
    named, preparation, table = workspace.work.named, _ungrouped(workspace), workspace.table
    model = named.model.bind([*table.names, *(each.name for each in preparation.derived)])
    own = HandEdits(sha256_of(table), preparation.excluded, preparation.corrections)
    edits = [each for each in (workspace.batch.recipe.edits if workspace.batch else ()) if each.sha256 != own.sha256]
    edits += [own] if own.excluded or own.corrections else []
    return Recipe(
        model,
        named.options,
        replace(preparation, excluded=b"", corrections=()),
        table.source.asked if table.source else ReadOptions(),
        tuple(sorted(edits, key=lambda each: each.sha256)),
        model.inputs,
    )


def _ungrouped(workspace: Workspace) -> Preparation:
    """Without the filter that shows one of the batch's groups."""
    preparation, batch = workspace.work.preparation, workspace.batch
    if batch and batch.recipe.by:
        before = batch.recipe.preparation
        if any(row.within_group(before).where == preparation.where for row in batch.rows):
            return replace(preparation, where=before.where)
    return preparation


def is_outdated(workspace: Workspace) -> bool:
    """Whether running the workspace's batch again would give other numbers, as far as the workspace can tell."""
    assert workspace.batch is not None
    then, now = workspace.batch.recipe, recipe_of(workspace)
    own_rows = [row for row in workspace.batch.rows if row.path is None and row.sha256]
    if own_rows and own_rows[0].sha256 != sha256_of(workspace.table):
        return True
    model, options = now.model_for(then.model.target if then.columns else None)
    return replace(now, model=model, options=options, by=then.by, columns=then.columns) != then


def work_for(workspace: Workspace, member: Member) -> Work:
    """The work turned to one group or Y column of the workspace's own data."""
    named = workspace.work.named
    model, options = Recipe(named.model, named.options).model_for(member.column)
    work = workspace.work.with_named(NamedModel(named.name, model, options))
    return replace(work, preparation=member.within_group(_ungrouped(workspace)))


def workspace_for(workspace: Workspace, row: BatchRow) -> Workspace:
    """The same work on another file. Raises `Error` if the file lacks a column that the model uses."""
    recipe = recipe_of(workspace)
    table = _table_of(row, recipe, workspace.table)
    preparation = recipe.preparation_for(table)
    prepared = prepare(table, preparation)
    for name in (recipe.model.target, *recipe.inputs):
        _ = prepared.column(name).numbers
    view = replace(workspace.view, x_range=None, y_range=None)
    return replace(workspace, table=table, work=replace(workspace.work, preparation=preparation), view=view)


def has_unrecorded_edits(workspace: Workspace) -> bool:
    """Whether going to another file would lose exclusions or corrections that the batch does not hold."""
    assert workspace.batch is not None
    return recipe_of(workspace).edits != workspace.batch.recipe.edits


def fit_again(recipe: Recipe, row: BatchRow, own: Table) -> Fit:
    """The fit behind a row. `own` is the workspace's table."""
    table = _table_of(row, recipe, own)
    return fit_member(recipe, row, prepare(table, row.within_group(recipe.preparation_for(table))))


def holds(table: Table, row: BatchRow) -> bool:
    """Whether `table` is the row's file, as the batch read it."""
    return table.source is not None and (table.source.path, table.source.sha256) == (row.path, row.sha256)


def is_on_disk(table: Table) -> bool:
    """Whether reading the table's file would give the same data again."""
    if table.source is None or table.source.path is None:
        return False
    try:
        with table.source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == table.source.sha256
    except OSError:
        return False


def _table_of(row: BatchRow, recipe: Recipe, own: Table) -> Table:
    return own if row.path is None or holds(own, row) else read_file(row.path, recipe.reading)
