"""Random tables, written in random dialects, read back exactly."""

import csv
import io
import random
from datetime import datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from curvefit_gui.data.reading import read_file
from curvefit_gui.data.text import lines as text_lines

NAMES = ["load", "strain", "probe", "Höhe", "flow", "Re(Z)", "angle", "pressure"]
UNITS = ["N", "°C", "µm", "mV", "kPa", "m/s", "%", "Hz"]
TITLES = [
    "Bench logger",
    "Operator: A",
    "Gain = 2.5",
    "Started 2024-01-05 10:00",
    "Serial no. 12345",
    "",
    "Range: 10 V",
]
STAMPS = ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d %b %Y %H:%M:%S"]


def random_case(seed, rows=None):
    """The file's bytes, the columns by name, their units, and the number of stray lines."""
    draw = random.Random(seed)
    rows = rows or draw.choice([4, 12, 60])
    separator = draw.choice([",", ";", "\t", "|", " "])
    decimal = "." if separator == "," else draw.choice(".,")
    names = draw.sample(NAMES, draw.randint(2, 6))
    units = dict(zip(names, draw.sample(UNITS, len(names)), strict=True))
    cells, columns = {}, {}
    for position, name in enumerate(names):
        spelling, scale = draw.choice(["{!r}", "{:.2f}", "{:.5e}", "{:+.4f}", "{:.0f}"]), 10 ** draw.randint(0, 5)
        written = [spelling.format(draw.uniform(-scale, scale)) for _ in range(rows)]
        columns[name] = np.array(written, float)
        cells[name] = [cell.replace(".", decimal) for cell in written]
        if position and rows > 4 and draw.random() < 0.4:
            for row in draw.sample(range(rows), rows // 10):
                cells[name][row] = draw.choice(["NaN", "OVER", "---"] + [""] * (separator != " "))
                columns[name][row] = np.nan
    if draw.random() < 0.3:
        moments = [datetime(2023, 5, 20) + timedelta(seconds=4567 * row) for row in range(rows)]
        spelling = draw.choice(STAMPS)
        cells = {"stamp": [moment.strftime(spelling) for moment in moments]} | cells
        columns = {"stamp": np.array(moments, "datetime64[us]")} | columns

    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    padding, ending = draw.choice(["", "", " "]), draw.choice(["", "", separator])

    def line(parts):
        if separator == " ":
            return padding + "".join(f"{part:>28}" if ending else f"{part} " for part in parts)
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator, quoting=quoting, lineterminator="").writerow(parts)
        return buffer.getvalue().replace(separator, separator + padding) + ending

    style = draw.choice(["plain", "inside", "row", "comment", "none"])
    if style == "inside":
        header = [line([f"{name} ({units[name]})" if name in units else name for name in cells])]
    elif style == "row" and "stamp" not in cells:
        header = [line(cells), line([f"[{units[name]}]" for name in cells])]
    else:
        header, units = [("# " if style == "comment" else "") + line(cells)] * (style != "none"), {}
    body = [line(row) for row in zip(*cells.values(), strict=True)]
    strays = 0
    for row in sorted(draw.sample(range(1, rows), draw.choice([0, 0, 2])), reverse=True):
        stray = draw.choice([header, ["logger restarted after power loss"], [""]])
        body[row:row] = stray
        strays += sum(map(bool, stray))
    titles = draw.sample(TITLES, draw.randint(0, 6)) if header else []
    footer = draw.choice([[], [""], ["End of run"], ["", "Points: 12", "Checksum OK"]])
    text = draw.choice(["\n", "\r\n", "\r"]).join([*titles, *header, *body, *footer, ""])
    if not header:
        columns = {f"col{number}": values for number, values in enumerate(columns.values(), 1)}
    return text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])), columns, units, strays


def check(case, folder):
    content, columns, units, strays = case
    (folder / "data.txt").write_bytes(content)
    table = read_file(folder / "data.txt")
    assert table.names == tuple(columns)
    for name, values in columns.items():
        assert_array_equal(table[name], values)
        assert table.column(name).unit == units.get(name)
    assert sum(part.count for part in table.left_out if "inside" in part.reason) == strays


@pytest.mark.parametrize("seed", range(200))
def test_a_table_reads_back_exactly(seed, tmp_path):
    check(random_case(seed), tmp_path)


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_a_table_of_many_pieces_reads_back_exactly(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(text_lines, "WHOLE_BYTES", 2048)
    monkeypatch.setattr(text_lines, "EDGE_BYTES", 1024)
    monkeypatch.setattr(text_lines, "PIECE_BYTES", 8192)
    check(random_case(seed, rows=600), tmp_path)
