"""`curvefit apply`: a project's fit on a new file."""

from argparse import Namespace

from curvefit_gui import atomic
from curvefit_gui.batches.applying import apply_fit, needed_columns
from curvefit_gui.batches.new_file import read_like
from curvefit_gui.cli import outputs, settings
from curvefit_gui.cli.console import Outcome
from curvefit_gui.data.preparation import prepare
from curvefit_gui.data.wording import counted
from curvefit_gui.errors import Error
from curvefit_gui.export import ExportOptions
from curvefit_gui.export.csv_table import write_columns
from curvefit_gui.fitting.fit import fit_model
from curvefit_gui.project.file_name import is_project


def run(arguments: Namespace) -> Outcome:
    band = getattr(arguments, "band", "prediction" if arguments.inverse else "confidence")
    if arguments.inverse and band != "prediction":
        raise Error("band cannot be chosen for the inverse, whose interval is the prediction band's.", "band")
    if is_project(arguments.file):
        raise Error(f'"{arguments.file.name}" is a project. Name the project first, and then the data file to convert.')
    layout = ExportOptions(**outputs.export_options(arguments))
    workspace = settings.open_project(arguments.project, arguments)
    inputs = [arguments.project, arguments.file, *workspace.input_files]
    outputs.check_csv(arguments.output, inputs)
    named, source = workspace.work.named, workspace.table.source
    options = settings.fit_options(arguments, named.options)
    fit = fit_model(prepare(workspace.table, workspace.work.preparation), named.model, options)
    inherited = settings.read_options(arguments, source.asked if source else None)
    needed = needed_columns(fit, arguments.inverse)
    table = read_like(fit, arguments.file, needed, inherited, settings.read_options(arguments))
    applied = apply_fit(fit, table, arguments.inverse, band)
    with atomic.replacing(arguments.output, inputs) as file:
        write_columns(file, list(applied.columns), list(applied.columns.values()), layout)
    return Outcome(remarks=(f"Wrote {counted(len(table), 'row')} to {arguments.output}.", *applied.remarks))
