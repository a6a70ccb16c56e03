"""Where the window keeps its settings, log and recovery files."""

import os
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings


def home() -> Path:
    """The user's data folder for CurveFit, or the one that CURVEFIT_HOME names."""
    return Path(os.environ.get("CURVEFIT_HOME") or user_data_path("CurveFit", appauthor=False))


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)
