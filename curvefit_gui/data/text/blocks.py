"""Finding the tables among a file's lines, from their signatures alone.

The most common row-like signature is taken as a pattern. Its table is every stretch of lines that agrees with it,
across stray text and repeated headers, until another table or a different header comes between. The search then
repeats on what is left.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from curvefit_gui.data.text.cells import VALUES, count_values, weight

_MOST_TABLES = 200
_HEADER_LINES = 4
_HEADING_LINES = 30
_CLOCK = re.compile(r"\d:\d\d")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|mean|average|avg|mittelwert|median|std\.? ?dev\.?|min|max):?", re.I)

CellsAt = Callable[[int], list[str]]


class Run(NamedTuple):
    """Consecutive lines with one signature."""

    start: int
    stop: int
    letters: str


@dataclass(frozen=True)
class Block:
    pattern: str
    rows: tuple[Run, ...]

    @property
    def start(self) -> int:
        return self.rows[0].start

    @property
    def stop(self) -> int:
        return self.rows[-1].stop

    @cached_property
    def count(self) -> int:
        return sum(run.stop - run.start for run in self.rows)

    @property
    def width(self) -> int:
        return len(self.pattern.strip("e"))

    @property
    def size(self) -> float:
        """The number of rows, discounted where they look like settings."""
        return self.count * min(2 * weight(self.pattern), 1) ** 2 * (1 + 1e-6 * self.width)


class _Match(Enum):
    SOLID = auto()
    """A row that could start the table again after an interruption."""
    LOOSE = auto()
    """A row if it touches one: shorter, longer, or with a bad cell."""
    LABELLED = auto()
    """Text where the first value belongs: a row between rows, but a header, setting or total at an edge."""
    BLANK = auto()
    FOREIGN = auto()


@lru_cache(maxsize=2**14)
def _match(letters: str, pattern: str) -> _Match:
    if not letters:
        return _Match.BLANK
    if letters[0] == "c" and pattern[0] != "c" and (pattern[0] != "s" or letters[1:] != pattern[1:]):
        return _Match.FOREIGN
    # Far too many values for a ragged row of a single column: these are its settings.
    if len(pattern) == 1 and count_values(letters) > 3:
        return _Match.FOREIGN
    pairs = [(wanted, found) for wanted, found in zip(pattern, letters, strict=False) if wanted in VALUES]
    agreeing = sum(wanted == found for wanted, found in pairs)
    clashing = sum(found not in (wanted, "e", "m") for wanted, found in pairs)
    filled, lead = len(pattern.rstrip("e")), next(place for place, wanted in enumerate(pattern) if wanted in VALUES)
    same_width = len(letters) == len(pattern) or len(letters.rstrip("e")) == filled
    if not clashing:
        if not agreeing:
            gaps_only = all(
                found != "s" or wanted == "s"
                for wanted, found in zip(pattern.ljust(len(letters)), letters, strict=False)
            )
            return (
                _Match.LOOSE if gaps_only and len(letters) > lead and (same_width or "n" in letters) else _Match.FOREIGN
            )
        led_by_text = any(found == "s" != wanted for wanted, found in zip(pattern[:lead], letters, strict=False))
        wider = count_values(letters[len(pattern) :]) > 0
        return _Match.LOOSE if led_by_text or wider or len(letters) < filled else _Match.SOLID
    first_agrees = pairs[0][0] == pairs[0][1]
    if not same_width or not agreeing:
        return _Match.LOOSE if first_agrees and agreeing > clashing and len(letters) > filled else _Match.FOREIGN
    return _Match.LOOSE if first_agrees else _Match.LABELLED if agreeing >= clashing else _Match.FOREIGN


def is_row(letters: str, pattern: str) -> bool:
    return _match(letters, pattern) in (_Match.SOLID, _Match.LOOSE)


def find_blocks(runs: list[Run], cells_at: CellsAt, by_blanks: bool) -> list[Block]:
    """The tables, the largest first. Lists of settings count only in a file that holds nothing better."""
    blocks: list[Block] = []
    regions = [runs]
    while regions and len(blocks) < _MOST_TABLES:
        region = regions.pop(0)
        lines: Counter[str] = Counter()
        for run in region:
            lines[run.letters] += run.stop - run.start
        pattern = max(lines, key=lambda letters: (weight(letters) * lines[letters], len(letters)), default="")
        if not weight(pattern) or (blocks and (weight(pattern) < 0.3 or lines[pattern] < 2)):
            continue
        found = _Grower(region, pattern, cells_at, by_blanks).blocks()
        blocks += found
        before = region[: bisect_left(region, (found[0].start,))]
        after = region[bisect_left(region, (found[-1].stop,)) :]
        regions += [before, after]
    blocks.sort(key=lambda block: -block.size)
    return blocks[:1] + [block for block in blocks[1:] if _is_table(block, blocks[0], runs, cells_at)]


def _is_table(block: Block, largest: Block, runs: list[Run], cells_at: CellsAt) -> bool:
    if cells_at(block.start)[0].endswith((":", "=")):
        return False
    if block.pattern == largest.pattern and weight(block.pattern) >= 0.3:
        return True
    if block.pattern[0] in "sc" or count_values(block.pattern) < 2:
        if block.count < 8 and 0 <= largest.start - block.stop < 15 and block.pattern[0] == "s":
            return False
        above = runs[max(bisect_left(runs, (block.start,)) - 1, 0)].letters
        return block.count >= 3 and weight(block.pattern) >= 0.3 and above == "s" * len(block.pattern)
    return block.count >= 2


class _Grower:
    def __init__(self, runs: list[Run], pattern: str, cells_at: CellsAt, by_blanks: bool) -> None:
        self._runs, self._pattern, self._cells_at, self._by_blanks = runs, pattern, cells_at, by_blanks
        self._matches = [_match(run.letters, pattern) for run in runs]

    def blocks(self) -> list[Block]:
        parts: list[list[Run]] = []
        header: list[list[str]] = []
        last = 0
        for first, stop in self._chain():
            above = self._lines_above(first, last) if not parts or self._has_text(last, first) else []
            if (
                not parts
                or self._is_another_run(last, first, parts[-1][0].start)
                or self._starts_anew(header, above, last, first, parts[-1][0].start)
            ):
                parts.append([])
                header = above
            elif not self._has_text(last, first):
                first = last
            parts[-1] += [
                run
                for run, match in zip(self._runs[first:stop], self._matches[first:stop], strict=True)
                if match is not _Match.BLANK and not (match is _Match.LABELLED and self._cells_at(run.start) in header)
            ]
            last = stop
        return [Block(self._pattern, tuple(self._without_summary(rows))) for rows in parts]

    def _chain(self) -> list[tuple[int, int]]:
        """The stretches of rows, as ranges of runs, that are linked to the longest with no other table between."""
        stretches = []
        position = 0
        for row_like, group in groupby(self._matches, lambda match: match not in (_Match.BLANK, _Match.FOREIGN)):
            matches = list(group)
            if row_like and _Match.SOLID in matches:
                stretches.append(self._trim(position, position + len(matches)))
            position += len(matches)
        chains = [[stretches[0]]]
        for stretch in stretches[1:]:
            between = self._runs[chains[-1][-1][1] : stretch[0]]
            if any(
                run.stop - run.start >= 3 and run.letters[:1] != "s" and weight(run.letters) > 0.5 for run in between
            ):
                chains.append([])
            chains[-1].append(stretch)
        chain = max(
            chains, key=lambda chain: sum(self._runs[stop - 1].stop - self._runs[first].start for first, stop in chain)
        )
        while len(chain) > 1 and self._is_setting(*chain[-1]):
            chain.pop()
        while len(chain) > 1 and self._is_setting(*chain[0]):
            chain.pop(0)
        chain[0] = self._reach(chain[0][0], -1), chain[0][1]
        chain[-1] = chain[-1][0], self._reach(chain[-1][1] - 1, 1) + 1
        return chain

    def _is_setting(self, first: int, stop: int) -> bool:
        """Whether a stretch is only a line or two under a key, which a single column's rows look just like."""
        start = self._runs[first].start
        short = len(self._pattern) == 1 and self._runs[stop - 1].stop - start < 3
        return short and first > 0 and "".join(self._cells_at(start - 1)).endswith((":", "="))

    def _reach(self, edge: int, step: int) -> int:
        """Takes in rows with a bad cell that a blank line parts from the table, as in a double-spaced file."""
        while (
            0 <= edge + 2 * step < len(self._runs)
            and self._matches[edge + step] is _Match.BLANK
            and self._matches[edge + 2 * step] is _Match.LOOSE
            and len(letters := self._runs[edge + 2 * step].letters) == len(self._pattern)
            and letters[0] == self._pattern[0]
        ):
            edge += 2 * step
        return edge

    def _trim(self, first: int, stop: int) -> tuple[int, int]:
        filled = len(self._pattern.rstrip("e"))
        solid = self._matches.index(_Match.SOLID, first)
        for index in range(first, solid):
            run, above = self._runs[index], self._runs[index - 1].letters if index else ""
            # A count of rows or a pair of sizes often stands above the data, where a short row has a header above it.
            short = len(run.letters) < filled and len(above) < filled
            sizes = filled == 1 and run.letters == "nn" and len(above) < 2
            count_line = (short or sizes) and run.stop - run.start < 3
            rule_line = not count_values(run.letters) and set("".join(self._cells_at(run.start))) <= {"-"}
            # A terminal puts its clock before the header too.
            timed_header = re.fullmatch("ts+", run.letters) and (len(above) < filled or count_values(above))
            labelled = self._matches[index] is _Match.LABELLED and not self._is_first_row(index)
            if index == first and (labelled or count_line or rule_line or timed_header):
                first += 1
        while self._matches[stop - 1] is _Match.LABELLED:
            stop -= 1
        return first, stop

    def _is_first_row(self, index: int) -> bool:
        """Whether `blank,0.02` is a row with a bad cell: it is, alone under a header that is no setting itself."""
        run, names = self._runs[index], self._runs[max(index - 1, 0)]
        if len(self._pattern) != 2 or self._by_blanks or run.stop - run.start > 1 or names.letters != "ss":
            return False
        top = names.stop - 1
        keys = self._cells_at(top)[0], self._cells_at(run.start)[0]
        apart = names.start == top and (index < 2 or len(self._runs[index - 2].letters) != 2)
        return apart and not any(key.endswith((":", "=")) for key in keys)

    def _has_text(self, first: int, stop: int) -> bool:
        return any(match in (_Match.FOREIGN, _Match.LABELLED) for match in self._matches[first:stop])

    def _lines_above(self, first: int, floor: int) -> list[list[str]]:
        """The cells of the nearest lines above a stretch that have enough text to be its header, nearest first."""
        lines = [
            (line, run.letters)
            for run in self._runs[max(floor, first - 2 * _HEADER_LINES) : first]
            for line in range(max(run.start, run.stop - _HEADER_LINES), run.stop)
            if run.letters
        ]
        width = len(self._pattern.rstrip("e"))
        fitting = range(width, 3 * width + 1) if self._by_blanks else range(width, len(self._pattern) + 2)
        return [
            self._cells_at(line)
            for line, letters in lines[: -_HEADER_LINES - 1 : -1]
            if len(letters.rstrip("e")) in fitting
        ]

    def _is_another_run(self, last: int, first: int, top: int) -> bool:
        """Whether the axis starts again under a heading of the same form as the first, but in other words.

        That is another detector or sweep. A logger that restarts repeats its heading, at most with a new time.
        """
        gap = [run for run in self._runs[last:first] if run.letters]
        if not gap:
            return False
        start = self._runs[first].start
        height, origin = start - gap[0].start, self._cells_at(top)[0]
        if height > min(top, _HEADING_LINES) or not origin or self._cells_at(start)[0] != origin:
            return False
        if self._cells_at(gap[0].start - 1)[0] == origin:
            return False
        pairs = [(self._cells_at(top - up), self._cells_at(start - up)) for up in range(1, height + 1)]
        differing = [(" ".join(old), " ".join(new)) for old, new in pairs if old != new]
        return all(SequenceMatcher(None, old[:200], new[:200]).ratio() > 0.6 for old, new in differing) and any(
            not _CLOCK.search(old) for old, _ in differing
        )

    def _starts_anew(self, header: list[list[str]], above: list[list[str]], last: int, first: int, top: int) -> bool:
        """Whether the text between two stretches holds a different header, rather than a remark or the same one."""
        if not above or (
            header and header[0] in above and all(line in header for line in above[:2] if len(line) == len(header[0]))
        ):
            return False
        names = {cell for line in header for cell in line if any(map(str.isalpha, cell))}
        if header and header[0] in above:
            # The same units or the same names, under another line that differs: names matter, a title does not.
            return (
                len(header) > 1
                and len(above) > 1
                and header[1][0] == above[1][0]
                and header[1] != above[1]
                and not any(character.isdigit() for cell in above[1] for character in cell)
            )
        gap = self._runs[last:first]
        nearest = next(run.letters for run in reversed(gap) if run.letters)
        if count_values(nearest) or len(self._pattern) == 1:
            return False
        if names.intersection(above[0]) and any(len(line) == len(above[0]) for line in header):
            return True
        set_apart = not gap[0].letters or (gap[-1].stop - gap[0].start > 1 and len({run.letters for run in gap}) > 1)
        as_wide = nearest.rstrip("e").replace("m", "s") == "s" * len(self._pattern.rstrip("e"))
        set_apart |= (
            not self._by_blanks
            and self._cells_at(top)[0]
            == self._cells_at(self._runs[first].start)[0]
            != self._cells_at(gap[0].start - 1)[0]
        )
        sentence = any(cell.count(" ") > 2 or cell[-1:] in ".!:" for cell in above[0] if cell)
        return (
            as_wide
            and not sentence
            and (self._pattern[0] == "s" or (set_apart and (bool(header) or not self._by_blanks)))
        )

    def _without_summary(self, rows: list[Run]) -> list[Run]:
        """Drops last rows such as "Total" or "Mean", unless the table has such labels further up."""
        kept = list(rows)
        for _ in range(6):
            last = kept[-1]
            if "s" not in last.letters or (len(kept) == 1 and last.stop - last.start == 1):
                return kept
            if not _SUMMARY.fullmatch(self._cells_at(last.stop - 1)[last.letters.index("s")]):
                return kept
            kept[-1:] = [last._replace(stop=last.stop - 1)] if last.stop - last.start > 1 else []
        return rows
