"""Exporting from the window: the menu, its shortcuts, and the dialog with options and a preview."""

from curvefit_gui.gui.exporting.actions import ExportActions

__all__ = ["ExportActions"]
