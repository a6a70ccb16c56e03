"""Where both of the bundle's commands start."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

# PyInstaller gives matplotlib a new folder at each start, so it would scan every installed font at each first figure.
os.environ["MPLCONFIGDIR"] = str(user_cache_path("CurveFit", appauthor=False) / "matplotlib")

if Path(sys.executable).stem.lower() == "curvefit":
    from curvefit_gui.cli import main
else:
    from curvefit_gui.gui.app import main

sys.exit(main())
