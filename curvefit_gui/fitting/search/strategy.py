"""The order of a search."""

from dataclasses import dataclass, replace

import numpy as np

from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.rows import Rows
from curvefit_gui.fitting.search.coordinates import Axes, Coordinates
from curvefit_gui.fitting.search.descent import FINE, descend, promised_gain
from curvefit_gui.fitting.search.objective import Objective
from curvefit_gui.model import Model


@dataclass(frozen=True)
class Found:
    model: Model
    notices: tuple[str, ...]
    converged: bool


def search(model: Model, rows: Rows, options: FitOptions) -> Found:
    model = replace(model, terms=tuple(term.resolve(rows.points) if term.enabled else term for term in model.terms))
    objective, axes = Objective(model, rows, options), Axes(rows.points)
    with np.errstate(all="ignore"):
        trial = objective.at(np.nan_to_num(objective.values_in(model), nan=1.0))
        if trial is None:
            raise Error("The equation is undefined at its start values. Give others.")
        trial = descend(trial, axes, FINE)
        coordinates = Coordinates(objective, axes, trial.values)
        converged = not len(trial.values) or promised_gain(trial, coordinates, coordinates.start) < trial.variance
    return Found(trial.model, () if converged else ("The search did not converge.",), converged)
