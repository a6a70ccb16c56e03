"""What the bundle leaves out, of all that PyInstaller would collect."""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its place in the bundle, its source and its kind."""

_UNUSED = {
    "": "_ssl _tkinter contourpy curses pip pkg_resources pydoc_data readline setuptools sqlite3 ssl tkinter",
    "scipy.": "cluster datasets differentiate fftpack integrate interpolate odr signal stats",
    "scipy.io.": "_fast_matrix_market._fmm_core",
    "PySide6.": "QtDBus QtNetwork QtPrintSupport QtQml QtQuick QtSvgWidgets QtUiTools",
    "pyqtgraph.": "examples flowchart opengl",
    "matplotlib.": "pyplot",
    "PIL.": "AvifImagePlugin ImageCms ImageQt ImageTk WebPImagePlugin _avif _imagingcms _imagingft _imagingtk _webp",
}
UNUSED_MODULES = [package + name for package, names in _UNUSED.items() for name in names.split()]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)|(iconengines|imageformats)/(lib)?qsvg"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdgdesktopportal"
    r"|wayland-(decoration-client|shell-integration)/"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|Qt6?(Network|Pdf|Qml|Quick|VirtualKeyboard)"
    r"|mpl-data/(images|sample_data|plot_directive|fonts/(afm|pdfcorefonts)|fonts/ttf/DejaVu(Serif|SansMono)[^D]*$)"
    r"|pyqtgraph/icons/peegee|\.pyi$"
)
_HOST_LIBRARIES = re.compile(
    r"lib(crypto|dbus-1|fontconfig|freetype|gcc_s|glib-2.0|gthread-2.0|stdc\+\+|X11(-xcb)?)\.so"
)
"""Every Linux desktop has these, and an older copy would misread its font settings or break its graphics driver.
Where libcrypto is of another version, Python hashes with its own code."""


def is_used(place: str) -> bool:
    place = place.replace("\\", "/")
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.*)", place):
        return bool(_QT_PLUGINS.match(plugin[1]))
    return not (_UNUSED_FILES.search(place) or _HOST_LIBRARIES.match(place))


def trimmed(entries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in entries if is_used(entry[0])]
    if sys.platform == "linux":
        kept = _without_orphans(kept)
    places = {Path(place) for place, _, _ in entries} - {Path(place) for place, _, _ in kept}
    return [entry for entry in kept if entry[2] != "SYMLINK" or Path(entry[1]) not in places]


def _without_orphans(entries: list[Entry]) -> list[Entry]:
    """Drop the libraries that only a dropped plugin needed, such as GTK's."""
    libraries = [(Path(place).name, source) for place, source, kind in entries if kind == "BINARY"]
    waiting = {
        source
        for place, source, kind in entries
        if kind == "EXTENSION" or (kind == "BINARY" and ("/plugins/" in place or place.startswith("libpython")))
    }
    needed: set[str] = set()
    while waiting:
        needed |= waiting
        headers = subprocess.check_output(["objdump", "--private-headers", *waiting], text=True)
        names = set(re.findall(r"NEEDED +(\S+)", headers))
        waiting = {source for name, source in libraries if name in names} - needed
    return [entry for entry in entries if entry[2] != "BINARY" or entry[1] in needed]


def stripped(entry: Entry, folder: Path) -> Entry:
    """On Linux, a copy in `folder` without debugging symbols. strip breaks the libraries that wheels keep in .libs."""
    place, source, kind = entry
    if sys.platform != "linux" or kind not in ("BINARY", "EXTENSION") or ".libs/" in place:
        return entry
    copy = folder / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", shutil.copyfile(source, copy)], check=True)
    return place, str(copy), kind


def link_twins(folder: Path) -> None:
    """Store equal programs and libraries once: the two commands, and the Fortran runtime of numpy and scipy."""
    first: dict[bytes, Path] = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and path.stat().st_size > 100_000:
            twin = first.setdefault(hashlib.sha256(path.read_bytes()).digest(), path)
            if twin != path:
                path.unlink()
                path.hardlink_to(twin)
