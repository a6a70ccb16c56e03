"""A file's encoding is left to charset-normalizer, and decoding to Python's codecs."""

import codecs
import locale
from collections.abc import Iterator

import numpy as np

from curvefit_gui.data.source import Content
from curvefit_gui.errors import Error
from curvefit_gui.progress import report

BINARY = "this is a binary file, not a table. Export the data as text, or as xlsx, TDMS, MAT, NPY, HDF5 or Parquet."

_SAMPLE_BYTES = 2**17
_CHUNK_BYTES = 2**23


def guess_encoding(content: Content) -> str:
    from charset_normalizer import from_bytes

    candidates = ["utf_8", "utf_16", "cp1252", locale.getencoding()]
    # A table of numbers is no prose, so these settings have the library judge by validity alone.
    best = from_bytes(_sample(content), cp_isolation=candidates, steps=1, chunk_size=1, threshold=10).best()
    if best is None:
        raise Error(f"{BINARY} If it is text, set its encoding.", "encoding")
    return best.encoding


def _sample(content: Content) -> bytes:
    """Whole characters, from where ASCII ends. Given a whole large file, the library would freeze the window."""
    codes = np.frombuffer(content, np.uint8)
    start = next((at for at in range(0, len(codes), _SAMPLE_BYTES) if codes[at : at + _SAMPLE_BYTES].max() > 127), 0)
    stops = range(start + _SAMPLE_BYTES, min(len(content), start + 2 * _SAMPLE_BYTES), 2)
    return content[start : next((stop for stop in stops if content[stop] < 0x40), stops.stop)]


def as_utf8(content: Content, encoding: str) -> bytes:
    try:
        return b"".join(codecs.iterencode(codecs.iterdecode(_chunks(content), encoding, "replace"), "utf-8", "replace"))
    except UnicodeError:
        raise Error(f"this is not {encoding} text. Choose another encoding.", "encoding") from None


def _chunks(content: Content) -> Iterator[bytes]:
    """A codec holds the GIL for as long as one call takes."""
    for start in range(0, len(content), _CHUNK_BYTES):
        report("Decoding", start / len(content))
        yield content[start : start + _CHUNK_BYTES]
