"""Saving and opening projects, and keeping unsaved work safe from a crash."""

from curvefit_gui.gui.saving.saving import Saving

__all__ = ["Saving"]
