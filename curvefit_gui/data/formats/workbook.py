"""xlsx, xlsb, xls and ods. Each sheet is spelt as tab-separated text and goes through the table finder."""

import io
from dataclasses import replace
from datetime import timedelta
from typing import Any

from curvefit_gui import limits
from curvefit_gui.data.draft import Draft, choose_table
from curvefit_gui.data.read_options import ReadOptions
from curvefit_gui.data.text.finder import Finder, no_table
from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.text.tidying import STRAY_QUOTE
from curvefit_gui.progress import report

_ON_ONE_LINE = str.maketrans({"\t": " ", "\n": " ", "\r": " ", '"': STRAY_QUOTE})


def read_workbook(file: io.BytesIO, options: ReadOptions) -> Draft:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    workbook = CalamineWorkbook.from_filelike(file)
    found = []
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and (
            content := _as_text(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
        ):
            finder = Finder(Text(content), replace(options, separator="\t"))
            for number, block in enumerate(finder.blocks, 1):
                key = sheet.name if number == 1 else f"{sheet.name} ({number})"
                found.append((finder.offer(block, key, f"{sheet.name}, rows"), finder, block))
    if not found:
        raise no_table(replace(options, separator=None, encoding=None))
    # A sheet's first table stays ahead of its others: it is the one at `first_row`, if that is given.
    found.sort(key=lambda entry: -entry[1].blocks[0].size if options.first_row else -entry[2].size)
    offers = tuple(offer for offer, _, _ in found)
    offer, finder, block = found[choose_table(offers, options.table)]
    draft = finder.read(block)
    return replace(
        draft, format="workbook", tables=offers, guesses=draft.guesses | {"table": offer.key, "separator": None}
    )


def _as_text(sheet: Any) -> bytes:
    if sheet.start is None:
        return b""
    limits.require_within(sheet.width, limits.COLUMNS, "columns", "Save fewer columns.")
    lines: list[bytes] = []
    for row in sheet.iter_rows():
        if len(lines) % 5_000 == 0:
            report(f"Reading sheet {sheet.name}", len(lines) / (sheet.end[0] + 1))
        lines.append("\t".join([_number(cell) if type(cell) is float else _spell(cell) for cell in row]).encode())
    return b"\n".join([*lines, b""])


def _number(cell: float) -> str:
    """Never with three decimals, which beside a typed 1,5 could pass for grouped thousands."""
    text = repr(cell)
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")


def _spell(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.translate(_ON_ONE_LINE)
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()!r} s"
    return str(int(cell) if isinstance(cell, bool) else cell)
