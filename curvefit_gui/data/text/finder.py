"""Text → the tables in it → the columns of one."""

import re
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from curvefit_gui.arrays import Indices
from curvefit_gui.data.draft import Draft, DraftColumn, choose_table
from curvefit_gui.data.numerals import EITHER_WAY, decimal_mark, other_mark
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.source import Content, Line, OfferedTable
from curvefit_gui.data.text.accounting import account_for_lines, excerpt
from curvefit_gui.data.text.blocks import Block, Run, find_blocks, is_row
from curvefit_gui.data.text.body import Body
from curvefit_gui.data.text.cells import BLANKS, kind_of, split
from curvefit_gui.data.text.encoding import guess_encoding
from curvefit_gui.data.text.headers import Header, read_header
from curvefit_gui.data.text.interval import time_column
from curvefit_gui.data.text.labelled import as_rows, find_labels
from curvefit_gui.data.text.layout import Layout, infer_layout
from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.text.reshaping import extent, named_by_labels, settings_beside, turned, without_pairs
from curvefit_gui.data.text.rewriting import regularise
from curvefit_gui.data.text.survey import Survey
from curvefit_gui.data.wording import counted, quoted
from curvefit_gui.errors import Error

_HEADER_LINES = 500
_RARE_ROWS = 100
_DOTTED_DATE = re.compile(r"\b[0-3]\d\.[01]\d\.(19|20)\d\d\b")
"""Where dates are written 25.03.2024, a comma never groups thousands."""


def read_delimited(content: Content, options: ReadOptions, encoding: str | None = None) -> Draft:
    encoding = encoding or options.encoding or guess_encoding(content)
    finder = Finder(Text(content, encoding), options)
    if not finder.blocks:
        raise no_table(options)
    offers = tuple(finder.offer(block, number) for number, block in enumerate(finder.blocks, 1))
    position = choose_table(offers, options.table)
    draft = finder.read(finder.blocks[position])
    return replace(draft, tables=offers, guesses=draft.guesses | {"encoding": encoding, "table": position + 1})


def no_table(options: ReadOptions) -> Error:
    if options.first_row:
        return Error(
            f"no table of numbers was found from row {options.first_row:,} on. Choose an earlier one.", "first_row"
        )
    if options.separator:
        return Error("no table of numbers was found with this separator. Choose another.", "separator")
    if options.encoding:
        return Error("no table of numbers was found with this encoding. Choose another.", "encoding")
    return Error("no table of numbers was found. Check that this is the data file, and that it is complete.")


class Finder:
    def __init__(self, text: Text, options: ReadOptions) -> None:
        self._shown, self._options = text, options
        self._floor = (options.first_row or 1) - 1
        sample = text.sample(self._floor)
        self._labels = None if options.separator else find_labels(sample)
        if self._labels:
            self._text, self._separator = as_rows(text, self._labels), "\t"
        else:
            self._text, self._separator = regularise(text, sample, options.separator, options.decimal)
        self._survey = Survey(self._text, self._separator, options.decimal)
        runs = [run for run in self._survey.runs if run.stop > self._floor]
        if runs:
            runs[0] = runs[0]._replace(start=self._floor)
        self.blocks = find_blocks(runs, self._cells_at, self._separator == BLANKS)
        if options.first_row and options.table is None and self.blocks:
            self.blocks.insert(0, self.blocks.pop(self.blocks.index(min(self.blocks, key=lambda block: block.start))))

    def _cells_at(self, line: int) -> list[str]:
        return split(self._text.line(line), self._separator)

    def offer(self, block: Block, key: int | str, place: str = "lines") -> OfferedTable:
        rows = block.count - len(_within(self._survey.holes, block))
        size = f"{counted(rows, 'row')} × {counted(block.width, 'column')}"
        return OfferedTable(key, f"{place} {block.start + 1:,} to {block.stop:,} ({size})", rows, block.width)

    def read(self, block: Block) -> Draft:
        block = self._without_cut_line(self._without_numbered_header(block))
        rows = _Rows(block, self._survey.holes)
        floor, above = self._above(block)
        layout = self._layout(block, rows, self._options.decimal)
        if not all(field.settled for field in layout.fields):
            layout = self._layout(block, rows, self._proven_mark(block, rows, layout, above))
        presumed = self._survey.body
        body = presumed if presumed is not None and presumed.layout == layout else Body(self._text, layout)
        top = max(self._floor - floor, 0) if self._floor < block.start else 0
        columns, header, rows_beside = self._name(body.columns(rows.mask, block.start), above, top, layout, rows.count)
        header_lines = range(floor + header.lines.start, floor + header.lines.stop) if header.lines else range(0)
        lines_beside = rows.lines(np.arange(rows_beside)).tolist()
        left_out, notices = account_for_lines(
            self._shown,
            self._survey.runs,
            block,
            self.blocks,
            header_lines,
            lines_beside,
            _within(self._survey.remarks, block),
        )
        sideways = None if header.lines else turned(columns)
        if not any(column.name for column in columns):
            columns = named_by_labels(columns) or columns
        columns = without_pairs(columns)
        settings = above + [self._text.line(line) for line in lines_beside]
        marks = [field.decimal for field in layout.fields if field.kind == "number"]
        decimal = self._options.decimal or ("," if "," in marks else ".")
        if times := time_column(settings, self._separator, decimal, columns, rows.count):
            # Unnamed columns keep their numbers from the file.
            columns = [times, *(replace(column, name=column.name or f"col{n}") for n, column in enumerate(columns, 1))]
        guesses = {
            "separator": None if self._labels else self._separator,
            "decimal": decimal,
            "first_row": (header_lines.start if header_lines else block.start) + 1,
        }
        return Draft(
            sideways or columns,
            "text",
            guesses,
            notices=(*notices, *_doubts(layout)),
            left_out=left_out,
            lines_of=None if sideways else partial(self._lines_of, rows),
            header_lines=range(header_lines.start + 1, header_lines.stop + 1) if header_lines else range(0),
            data_lines=range(block.start + 1, block.stop + 1),
            excerpt=excerpt(self._shown, block),
        )

    def _above(self, block: Block) -> tuple[int, list[str]]:
        """The lines that may describe a table, and the index of the first. Rows skipped by `first_row` are not."""
        stop = block.start
        if stop == self._floor:
            for run in reversed([run for run in self._survey.runs if run.start < block.start]):
                if not is_row(run.letters, block.pattern):
                    break
                stop = run.start
        floor = max(0, stop - _HEADER_LINES, *(other.stop for other in self.blocks if other.stop <= stop))
        return floor, [self._text.line(line) for line in range(floor, stop)]

    def _name(
        self, columns: list[DraftColumn], above: list[str], top: int, layout: Layout, rows: int
    ) -> tuple[list[DraftColumn], Header, int]:
        """The columns that are data, with their names; the header; and how many rows have settings beside them."""
        extents = [extent(column) for column in columns]
        beside = settings_beside(columns, extents, rows)
        header = self._header(
            above, top, layout, [bool(size) and place not in beside for place, size in enumerate(extents)]
        )
        if all(header.names[place] and kind_of(header.names[place]) != "n" for place in beside) and all(extents):
            beside = []
        named = [
            replace(column, name=name, unit=column.unit or unit)
            for place, (column, name, unit) in enumerate(zip(columns, header.names, header.units, strict=True))
            if place not in beside and (extents[place] or (name and place))
        ]
        return named, header, max((extents[place] for place in beside), default=0)

    def _lines_of(self, rows: "_Rows", indices: Indices) -> tuple[Line, ...]:
        return self._shown.shown(rows.lines(indices).tolist())

    def _header(self, above: list[str], top: int, layout: Layout, in_use: list[bool]) -> Header:
        if self._labels is None:
            return read_header(above, top, layout, in_use)
        pairs = [self._labels.header[field.first] for field in layout.fields]
        return Header([name for name, _ in pairs], [unit for _, unit in pairs], range(0))

    def _proven_mark(self, block: Block, rows: "_Rows", layout: Layout, above: list[str]) -> str:
        """The decimal mark that a cell outside the sample or a setting shows. A guess could be off by 1000."""
        field = next(field for field in layout.fields if not field.settled)
        cells = Body(self._text, layout).cells(field, rows.mask, block.start).str.strip_suffix(field.unit)
        cells = cells.str.strip_chars()
        either_way = cells.str.contains(f"^{EITHER_WAY.pattern}$")
        others = cells.filter(cells.str.contains("[.,]") & ~either_way).head(_RARE_ROWS).to_list()
        settings = [word for line in above for cell in split(line, self._separator) for word in cell.split()]
        # A point among the settings proves little: version numbers have one in every language.
        commas = [word for word in settings if re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", word)]
        for evidence in (others, commas):
            if mark := decimal_mark(cell for cell in evidence if kind_of(cell) == "n"):
                return mark
        if "," in str(field.doubt) and any(map(_DOTTED_DATE.search, [*above, self._text.line(block.start)])):
            return ","
        row = either_way.arg_max() or 0
        small, large = cells[row].replace(",", "."), re.sub("[.,]", "", cells[row])
        raise Error(
            f"{quoted(cells[row])} on line {rows.lines(np.array([row]))[0] + 1:,} can mean {small} or {large}, and the "
            'file does not show which. Set decimal (--decimal) to "," or ".".',
            "decimal",
        )

    def _layout(self, block: Block, rows: "_Rows", decimal: str | None) -> Layout:
        typical = [
            text
            for line, text in self._survey.typical.items()
            if block.start <= line < block.stop and rows.mask[line - block.start]
        ]
        if len(typical) < min(rows.count, 30):
            typical = [self._text.line(line) for line in rows.lines(np.arange(min(rows.count, 100))).tolist()]
        examples = {run.letters: run.start for run in reversed(block.rows)}
        widest = sorted(examples, key=lambda letters: (-len(letters.rstrip("e")), letters.count("e")))[:_RARE_ROWS]
        rare = [self._text.line(line) for line in sorted(examples[letters] for letters in widest)]
        return infer_layout(typical, rare, self._separator, decimal)

    def _without_numbered_header(self, block: Block) -> Block:
        """A data frame without column names is saved under the line ,0,1,2."""
        first, cells = block.rows[0], self._cells_at(block.start)
        if (
            first.stop - first.start == 1
            and block.pattern[0] != "e"
            and cells == ["", *map(str, range(len(cells) - 1))]
        ):
            return replace(block, rows=block.rows[1:] or block.rows) if block.start == 0 else block
        return block

    def _without_cut_line(self, block: Block) -> Block:
        """A file that is still being written can end within a number, which shows if all others have more decimals."""
        last = block.rows[-1]
        if not self._text.ends_mid_line or block.stop != len(self._text) or last.stop - last.start < 10:
            return block
        cells = [self._cells_at(line)[-1] for line in range(max(last.start, last.stop - 50), last.stop)]
        *usual, final = (len(re.sub(r"^[^.,]*", "", cell)) if kind_of(cell) == "n" else 0 for cell in cells)
        if len(set(usual)) == 1 and final < usual[0] and any(cell.endswith("0") for cell in cells[:-1]):
            return replace(block, rows=(*block.rows[:-1], Run(last.start, last.stop - 1, last.letters)))
        return block


class _Rows:
    """Which lines of a block are its rows."""

    def __init__(self, block: Block, holes: Indices) -> None:
        self._start = block.start
        self.mask = np.zeros(block.stop - block.start, bool)
        for run in block.rows:
            self.mask[run.start - block.start : run.stop - block.start] = True
        self.mask[_within(holes, block) - block.start] = False
        self.count = int(np.count_nonzero(self.mask))

    @cached_property
    def _rows_before_gaps(self) -> Indices:
        gaps = np.flatnonzero(~self.mask)
        return gaps - np.arange(len(gaps))

    def lines(self, rows: Indices) -> Indices:
        return self._start + rows + np.searchsorted(self._rows_before_gaps, rows, "right")


def _within(lines: Indices, block: Block) -> Indices:
    return lines[np.searchsorted(lines, block.start) : np.searchsorted(lines, block.stop)]


def _doubts(layout: Layout) -> list[str]:
    for field in layout.fields:
        if field.doubt:
            number = field.doubt.replace(other_mark(field.decimal), "").replace(",", ".")
            return [f"{quoted(field.doubt)} was read as {number}. If that is wrong, set the decimal mark."]
    return []
