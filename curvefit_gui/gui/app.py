"""The `curvefit-gui` command."""

import argparse
import gc
import multiprocessing
import os
import signal
import sys
from pathlib import Path

from curvefit_gui import __version__
from curvefit_gui.blas import prefer_one_thread


def main(arguments: list[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(
        prog="curvefit-gui",
        description="Open the CurveFit window.",
        epilog='example: curvefit-gui run7.lvm "force ~ poly(strain, 2)"',
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a data file or a saved .curvefit project")
    parser.add_argument("formula", nargs="?", metavar="FORMULA", help="the model to start with")
    parser.add_argument("--version", action="version", version=f"CurveFit {__version__}")
    chosen = parser.parse_args(arguments)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        parser.exit(2, "There is no display to open the window on. `curvefit fit` works without one.\n")
    prefer_one_thread()
    return _run(chosen.file, chosen.formula)


def _run(path: Path | None, formula: str | None) -> int:
    from PySide6.QtWidgets import QApplication

    from curvefit_gui.gui.main_window import MainWindow
    from curvefit_gui.gui.theme import icon
    from curvefit_gui.gui.unexpected import UnexpectedErrors

    application = QApplication(sys.argv[:1])
    application.setApplicationName("CurveFit")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("curvefit")
    application.setStyle("Fusion")
    application.setWindowIcon(icon("app"))
    window = MainWindow()
    sys.excepthook = UnexpectedErrors(window).report
    # Ctrl+C in the terminal closes the window the usual way, so unsaved work is asked about.
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # What exists by now lives as long as the process, so the collector need not search it again.
    window.assembled.connect(lambda: gc.freeze())
    window.assembled.connect(lambda: window.start_with(path, formula))
    window.show()
    return application.exec()


if __name__ == "__main__":
    sys.exit(main())
