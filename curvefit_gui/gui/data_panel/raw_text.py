"""The file's own lines, with the header and the data marked."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase

from curvefit_gui.data.first_lines import first_lines
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Line, Source
from curvefit_gui.gui.theme import theme
from curvefit_gui.gui.widgets.result_table import Cell, ResultTable

LINES_OF_CONTEXT = 8


class RawText(ResultTable):
    line_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("The file's text", "Double-click the line at which the table begins.")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setHorizontalScrollMode(ResultTable.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(False)
        self.horizontalHeader().hide()
        self.doubleClicked.connect(self._choose_line)

    def show_source(self, source: Source | None, unopened: Path | str | None, options: ReadOptions) -> None:
        lines = source.excerpt if source else () if unopened is None else first_lines(unopened, options)
        rows, last = [], 0
        for line in lines:
            if line[0] > last + 1:
                rows.append([Cell("⋮", colour=theme.colours.muted), Cell(""), Cell("")])
            rows.append(_row(line, source))
            last = line[0]
        if source and not lines:
            rows.append([Cell(""), Cell(""), Cell(f"This {source.format} file has no lines of text to show.")])
        self.show_rows(["", "", ""], rows, widest=4000)
        self.horizontalHeader().setStretchLastSection(self.horizontalHeader().length() < self.viewport().width())
        if source and source.data_lines:
            # The settings above a table can be far longer than the view.
            top = (source.header_lines or source.data_lines).start
            row = next((at for at, cells in enumerate(rows) if cells[0].number == top), 0)
            self.scrollTo(self.cells.index(max(row - LINES_OF_CONTEXT, 0), 0), ResultTable.ScrollHint.PositionAtTop)

    def _choose_line(self) -> None:
        if (number := self.cells.rows[self.currentIndex().row()][0].number) is not None:
            self.line_chosen.emit(int(number))


def _row(line: Line, source: Source | None) -> list[Cell]:
    (number, text), colours = line, theme.colours
    role, colour = "", colours.muted if source else colours.text
    if source and number in source.header_lines:
        role, colour = "header", colours.accent
    elif source and number in source.data_lines:
        role, colour = "data", colours.good
    shown = text.replace("\t", " ⇥ ")
    return [
        Cell(str(number), number, colours.muted),
        Cell(role, colour=colour, swatch=colour if role else None),
        Cell(shown, colour=colours.text if role == "data" else colour),
    ]
