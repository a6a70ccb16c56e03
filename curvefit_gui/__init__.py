"""CurveFit's Python API: `read` a file, `fit` a formula, `load` a project, run a `batch`, and choose among models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from curvefit_gui.errors import Error

if TYPE_CHECKING:
    from curvefit_gui.api import batch, fit, load, read
    from curvefit_gui.fitting.choosing.comparison import compare
    from curvefit_gui.fitting.choosing.suggest import smallest_model, suggest_knots
    from curvefit_gui.fitting.choosing.sweep import sweep

__version__ = "0.1.0"
__all__ = ["Error", "batch", "compare", "fit", "load", "read", "smallest_model", "suggest_knots", "sweep"]

_ELSEWHERE = {
    "compare": "fitting.choosing.comparison",
    "smallest_model": "fitting.choosing.suggest",
    "suggest_knots": "fitting.choosing.suggest",
    "sweep": "fitting.choosing.sweep",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window paints and `--help` prints before the numerical libraries load.
    if name in __all__:
        return getattr(import_module(f"curvefit_gui.{_ELSEWHERE.get(name, 'api')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
