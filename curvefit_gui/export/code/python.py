"""The curve as a Python module that needs only numpy."""

from keyword import iskeyword
from typing import BinaryIO

from curvefit_gui.export import provenance
from curvefit_gui.export.code.source_text import comment_lines, curve_parts, identifiers
from curvefit_gui.export.languages import PythonSpeller
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.sampling import examples
from curvefit_gui.export.templates import render
from curvefit_gui.fitting.fit import Fit


def write_python(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    curve = fit.curve
    arguments = identifiers(fit.model.inputs, reserved=lambda word: iskeyword(word) or word in ("np", "total"))
    points, results = examples(fit, 5)
    inputs = [tuple(float(points.columns[name][row]) for name in arguments) for row in range(points.size)]
    file.write(
        render(
            "predict.py",
            comments=comment_lines(fit, arguments),
            origins={
                arguments[each.name]: provenance.moment(each.origin) for each in curve.inputs if each.origin is not None
            },
            tests=list(zip(inputs, results.tolist(), strict=True)),
            tolerance=float(f"{1e-7 * max(abs(curve.output.low), abs(curve.output.high)):.0e}"),
            **curve_parts(curve, arguments, PythonSpeller),
        )
    )
