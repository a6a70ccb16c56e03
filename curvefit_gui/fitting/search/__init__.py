"""Finding the knots, centres, widths, periods and equation parameters that fit best."""

from curvefit_gui.fitting.search.strategy import Found, search

__all__ = ["Found", "search"]
