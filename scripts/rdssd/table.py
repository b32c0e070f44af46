# SPDX-License-Identifier: GPL-2.0
"""Reading tables of numbers, as programs write them and as spreadsheets save them."""

import csv
import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NoReturn

from . import Failure, say
from .text import open_text

# Beyond any count of 64 bits, and far from overflowing a float in later arithmetic.
MOST_VALUE = 1e20
LEAST_SECONDS = 1e-9
MOST_LINE_LENGTH = 65536
MOST_TITLE_LINES = 100
LEAST_COLUMNS = 3
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# Marks that editors and web pages leave: byte order, no-break and zero-width space.
INVISIBLE = str.maketrans("\ufeff\xa0\u200b", "   ")


def filled(cells: list[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


class Table:
    """It is read once, a row at a time, so it may be of any length and come from a pipe."""

    # Or Markdown's fence. A spreadsheet's error, such as #DIV/0!, begins alike, but is a cell.
    comment = re.compile(r"""\s*(```|#(?![^ ,;\t]*[,;\t][ ,;\t"]*\d))""")

    def __init__(self, path: str) -> None:
        self.name = "standard input" if path == "-" else path
        self.line = 0  # on which the present row begins
        self.lines = self.read_lines(path)  # all but blank ones and comments
        self.heading: list[str] = []  # in small letters; empty in a file that has none
        self.separator = ","
        self.in_row = self.told_of_rounding = False

    def blame(self, fault: str, line: int = 0) -> NoReturn:
        raise Failure(f"{self.name}:{line or self.line}: {fault}")

    def warn(self, doubt: str) -> None:
        say(f"warning: {self.name}:{self.line}: {doubt}")

    def read_lines(self, path: str) -> Iterator[str]:
        with open_text(path) as file:
            read_line = functools.partial(file.readline, MOST_LINE_LENGTH)
            for number, line in enumerate(iter(read_line, ""), 1):
                if "\0" in line:
                    self.blame("not a text file, or not UTF-8; if it is compressed, unpack it",
                               number)
                if len(line) == MOST_LINE_LENGTH:
                    self.blame(f"the line is longer than {MOST_LINE_LENGTH - 2} letters", number)
                line = line if line.isascii() else line.translate(INVISIBLE)
                if self.in_row:
                    yield line
                elif line[0].isdigit() or line.strip() and not self.comment.match(line):
                    self.line = number
                    yield line

    def find_start(self, key: str, or_numbers: bool = False) -> bool:
        """Pass over a title, up to a heading with key or a row of numbers. False if none comes.

        The separator is the one that makes a heading or a row of numbers of the line.
        """
        names_line = 0
        for line in itertools.islice(self.lines, MOST_TITLE_LINES):
            has_names = False
            for self.separator in ";,\t":
                cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
                # "Time (s)" becomes time_s.
                names = ["_".join(re.findall("[a-z0-9]+", cell.lower())) for cell in cells]
                if key in names and len(names) > 1:
                    self.heading = names
                    return True
                if filled(cells) < LEAST_COLUMNS:
                    continue
                if or_numbers and sum(self.parse(cell) >= 0 for cell in cells) > filled(cells) / 2:
                    # Under names of the user's own, the columns could be in any order and unit.
                    if names_line:
                        self.blame("a recording's heading has time_s, and a fio log has none",
                                   names_line)
                    self.lines = itertools.chain([line], self.lines)
                    return True
                has_names = True
            names_line = self.line if has_names else names_line
        return False

    def rows(self, ragged: bool = False, lines: Iterable[str] = ()) -> Iterator[list[str]]:
        """Those that are not empty. If ragged, or between tabs, one may lack its last cells.

        They are from the rest of the file, or from lines that were taken out of it.
        """
        def feed() -> Iterator[str]:
            for line in lines or self.lines:
                self.in_row = True
                yield line
            # A note in quotes may run over several lines, but not past the last.
            if self.in_row:
                raise csv.Error

        width, ragged = len(self.heading), ragged or self.separator == "\t"
        try:
            for cells in csv.reader(feed(), delimiter=self.separator, skipinitialspace=True):
                self.in_row = False
                if not cells[0].strip() and not filled(cells):
                    continue
                if width and len(cells) != width:
                    if not ragged or filled(cells) > filled(self.heading):
                        self.blame(f"{len(cells)} columns, where the heading has {width}" +
                                   "; is there a comma in a number?" * (len(cells) > width))
                    cells += [""] * (width - len(cells))
                yield cells
        except csv.Error:
            self.blame("a quote is not closed")

    def column(self, name: str) -> int:
        found = [index for index, each in enumerate(self.heading) if each == name]
        if len(found) != 1:
            self.blame(f"columns {found[0] + 1} and {found[1] + 1} are both {name}" if found else
                       f"there is no column {name}")
        return found[0]

    def parse(self, cell: str) -> float:
        """NaN if it is no number. Where commas do not part the cells, one may be a decimal mark."""
        try:
            # fio writes a request's priority in hexadecimal.
            value = int(cell, 16) if "0x" in cell else \
                float(cell if self.separator == "," else cell.replace(",", "."))
        except ValueError:
            return math.nan
        return value if 0 <= value <= MOST_VALUE else math.nan

    def number(self, cells: list[str], column: int) -> float:
        cell = cells[column].strip() if column < len(cells) else ""
        value = self.parse(cell)
        if math.isnan(value):
            self.blame(f"column {column + 1} is '{cell[:40]}', not a count or a time in plain "
                       "digits")
        # A spreadsheet saves a number of twelve digits or more as it shows it: 1.23457E+11.
        if value >= 1e11 and re.match(r".{,7}[eE]", cell) and not self.told_of_rounding:
            self.warn(f"'{cell}' has lost its last digits, so the plot is rough")
            self.told_of_rounding = True
        return value

    def counts(self, cells: list[str], columns: Sequence[int]) -> Sequence[float]:
        """Those cells, which should be whole numbers. Plain digits need no more checks."""
        try:
            values = [int(cells[column]) for column in columns]
            if min(values) >= 0 and sum(values) <= MOST_VALUE:
                return values
        except ValueError:
            pass
        for column in columns:
            if self.separator != "," and THOUSANDS.fullmatch(cell := cells[column].strip()):
                self.blame(f"column {column + 1} is '{cell}': thousands, or a fraction? Write "
                           "plain digits")
        return [self.number(cells, column) for column in columns]

    def timed(self, names: Sequence[str]) -> Iterator[tuple[float, Sequence[float]]]:
        """Each row's time_s, and its counts in the columns of those names."""
        time, columns, before = self.column("time_s"), list(map(self.column, names)), 0.0
        for cells in self.rows():
            seconds = self.number(cells, time)
            # Thousands that were taken for a fraction end here too.
            if seconds < before:
                self.blame("time_s goes back")
            before = seconds if seconds >= LEAST_SECONDS else 0
            yield before, self.counts(cells, columns)
