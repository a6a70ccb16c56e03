"""The left dock: what was read, which columns and rows to fit, and the import settings."""

from curvefit_gui.gui.data_panel.panel import DataPanel

__all__ = ["DataPanel"]
