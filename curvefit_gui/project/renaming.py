"""Following a column's new name through all the work that mentions it."""

from collections.abc import Mapping
from dataclasses import replace

from curvefit_gui.expression.spelling import rename_in_text
from curvefit_gui.model.renaming import renamed
from curvefit_gui.project.workspace import NamedModel, Workspace


def with_new_names(workspace: Workspace, new_names: Mapping[str, str]) -> Workspace:
    def column(name: str) -> str:
        return new_names.get(name, name)

    def expression(text: str | None) -> str | None:
        return text and rename_in_text(text, new_names)

    def column_or_expression(text: str | None) -> str | None:
        return column(text) if text and text in workspace.table else expression(text)

    def named_model(named: NamedModel) -> NamedModel:
        options = {
            name: column_or_expression(getattr(named.options, name)) for name in ("weights", "sigma", "split_by")
        }
        return NamedModel(named.name, renamed(named.model, new_names), replace(named.options, **options))  # type: ignore[arg-type]

    table, work, view = workspace.table, workspace.work, workspace.view
    before, span = work.preparation, work.preparation.fit_range
    preparation = replace(
        before,
        derived=tuple(replace(each, expression=rename_in_text(each.expression, new_names)) for each in before.derived),
        corrections=tuple(replace(each, column=column(each.column)) for each in before.corrections),
        where=expression(before.where),
        fit_range=span and replace(span, column=column(span.column)),
    )
    return replace(
        workspace,
        table=replace(table, columns=tuple(replace(each, name=column(each.name)) for each in table.columns)),
        work=replace(work, models=tuple(map(named_model, work.models)), preparation=preparation),
        view=replace(view, x=view.x and column(view.x), reference=expression(view.reference)),
    )
