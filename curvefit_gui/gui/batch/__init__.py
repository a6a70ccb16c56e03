"""The Batch tab: the current model on many files, groups or Y columns."""

from curvefit_gui.gui.batch.panel import BatchPanel

__all__ = ["BatchPanel"]
