"""The tabs below the canvas: the fit's numbers, and help in choosing the model."""

from curvefit_gui.gui.results.tabs import ResultTabs

__all__ = ["ResultTabs"]
