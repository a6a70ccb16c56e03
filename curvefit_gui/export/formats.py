"""Every format that can be exported, as the command and the window list them."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from curvefit_gui.errors import Error, did_you_mean
from curvefit_gui.export.options import ExportOptions

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    label: str
    description: str
    writer: str | None
    """A module of this package and its function, imported on first use. None for the project, which saves itself."""
    options: tuple[str, ...] = ()
    """The fields of `ExportOptions` that it takes."""

    def checked(self, options: Mapping[str, Any]) -> ExportOptions:
        for name in options.keys() - set(self.options):
            hint = did_you_mean(name, self.options) or f" It takes: {', '.join(self.options) or 'no options'}."
            raise Error(f'The {self.name} export ({self.suffix}) has no option "{name}".{hint}', name)
        return ExportOptions(**options)

    def write(self, fit: "Fit", file: BinaryIO, options: ExportOptions) -> str | None:
        """Returns what the user should know about the result, if anything: its added error, or its size."""
        module, function = str(self.writer).split(":")
        return getattr(import_module(f"{__package__}.{module}"), function)(fit, file, options)


_CSV = ("separator", "decimal")
_FIGURE = ("width", "height", "dpi", "x_label", "y_label", "band", "view", "overlays")

FORMATS = (
    Format(
        "coefficients",
        ".csv",
        "Coefficients (CSV)",
        "Each coefficient with its basis function and interval. This file alone rebuilds the curve.",
        "coefficient_csv:write_coefficients",
        _CSV,
    ),
    Format(
        "curve",
        ".csv",
        "Curve with band (CSV)",
        "The curve and its band at evenly spaced points, to plot elsewhere.",
        "curve_csv:write_curve",
        (*_CSV, "points", "band", "view"),
    ),
    Format(
        "rows",
        ".csv",
        "Rows with residuals (CSV)",
        "Every row of the data with its fitted value and residual, and whether the fit used it.",
        "fitted_rows:write_fitted_rows",
        _CSV,
    ),
    Format(
        "covariance",
        ".csv",
        "Covariance matrix (CSV)",
        "The covariance of the coefficients, to carry their errors into another calculation.",
        "coefficient_csv:write_covariance",
        _CSV,
    ),
    Format(
        "workbook",
        ".xlsx",
        "Excel workbook",
        "The coefficients, the data, and a sheet whose live formula evaluates the curve.",
        "workbook.book:write_workbook",
    ),
    Format(
        "python",
        ".py",
        "Python function",
        "A module with predict(…), which needs only numpy.",
        "code.python:write_python",
    ),
    Format("c", ".c", "C function", "predict(…) in C99, which needs only math.h.", "code.c:write_c", ("precision",)),
    Format(
        "lookup",
        ".csv",
        "Lookup table (CSV)",
        "The fewest points of the curve between which straight lines stay within a given error.",
        "lookup.files:write_lookup_csv",
        (*_CSV, "max_error"),
    ),
    Format(
        "lookup",
        ".c",
        "Lookup table (C)",
        "The fewest points that stay within a given error, and a C function that interpolates between them.",
        "lookup.files:write_lookup_c",
        ("max_error", "precision"),
    ),
    Format(
        "png",
        ".png",
        "Figure (PNG)",
        "The plot as an image, for slides and documents.",
        "figures.fit_plot:write_png",
        _FIGURE,
    ),
    Format(
        "svg",
        ".svg",
        "Figure (SVG)",
        "The plot as vectors, to edit in a drawing program.",
        "figures.fit_plot:write_svg",
        _FIGURE,
    ),
    Format(
        "pdf",
        ".pdf",
        "Figure (PDF)",
        "The plot as vectors with its fonts embedded, for a paper.",
        "figures.fit_plot:write_pdf",
        _FIGURE,
    ),
    Format(
        "report",
        ".html",
        "Report (HTML)",
        "One page to print or file: the data's source, the model, coefficients, statistics, notices and plots.",
        "report:write_report",
        ("band", "view"),
    ),
    Format("project", ".curvefit", "Project", "The data and the model, to reopen later.", None),
)
"""The first of each suffix is its default."""

EQUATION_STYLES = {"plain": "Plain text", "excel": "Excel formula", "latex": "LaTeX"}


def find_format(path: Path, name: str | None = None) -> Format:
    offered = [each for each in FORMATS if each.suffix == path.suffix.lower()]
    if not offered:
        suffixes = ", ".join(dict.fromkeys(each.suffix for each in FORMATS))
        raise Error(f'The suffix of "{path.name}" names no export format. End the name with one of: {suffixes}.')
    for each in offered:
        if name is None or each.name == str(name).lower():
            return each
    names = ", ".join(each.name for each in offered)
    raise Error(f'A {offered[0].suffix} file cannot hold the format "{name}". It can hold: {names}.', "format")
