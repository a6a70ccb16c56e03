"""The application's icon in each system's format, drawn from the one SVG."""

import io
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader

PIXELS = 1024


def write_icons(svg: Path, folder: Path) -> None:
    """curvefit.ico for Windows, and curvefit.icns for macOS."""
    reader, png = QImageReader(str(svg)), QBuffer()
    reader.setScaledSize(QSize(PIXELS, PIXELS))
    if not reader.read().save(png, "PNG"):
        raise SystemExit(f"Cannot draw {svg}: {reader.errorString()}")
    image = Image.open(io.BytesIO(png.data().data()))
    for suffix in ("ico", "icns"):
        image.save(folder / f"curvefit.{suffix}")
