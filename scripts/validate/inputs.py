# SPDX-License-Identifier: GPL-2.0
"""Reading what users bring: a table, as a spreadsheet may have saved it, and fio's logs."""

import csv
import itertools
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simulator import CTL, Failure
from timeline import Series

NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE | re.ASCII)
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
MOST_VALUE = 1e9
MOST_LINES = 10000
MOST_LINE_LENGTH = 65536


@dataclass(frozen=True)
class Row:
    place: str  # the file and the line
    cells: dict[str, str]
    separator: str

    def text(self, column: str) -> str:
        if column not in self.cells:
            raise Failure(f"{self.place}: no column '{column}'; see scripts/validate/drives.csv")
        return self.cells[column]

    def number(self, column: str) -> float:
        text = self.text(column).removeprefix(">" * (column == "period_s")).strip()
        cell = f"{self.place}: {column} is '{self.text(column)}'"
        if THOUSANDS.fullmatch(text):
            # Where commas part the cells, a point is most likely the decimal mark.
            if self.separator != "," or "," in text:
                raise Failure(f"{cell}: thousands, or a fraction? Write {text[:-4]}{text[-3:]}, "
                              "or fewer decimals")
            print(f"warning: {cell}, which is read as a fraction", file=sys.stderr)
        if not NUMBER.fullmatch(text) or float(text.replace(",", ".")) > MOST_VALUE:
            raise Failure(f"{cell}; write a plain number, up to {MOST_VALUE:.0f}")
        return float(text.replace(",", "."))


def read_lines(path: Path, most: int = MOST_LINES) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MOST_LINE_LENGTH), "")):
            if "\0" in line:
                raise Failure(f"{path}: not UTF-8 text; save it as that")
            if number == most:
                raise Failure(f"{path}: more than {most} lines")
            yield line


def table_rows(path: Path, key: str) -> Iterator[Row]:
    """The heading is the first line that has the column key, and shows the separator."""
    lines = read_lines(path)
    try:
        for start, line in enumerate(lines):
            separator = max(",;\t", key=line.count)
            heading = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = ["_".join(re.findall(r"[a-z0-9]+", name.lower())) for name in heading]
            if key in names and not line.startswith("# "):
                break
        else:
            raise Failure(f"{path}: no heading with {key}; see scripts/validate/drives.csv")
        for name in filter(None, names):
            if names.count(name) > 1:
                raise Failure(f"{path}:{start + 1}: two columns are {name}")
        uncommented = ("" if line.startswith(("#", "```")) else line for line in lines)
        reader = csv.reader(uncommented, delimiter=separator, skipinitialspace=True)
        for row in reader:
            place, cells = f"{path}:{start + 1 + reader.line_num}", [cell.strip() for cell in row]
            if any(cells[len(names):]):
                raise Failure(f"{place}: {len(cells)} columns, where the heading has {len(names)}; "
                              "is there a comma in a number?")
            if any(cells):
                yield Row(place, dict(zip(names, itertools.chain(cells, itertools.repeat("")))),
                          separator)
    except csv.Error as error:
        raise Failure(f"{path}: {error}") from None


def read_log(path: Path, stonewall: str | None) -> Series:
    """MB/s read in each second, from the points that rdssdctl would plot."""
    done = subprocess.run([str(CTL), "plot", "--script", "--window=1", "--log-kind=bw", "--title=",
                           *([f"--stonewall={stonewall}"] if stonewall else []), "--", str(path)],
                          capture_output=True, text=True, errors="replace")
    remarks = re.sub(r"(?m)^rdssdctl: ", "", done.stderr)
    if done.returncode:
        raise Failure(remarks.strip())
    print(remarks, end="", file=sys.stderr)
    if not re.search(r"\$series0 using [^,]* title 'read', ", done.stdout):
        raise Failure(f"{path} has no reads")
    if other := re.search(r" title '(write|trim)', ", done.stdout):
        raise Failure(f"{path} has {other[1]}s too, which slow its reads; a fit needs a log of "
                      "reads alone, from scripts/validate/jobs/sequential.fio")
    points = np.loadtxt(done.stdout.partition("\nEND")[0].splitlines()[1:], ndmin=2)
    seconds = points[:, 1] - points[:, 0]
    if seconds.max() > 1.5:
        raise Failure(f"{path} is too long to fit; cut it to 4,000,000 s")
    series = points[seconds > 0.5, 2]
    # Where the start of a log was cut off, its first second may be a part of one.
    start = int(np.argmax(np.append(series, 1) > 0))
    return np.asarray(series[start + (start > 0):])
