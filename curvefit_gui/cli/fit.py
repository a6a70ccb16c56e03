"""`curvefit fit`: one model on one file."""

from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from curvefit_gui.cli import outputs, process, settings
from curvefit_gui.cli.console import Outcome, strict_json
from curvefit_gui.data.preparation import prepare
from curvefit_gui.data.reading import read_file
from curvefit_gui.data.table import Table
from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.model import parse_formula
from curvefit_gui.project.file_name import is_project
from curvefit_gui.project.workspace import NamedModel, Work, Workspace

NEEDED_AFTER_READING = ("curvefit_gui.fitting.fit", "curvefit_gui.cli.fit_text", "scipy.special")


def run(arguments: Namespace) -> Outcome:
    outputs.check_exports(arguments)
    workspace = _workspace(arguments)

    from curvefit_gui.cli.fit_text import facts, readable
    from curvefit_gui.fitting.fit import fit_model

    named = workspace.work.named
    fit = fit_model(prepare(workspace.table, workspace.work.preparation), named.model, named.options)
    text = strict_json(facts(fit)) if arguments.json else readable(fit)
    return Outcome(text, outputs.write_exports(fit, workspace, arguments))


def _read(arguments: Namespace) -> Table:
    options = settings.read_options(arguments)
    # First and alone, so that the parsing can begin.
    import_module("curvefit_gui.data.text.finder")
    with process.importing_meanwhile(*NEEDED_AFTER_READING):
        return read_file(arguments.file, options)


def _workspace(arguments: Namespace) -> Workspace:
    """The formula and the flags are checked before a large file is read."""
    model = None if arguments.formula is None else parse_formula(arguments.formula)
    options = settings.fit_options(arguments, FitOptions())
    if is_project(arguments.file):
        settings.refuse_reading_flags(arguments)
        workspace = settings.open_project(arguments.file, arguments)
        if model is not None:
            from curvefit_gui.project.editing import with_model

            work = replace(workspace.work, preparation=settings.preparation(arguments, workspace.work.preparation))
            changed = with_model(replace(workspace, work=work), model)
            workspace = replace(workspace, work=workspace.work.with_named(changed.work.named), view=changed.view)
        named = workspace.work.named
        work = workspace.work.with_named(replace(named, options=settings.fit_options(arguments, named.options)))
    elif model is None:
        raise Error('A data file needs a formula, such as "y ~ poly(x, 2)". curvefit inspect lists its columns.')
    elif "model" in arguments:
        raise Error("model names one of a project's models, but this is a data file.", "model")
    else:
        work = Work((NamedModel("Model 1", model, options),))
        workspace = Workspace(_read(arguments), work)
    return replace(workspace, work=replace(work, preparation=settings.preparation(arguments, work.preparation)))
