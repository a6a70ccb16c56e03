"""A glimpse of a file that could not be read as a table."""

from pathlib import Path

from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Line
from curvefit_gui.data.text.encoding import guess_encoding
from curvefit_gui.data.text.lines import Text
from curvefit_gui.errors import Error

GLIMPSE_BYTES = 2**16
GLIMPSE_LINES = 300


def first_lines(source: Path | str, options: ReadOptions) -> tuple[Line, ...]:
    """Of a file or of pasted text; none if it is not text."""
    try:
        if isinstance(source, str):
            text = Text(source[:GLIMPSE_BYTES].encode(errors="replace"))
        else:
            with source.open("rb") as file:
                content = file.read(GLIMPSE_BYTES)
            text = Text(content, options.encoding or guess_encoding(content))
        return text.shown(range(min(len(text), GLIMPSE_LINES)))
    except (Error, OSError):
        return ()
