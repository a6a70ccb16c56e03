"""Writing a file so that a full disk or a kill leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from curvefit_gui.errors import Error


def refuse_input(path: Path, inputs: Iterable[Path | None]) -> None:
    if path.exists() and any(each is not None and each.exists() and path.samefile(each) for each in inputs):
        raise Error(
            f'"{path.name}" is one of the input files, and writing there would destroy it. Choose another name.'
        )


@contextmanager
def replacing(path: Path, inputs: Iterable[Path | None] = ()) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends without an error. `path` may not be one of `inputs`."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        refuse_input(path, inputs)
        if target.exists() and not target.is_file():
            raise Error(f'Cannot write "{path}": it is a folder or a device. Give the name of a file.')
        if target.exists() and not os.access(target, os.W_OK):
            raise Error(f'Cannot write "{path}": it is read-only. Choose another name.')
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        advice = (
            "Close it in any other program, such as Excel, or choose"
            if isinstance(error, PermissionError)
            else "Choose"
        )
        raise Error(f'Cannot write "{path}": {error.strerror or error}. {advice} another place.') from None
    finally:
        with suppress(OSError):
            draft.unlink()
