"""Every line of a file that is neither blank, the header nor a row, and why."""

from itertools import islice

from curvefit_gui.arrays import Indices
from curvefit_gui.data.source import LINES_SHOWN, LeftOut, Line
from curvefit_gui.data.text.blocks import Block, Run
from curvefit_gui.data.text.cells import count_values
from curvefit_gui.data.text.lines import Text
from curvefit_gui.data.wording import counted

_REASONS = {
    "above": "title and settings above the table",
    "near": "above the table, with values that do not fit its columns",
    "inside": "text or a repeated header inside the table",
    "below": "below the table",
    "other": "in another table of the file",
}


def account_for_lines(
    text: Text, runs: list[Run], block: Block, blocks: list[Block], header: range, beside: list[int], remarks: Indices
) -> tuple[tuple[LeftOut, ...], list[str]]:
    """What was left out, and a notice for each part of it that could have been data.

    `beside` are rows with settings next to them, and `remarks` are lines of text within the block's runs.
    """
    taken = {run.start: run.stop for run in block.rows}
    ends = {run.stop: run.start for run in block.rows}
    others = [other for other in blocks if other.stop <= block.start or other.start >= block.stop]
    in_others = {run.start for other in others for run in other.rows}
    found: dict[str, list[range]] = {place: [] for place in _REASONS}
    for run in runs:
        if not run.letters or taken.get(run.start) == run.stop:
            continue
        lines = range(taken.get(run.start, run.start), ends.get(run.stop, run.stop))
        if run.start in in_others:
            found["other"].append(lines)
        elif lines.start >= block.start:
            found["inside" if lines.start < block.stop else "below"].append(lines)
        else:
            under_header = bool(header) and run.start >= header.stop and run.stop >= block.start - 1
            values = count_values(run.letters)
            place = "near" if values and (under_header or values == len(run.letters.strip("e"))) else "above"
            found[place] += [
                range(lines.start, min(lines.stop, header.start)),
                range(max(lines.start, header.stop), lines.stop),
            ]
    left_out, notices = [], []
    for place, ranges in found.items():
        single = remarks if place == "inside" else remarks[:0]
        if count := sum(map(len, ranges)) + len(single):
            first = [*islice((line for lines in ranges for line in lines), LINES_SHOWN), *single[:LINES_SHOWN].tolist()]
            shown = text.shown(sorted(first)[:LINES_SHOWN])
            left_out.append(LeftOut(_REASONS[place], count, shown))
            numeric = count > len(shown) or any(character.isdigit() for _, line in shown for character in line)
            if place in ("near", "inside") or (place == "below" and numeric):
                where = f"{'first at ' * (count > 1)}line {shown[0][0]:,}"
                notices.append(f"{counted(count, 'line was', 'lines were')} left out ({where}): {_REASONS[place]}.")
    if beside:
        left_out.append(LeftOut("settings beside the table", len(beside), text.shown(beside[:LINES_SHOWN]), "cells"))
    return tuple(left_out), notices


def excerpt(text: Text, block: Block) -> tuple[Line, ...]:
    """The start and end of the file and of the table."""
    total = len(text)
    edges = (0, 120), (block.start - 80, block.start + 100), (block.stop - 10, block.stop + 30), (total - 10, total)
    return text.shown(sorted({line for start, stop in edges for line in range(max(start, 0), min(stop, total))}))
