"""The curve as a C99 function that needs only math.h."""

from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

import numpy as np

from curvefit_gui.arrays import Floats
from curvefit_gui.export import provenance
from curvefit_gui.export.code.single_precision import float_error
from curvefit_gui.export.code.source_text import comment_lines, curve_parts, identifiers
from curvefit_gui.export.languages import CSpeller
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.sampling import examples
from curvefit_gui.export.templates import render
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.rounding import rounded


def c_arguments(fit: Fit) -> dict[str, str]:
    """The prefix keeps a column's name clear of every keyword, and of every compiler's macros."""
    return identifiers(fit.model.inputs, prefix="in_")


def example_calls(function: str, inputs: Sequence[Floats], results: Floats) -> list[tuple[str, str]]:
    rows = np.column_stack([*inputs, results]).tolist()
    return [("Test value", f"{function}({', '.join(map(repr, row[:-1]))}) = {row[-1]!r}") for row in rows]


def float_remark(fit: Fit) -> str:
    error, output = float_error(fit), fit.curve.output
    share = (
        f", {rounded(100 * error / (output.high - output.low), 2)}% of the range" if output.high > output.low else ""
    )
    return f"Using float adds an error of up to about {provenance.in_unit(rounded(error, 2), output.unit)}{share}."


def write_c(fit: Fit, file: BinaryIO, options: ExportOptions) -> str | None:
    curve, arguments = fit.curve, c_arguments(fit)
    language = partial(CSpeller, precision=options.precision)
    points, results = examples(fit, 5)
    remarks = example_calls("predict", [points.columns[name] for name in arguments], results)
    if added := float_remark(fit) if options.precision == "float" else None:
        remarks.append(("Precision", added))
    file.write(
        render(
            "predict.c",
            comments=comment_lines(fit, arguments, *remarks),
            real=options.precision,
            literal=lambda value: language({}).number(value)[0],
            **curve_parts(curve, arguments, language),
        )
    )
    return added
