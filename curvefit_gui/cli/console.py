"""What the command prints: results on standard output, progress and complaints on standard error."""

import io
import re
import shutil
import sys
import time
from collections.abc import Collection, Sequence
from math import isfinite
from typing import Any, NamedTuple, Self

from curvefit_gui.errors import Error

QUIET_SECONDS = 1.0
"""A command that ends sooner shows no progress."""
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Outcome(NamedTuple):
    text: str = ""
    remarks: Sequence[str] = ()
    """For standard error."""
    status: int = 0

    def show(self) -> None:
        try:
            if self.text:
                print(_inert(self.text), flush=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Error(f"Cannot write the results: {error.strerror}.") from None
        for remark in self.remarks:
            print(_inert(remark), file=sys.stderr)


def tolerate_any_character() -> None:
    """Output redirected on Windows is in a code page that lacks σ and λ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _inert(text: str) -> str:
    """A file's text must not steer the terminal."""
    return _CONTROLS.sub(" ", text)


def complain(message: str) -> None:
    print(f"curvefit: {_inert(message)}", file=sys.stderr)


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """Columns padded to one width. Those not in `left` are aligned right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if at in left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(sentences: Sequence[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)


def strict_json(value: Any) -> str:
    """In ASCII, which survives any console, and with null for an undefined number."""
    import json

    return json.dumps(_defined(value), indent=2, allow_nan=False)


def _defined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _defined(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_defined(each) for each in value]
    return None if isinstance(value, float) and not isfinite(value) else value


class Progress:
    """One line that rewrites itself on a terminal; in a log, a new line every few seconds."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (QUIET_SECONDS if self._terminal else 5 * QUIET_SECONDS)
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)

    def hear(self, activity: str, fraction: float | None) -> None:
        if (now := time.monotonic()) < self._due:
            return
        line = _inert(activity if fraction is None else f"{activity}: {fraction:.0%}")
        if self._terminal:
            line = line[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = max(self._width, len(line))
        else:
            print(line, file=sys.stderr, flush=True)
        self._due = now + (0.1 if self._terminal else 5 * QUIET_SECONDS)
