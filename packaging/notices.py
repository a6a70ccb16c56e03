"""The licence notices of everything in the bundle, found from where each of its files came."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

LICENCES = Path(__file__).resolve().parent / "licences"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")
Notice = tuple[str, str]
"""A title and a text."""


def write_notices(sources: Iterable[str], path: Path) -> None:
    files = {Path(source).resolve() for source in sources}
    notices = [_python()]
    for distribution in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        own = {Path(file.locate()).resolve() for file in distribution.files or ()}
        if own & files and distribution.name != "curvefit-gui":
            notices.append(_package(distribution))
        files -= own
    if sys.platform == "linux":
        notices += _system_libraries({file for file in files if file.match("lib*.so*") and "python" not in file.name})
    texts = "\n".join(text for _, text in notices)
    # Debian's notices refer to these by path.
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", texts))):
        if Path(name).is_file():
            notices.append((name, _read(Path(name))))
    notices += [(file.stem, _read(file)) for file in sorted(LICENCES.glob("*GPL*"))]
    contents = "".join(f"  {title}\n" for title, _ in notices)
    sections = "".join(f"\n\n{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in notices)
    path.write_text(f"CurveFit includes other software, under these notices:\n\n{contents}{sections}", encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Notice:
    places = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    text = next(_read(place / "LICENSE.txt") for place in places if (place / "LICENSE.txt").is_file())
    return f"Python {platform.python_version()}", text


def _package(distribution: metadata.Distribution) -> Notice:
    title = f"{distribution.name} {distribution.version}"
    if distribution.name.lower().replace("-", "_") in _QT:
        # Qt's wheels hold no licence text.
        return title, _read(LICENCES / "Qt.txt").format(version=distribution.version)
    files = [file for file in distribution.files or () if _LICENCE_FILE.match(file.name) or "licenses" in file.parts]
    if not files:
        raise SystemExit(f"{title} is bundled, but has no licence file. Add its notice to {LICENCES}.")
    return title, "\n\n".join(f"--- {file} ---\n\n{_read(Path(file.locate()))}" for file in files)


def _system_libraries(libraries: set[Path]) -> Iterator[Notice]:
    packages: dict[str, list[str]] = {}
    for library in sorted(libraries):
        packages.setdefault(_owner(library), []).append(library.name)
    for package, names in sorted(packages.items()):
        notice = Path("/usr/share/doc") / package / "copyright"
        if package and notice.is_file():
            yield f"{package} ({', '.join(names)})", _read(notice)
        else:
            print(f"Warning: no notice was found for {', '.join(names)}. Add them before sharing this bundle.")
            yield ", ".join(names), "Copied from the system that built this bundle, which holds no notice for them."


def _owner(library: Path) -> str:
    """The Debian package that installed it, if one did."""
    if not shutil.which("dpkg-query"):
        return ""
    found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True)
    return found.stdout.partition(":")[0]
