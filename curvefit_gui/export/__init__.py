"""Fit → file. The suffix picks the format; `formats.FORMATS` lists them all."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curvefit_gui import atomic
from curvefit_gui.export.formats import FORMATS, Format, find_format
from curvefit_gui.export.options import ExportOptions

if TYPE_CHECKING:
    from curvefit_gui.fitting.fit import Fit

__all__ = ["FORMATS", "ExportOptions", "Format", "export", "find_format"]


def export(
    fit: "Fit", path: str | PathLike[str], format: str | None = None, inputs: Iterable[Path | None] = (), **options: Any
) -> str | None:
    """Write `fit` atomically. `format` picks among those that share a suffix; for `options`, see `ExportOptions`.

    Neither the fit's data file nor any of `inputs` is ever replaced.
    Returns a sentence about the result where there is one to say, such as the error that float adds.
    """
    path = Path(path)
    chosen = find_format(path, format)
    settings = chosen.checked(options)
    if chosen.writer is None:
        from curvefit_gui.project.file import save_fit

        atomic.refuse_input(path, inputs)
        save_fit(fit, path)
        return None
    source = fit.table.source
    with atomic.replacing(path, [source.path if source else None, *inputs]) as file:
        return chosen.write(fit, file, settings)
