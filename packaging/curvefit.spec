"""PyInstaller's recipe. build_bundle.py runs it in an environment that holds only CurveFit and the bundler."""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
sys.path.append(str(HERE))

from icons import write_icons  # noqa: E402
from notices import write_notices  # noqa: E402
from trimming import UNUSED_MODULES, link_twins, stripped, trimmed  # noqa: E402

from curvefit_gui import __version__  # noqa: E402

SVG = HERE.parent / "resources/icons/app.svg"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"
SCRIPTS = ("launch", "window_probe")

write_icons(SVG, WORK)
analysis = Analysis(
    [str(HERE / f"{name}.py") for name in SCRIPTS],
    # Subcommands and export writers are imported by name.
    hiddenimports=collect_submodules("curvefit_gui", on_error="raise"),
    datas=collect_data_files("curvefit_gui.resources"),
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    # Under the LGPL it has to be replaceable, so it stays out of the executables.
    module_collection_mode={"nptdms": "py"},
)
files = trimmed([*analysis.binaries, *analysis.datas])
write_notices([source for _, source, kind in (*files, *analysis.pure, *analysis.scripts) if kind != "SYMLINK"], NOTICES)
files = [stripped(entry, WORK / "stripped") for entry in files]
modules = PYZ(analysis.pure)


def program(name: str, script: str, console: bool) -> EXE:
    scripts = [entry for entry in analysis.scripts if entry[0] == script or entry[0] not in SCRIPTS]
    icon = str(WORK / "curvefit.ico") if sys.platform == "win32" else None
    return EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


program("window_probe", "window_probe", console=True)
commands = program("curvefit-gui", "launch", console=False), program("curvefit", "launch", console=True)
if sys.platform == "darwin":
    BUNDLE(
        COLLECT(*commands, files, [(NOTICES.name, str(NOTICES), "DATA")], name="CurveFit"),
        name="CurveFit.app",
        icon=str(WORK / "curvefit.icns"),
        version=__version__,
        info_plist={"CFBundleExecutable": "curvefit-gui", "LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
else:
    folder = Path(COLLECT(*commands, files, name="CurveFit").name)
    shutil.copy(NOTICES, folder)
    if sys.platform == "linux":
        link_twins(folder)
        shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
        shutil.copy(SVG, folder / "curvefit.svg")
