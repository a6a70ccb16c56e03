"""An Excel workbook: a sheet whose live formula evaluates the curve, the coefficients, and the data."""

import io
from collections.abc import Iterable
from math import isfinite
from typing import Any, BinaryIO

import xlsxwriter

from curvefit_gui.export import provenance
from curvefit_gui.export.cells import Value
from curvefit_gui.export.coefficient_csv import HEADER, coefficient_rows
from curvefit_gui.export.fitted_rows import FittedRows
from curvefit_gui.export.options import ExportOptions
from curvefit_gui.export.workbook.live_formula import ROW, LiveSheet
from curvefit_gui.export.workbook.sheet_rows import LONGEST_TEXT, copy_with_rows
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.fitting.statistics import LABELS
from curvefit_gui.fitting.units import quantity_label

SHEET_ROWS = 1_048_575
"""Under the header. More rows continue on further sheets."""
_WRAPPED = {"text_wrap": True, "align": "left"}


def write_workbook(fit: Fit, file: BinaryIO, options: ExportOptions) -> str | None:
    live, data, skeleton = LiveSheet(fit), FittedRows(fit), io.BytesIO()
    spans = [range(start, min(start + SHEET_ROWS, len(fit.table))) for start in range(0, len(fit.table), SHEET_ROWS)]
    continued = f"The {len(fit.table):,} rows fill {len(spans)} Data sheets." if len(spans) > 1 else None
    with xlsxwriter.Workbook(skeleton, {"in_memory": True}) as book:
        _curve_sheet(book, fit, live)
        _sheet(book, "Coefficients", [HEADER, *(row.cells for row in coefficient_rows(fit))], 22)
        dates, filled = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}), {}
        for number, span in enumerate(spans, 1):
            sheet = _sheet(book, f"Data {number}" if number > 1 else "Data", [data.header], 20)
            filled[f"xl/worksheets/sheet{sheet.index + 1}.xml"] = span
            for position, column in enumerate(fit.table.columns):
                if column.kind == "time":
                    sheet.set_column(position, position, 20, dates)
        if fit.quantities:
            quantities = (
                (row.term, quantity_label(fit, row), row.value, row.std_error, row.low, row.high)
                for row in fit.quantities
            )
            _sheet(book, "Quantities", [("term", "quantity", *HEADER[2:6]), *quantities], 22)
        if live.pieces:
            _sheet(book, "Pieces", live.pieces, 22)
        _sheet(book, "About", _about(fit, live, continued), 30).set_column(1, 1, 110, book.add_format(_WRAPPED))
    copy_with_rows(skeleton, file, filled, data, dates.xf_index or 0)
    return continued


def _about(fit: Fit, live: LiveSheet, continued: str | None) -> list[tuple[str, Value]]:
    reads = "The Curve sheet reads the values on the Coefficients sheet."
    if not live.reads_table:
        reads = "The Curve sheet uses its own form of the curve: the Coefficients sheet's would lose digits in Excel."
        reads += " Each row of the Pieces sheet is a polynomial in u." * bool(live.pieces)
    return [
        ("About this fit", None),
        *provenance.facts(fit),
        ("Intervals", provenance.intervals(fit)),
        ("Live formula", reads),
        *([("Data", continued)] if continued else []),
        *(("Notice", notice) for notice in fit.notices),
        *((LABELS.get(key, key), value) for key, value in fit.statistics.items()),
    ]


def _write(sheet: Any, row: int, column: int, value: Value, style: Any = None) -> None:
    if isinstance(value, str):
        text = value if len(value) < LONGEST_TEXT else value[: LONGEST_TEXT - 1] + "…"
        # XlsxWriter takes a text between <r> and </r> for its own markup.
        sheet.write_string(row, column, text + " " * text.endswith("</r>"), style)
    elif value is not None and isfinite(value):
        sheet.write_number(row, column, value, style)


def _sheet(book: Any, name: str, rows: Iterable[Iterable[Value]], width: int) -> Any:
    sheet, heading = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            _write(sheet, row, column, value, None if row else heading)
            if not row:
                sheet.set_column(column, column, min(max(width, len(str(value)) + 2), 50))
    sheet.freeze_panes(1, 0)
    return sheet


def _curve_sheet(book: Any, fit: Fit, live: LiveSheet) -> None:
    sheet = _sheet(book, "Curve", [[column.heading for column in live.columns]], 18)
    typed = book.add_format({"bg_color": "#fff6d6"})
    for position, column in enumerate(live.columns):
        for row, value in enumerate(column.values.tolist(), 1):
            if column.formula is None:
                sheet.write_number(row, position, value, typed)
            else:
                sheet.write_formula(row, position, "=" + column.formula.replace(ROW, str(row + 1)), None, value)
    note = provenance.warning(fit) or "Type inputs into the yellow cells, and fill a row down for more."
    style = {"italic": True} if fit.is_sound else {"bold": True, "font_color": "#b3261e"}
    _write(sheet, 0, len(live.columns) + 1, note, book.add_format(style))
