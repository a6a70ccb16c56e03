"""The curve as a Python module that needs only numpy."""

from keyword import iskeyword
from typing import BinaryIO

from curvefit_gui.export import provenance
from curvefit_gui.export.languages import PythonSpeller, weighted
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.sampling import examples
from curvefit_gui.export.source_text import comment_lines, identifiers
from curvefit_gui.export.templates import render
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model.formula import FITTED


def write_python(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    curve = fit.curve
    arguments = identifiers(fit.model.inputs, reserved=lambda word: iskeyword(word) or word in ("np", "total"))
    speller, final = PythonSpeller(arguments), PythonSpeller({FITTED.name: "total"})
    points, results = examples(fit, 5)
    inputs = [tuple(float(points.columns[name][row]) for name in arguments) for row in range(points.size)]
    file.write(
        render(
            "predict.py",
            comments=comment_lines(fit, arguments),
            arguments=list(arguments.values()),
            origins={
                arguments[each.name]: provenance.moment(each.origin) for each in curve.inputs if each.origin is not None
            },
            constant=curve.constant,
            pieces=[(speller(piece.argument), piece) for piece in curve.pieces],
            summands=[speller.signed(weighted(*summand)) for summand in curve.summands],
            measured=final(curve.measured),
            called=speller.called | final.called,
            tests=list(zip(inputs, results.tolist(), strict=True)),
            tolerance=float(f"{1e-7 * max(abs(curve.output.low), abs(curve.output.high)):.0e}"),
        )
    )
