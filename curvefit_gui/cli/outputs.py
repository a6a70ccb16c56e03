"""The files that a command writes: checked before the work starts, and never in place of an input."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curvefit_gui import atomic
from curvefit_gui.data.read_options import DECIMAL_MARKS, SEPARATORS
from curvefit_gui.errors import Error
from curvefit_gui.export import ExportOptions, Format, export, find_format

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit
    from curvefit_gui.project.workspace import Workspace

PREFIX = "export_"
"""Tells an export's option from the reader's option of the same name."""


def check_place(path: Path, inputs: Iterable[Path | None]) -> None:
    try:
        atomic.refuse_input(path, inputs)
        if not path.absolute().parent.is_dir():
            raise Error(f'Cannot write "{path}": there is no folder "{path.parent}". Create it, or choose another.')
        if path.is_dir():
            raise Error(f'Cannot write "{path}": it is a folder. Give the name of a file.')
    except OSError as error:
        raise Error(f'Cannot write "{path}": {error.strerror}. Choose another name.') from None


def check_csv(path: Path, inputs: Iterable[Path | None]) -> None:
    if path.suffix.lower() != ".csv":
        raise Error(f'This command writes a CSV. End the name "{path.name}" with .csv.')
    check_place(path, inputs)


def export_options(arguments: Namespace) -> dict[str, Any]:
    given = {name.removeprefix(PREFIX): value for name, value in vars(arguments).items() if name.startswith(PREFIX)}
    for name, words in (("separator", SEPARATORS), ("decimal", DECIMAL_MARKS)):
        if name in given:
            given[name] = words.get(given[name], given[name])
    try:
        ExportOptions(**given)
    except Error as error:
        raise Error(
            str(error).replace(str(error.option), f"{PREFIX}{error.option}", 1), f"{PREFIX}{error.option}"
        ) from None
    return given


def _formats(arguments: Namespace) -> Sequence[tuple[Path, Format]]:
    named = getattr(arguments, "format", {})
    if named and not arguments.output:
        raise Error("format needs a file to write: add -o OUT.", "format")
    return [(path, find_format(path, named.get(position))) for position, path in enumerate(arguments.output)]


def check_exports(arguments: Namespace) -> None:
    formats = _formats(arguments)
    for path, _ in formats:
        check_place(path, [arguments.file])
    if len({os.path.normcase(os.path.realpath(path)) for path, _ in formats}) < len(formats):
        raise Error("Two outputs have the same name, so one would replace the other. Give each its own.")
    for option in export_options(arguments):
        if not any(option in each.options for _, each in formats):
            raise Error(f"{PREFIX}{option} means nothing for the files that -o names.", PREFIX + option)


def write_exports(fit: "Fit", workspace: "Workspace", arguments: Namespace) -> list[str]:
    """Returns what the exports have to say, such as the error that float adds."""
    remarks: list[str] = []
    options: dict[str, Any] = export_options(arguments) | ({"view": workspace.view} if workspace.view.x else {})
    for path in arguments.output:
        atomic.refuse_input(path, workspace.input_files)
    for path, chosen in _formats(arguments):
        if chosen.writer is None:
            from curvefit_gui.project.file import save

            save(workspace, path)
        else:
            if "overlays" in chosen.options and "overlays" not in options:
                options["overlays"] = _other_fits(fit, workspace, remarks)
            taken = {name: options[name] for name in chosen.options if name in options}
            if remark := export(fit, path, chosen.name, [arguments.file], **taken):
                remarks.append(f"{path.name}: {remark}")
    return remarks


def _other_fits(fit: "Fit", workspace: "Workspace", remarks: list[str]) -> tuple[tuple[str, "Fit"], ...]:
    """The project's other models of the same column, if its view shows them."""
    from curvefit_gui.fitting.fit import fit_model

    fits = []
    for named in workspace.work.models if workspace.view.overlay_models else ():
        if named is not workspace.work.named and named.model.target == fit.model.target:
            try:
                fits.append((named.name, fit_model(fit.table, named.model, named.options)))
            except Error as error:
                remarks.append(f"{named.name} is not drawn. {error}")
    return tuple(fits)
