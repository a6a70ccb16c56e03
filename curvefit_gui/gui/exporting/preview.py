"""The start of what an export would write. It is computed on a worker, so nothing here touches Qt."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from curvefit_gui.export import ExportOptions, Format, find_format
from curvefit_gui.fitting.fit import Fit

SHOWN_BYTES = 60_000
SHOWN_LINES = 300
SHOWN_LINE_CHARACTERS = 600
_DRAWN = ("png", "svg", "pdf", "report")


@dataclass(frozen=True)
class Preview:
    text: str = ""
    image: bytes = b""
    """A PNG."""
    remark: str | None = None


class _Enough(Exception):
    pass


class _Beginning(io.BytesIO):
    """Stops a long export once there is enough of it to show."""

    def write(self, data: Any) -> int:
        if self.tell() > SHOWN_BYTES:
            raise _Enough
        return super().write(data)


def preview(fit: Fit, chosen: Format, given: dict[str, Any], pixels: tuple[int, int]) -> Preview:
    """An image fits within `pixels`."""
    options = chosen.checked(given)
    if chosen.name in _DRAWN:
        drawn = _figure(fit, options, pixels)
        return replace(drawn, remark=drawn.remark or "The report's main plot.") if chosen.name == "report" else drawn
    if chosen.name == "workbook":
        return Preview(_shortened(_live_formulas(fit)), remark="The second row of the Curve sheet.")
    file, remark = _Beginning(), None
    with suppress(_Enough):
        remark = chosen.write(fit, file, options)
    return Preview(_shortened(file.getvalue()[: SHOWN_BYTES + 4].decode("utf-8-sig", "ignore")), remark=remark)


def _figure(fit: Fit, options: ExportOptions, pixels: tuple[int, int]) -> Preview:
    dpi, file = 25.4 * min(pixels[0] / options.width, pixels[1] / options.height), io.BytesIO()
    remark = find_format(Path("preview.png")).write(fit, file, replace(options, dpi=int(min(max(dpi, 50), 400))))
    return Preview(image=file.getvalue(), remark=remark)


def _live_formulas(fit: Fit) -> str:
    from curvefit_gui.export.workbook.live_formula import ROW, LiveSheet

    return "\n\n".join(
        f"{column.heading}\n" + (f"={column.formula.replace(ROW, '2')}" if column.formula else "(an input to type)")
        for column in LiveSheet(fit).columns
    )


def _shortened(text: str) -> str:
    lines = text.splitlines()
    shown = [line[:SHOWN_LINE_CHARACTERS] + "…" * (len(line) > SHOWN_LINE_CHARACTERS) for line in lines[:SHOWN_LINES]]
    return "\n".join([*shown, "…"] if len(lines) > SHOWN_LINES or len(text.encode()) >= SHOWN_BYTES else shown)
