"""CurveFit's Python API: `read` a file, `fit` a formula, `load` a project, or run a `batch`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from curvefit_gui.errors import Error

if TYPE_CHECKING:
    from curvefit_gui.api import batch, fit, load, read

__version__ = "0.1.0"
__all__ = ["Error", "batch", "fit", "load", "read"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window paints and `--help` prints before the numerical libraries load.
    if name in __all__:
        return getattr(import_module("curvefit_gui.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
