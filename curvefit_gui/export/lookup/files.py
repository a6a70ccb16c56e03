"""A lookup table as CSV, or as C with the function that interpolates in it."""

from typing import BinaryIO

import numpy as np

from curvefit_gui.export import provenance
from curvefit_gui.export.code.c import c_arguments, example_calls
from curvefit_gui.export.code.source_text import comment_lines
from curvefit_gui.export.csv_table import write_rows
from curvefit_gui.export.languages import CSpeller
from curvefit_gui.export.lookup.table import LookupTable, lookup_table
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.sampling import round_steps
from curvefit_gui.export.templates import render
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.rounding import rounded


def table_remark(fit: Fit, table: LookupTable) -> str:
    errors = table.error, table.allowed, float(np.abs(fit.residuals).max())
    found, allowed, own = (provenance.in_unit(rounded(error, 3), fit.curve.output.unit) for error in errors)
    remark = (
        f"{len(table.x):,} points, at most {found} from the curve ({allowed} allowed). "
        f"The curve itself is up to {own} from the fitted rows."
    )
    if not (tolerance := fit.options.tolerance):
        return remark
    verdict = "stay within" if table.error + errors[2] <= tolerance else "can exceed"
    return f"{remark} Together they {verdict} ±{provenance.in_unit(f'{tolerance:g}', fit.curve.output.unit)}."


def write_lookup_csv(fit: Fit, file: BinaryIO, options: ExportOptions) -> str:
    table, curve, doubt = lookup_table(fit, options.max_error), fit.curve, provenance.warning_column(fit)
    header = [provenance.label(curve.inputs[0]), provenance.label(curve.output), *doubt]
    rows = ([x, y, *doubt.values()] for x, y in zip(table.x.tolist(), table.y.tolist(), strict=True))
    write_rows(file, [header, *rows], options)
    return table_remark(fit, table)


def write_lookup_c(fit: Fit, file: BinaryIO, options: ExportOptions) -> str:
    table, arguments = lookup_table(fit, options.max_error, options.precision), c_arguments(fit)
    speller, tested = CSpeller({}, options.precision), round_steps(table.x[0], table.x[-1], 5)
    tests = example_calls("lookup", [tested], np.interp(tested, table.x, table.y))
    file.write(
        render(
            "lookup.c",
            comments=comment_lines(fit, arguments, ("Table", table_remark(fit, table)), *tests),
            real=options.precision,
            argument=next(iter(arguments.values())),
            points=[[speller.number(value)[0] for value in point] for point in zip(table.x, table.y, strict=True)],
        )
    )
    return table_remark(fit, table)
