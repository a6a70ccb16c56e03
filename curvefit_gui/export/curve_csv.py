"""The curve and its band at evenly spaced points."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.data.table import distinct_names
from curvefit_gui.errors import Error
from curvefit_gui.export import provenance
from curvefit_gui.export.csv_table import chunks, write_chunks
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.trace import along


def write_curve(fit: Fit, file: BinaryIO, options: ExportOptions) -> None:
    """Along the view's input, or the first; any others are held at their medians and listed too."""
    inputs, view = fit.curve.inputs, options.view
    if not inputs:
        raise Error("This model is only a constant, so it has no curve. Export its coefficients.")
    varied = next((each for each in inputs if view and each.name == view.x), inputs[0])
    x, kind = np.linspace(varied.low, varied.high, int(options.points)), options.band_kind or "confidence"
    context = {"band": f"{kind}, {provenance.intervals(fit)}"} | provenance.warning_column(fit)
    header = distinct_names([*map(provenance.label, inputs), "fit", "low", "high", *context])

    def parts() -> Iterator[list[NDArray[Any]]]:
        for part in chunks(len(x), len(header)):
            at = along(fit, varied.name, x[part])
            undefined = np.full(at.size, np.nan)
            band = (undefined, undefined) if fit.estimate.noise.kind == "none" else fit.band(at, kind)
            texts = (np.full(at.size, text, object) for text in context.values())
            yield [*(at.columns[each.name] for each in inputs), fit.predict(at), *band, *texts]

    write_chunks(file, header, parts(), options)
