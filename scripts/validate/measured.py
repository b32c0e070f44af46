# SPDX-License-Identifier: GPL-2.0
"""The measured drives: their test, their figures, and how close a run has to come to each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rdssd import Failure
from rdssd.lab import Run
from rdssd.table import THOUSANDS, Table
from timeline import Figures

HERE = Path(__file__).resolve().parent
PROTOCOL_S = 30000
MOST_VALUE, MOST_LINES = 1e9, 10000
# Each is a share of the measured figure.
BANDWIDTH_TOLERANCE = {"peak": 0.02, "avg": 0.03, "p10": 0.05, "p1": 0.05, "min": 0.10}
TIME_TOLERANCE = 0.15
# A drive that was seen to serve almost nothing for a second has to get under this.
STALL_MBPS = 60


def job_text(path: Path, **variables: object) -> str:
    text = path.read_text()
    variables.setdefault("DEVICE", "/dev/rdssd0")
    for name, value in variables.items():
        text = text.replace("${%s}" % name, str(value))
    return text


def protocol(settings: str, test: str = "sequential", size: str = "1G",
             seconds: int = PROTOCOL_S) -> Run:
    return Run(settings, job_text(HERE / "jobs" / f"{test}.fio", RANGE=size, RUNTIME=seconds))


@dataclass(frozen=True)
class Row:
    table: Table
    cells: dict[str, str]

    def text(self, column: str) -> str:
        if column not in self.cells:
            self.table.blame(f"no column '{column}'; see scripts/validate/drives.csv")
        return self.cells[column]

    def number(self, column: str) -> float:
        text = self.text(column).removeprefix(">" * (column == "period_s")).strip()
        cell = f"{column} is '{self.text(column)}'"
        if THOUSANDS.fullmatch(text):
            # Where commas part the cells, a point is most likely the decimal mark.
            if self.table.separator != "," or "," in text:
                self.table.blame(f"{cell}: thousands, or a fraction? Write {text[:-4]}{text[-3:]}, "
                                 "or fewer decimals")
            self.table.warn(f"{cell}, which is read as a fraction")
        if not (value := self.table.parse(text.replace(",", "."))) <= MOST_VALUE:
            self.table.blame(f"{cell}; write a plain number, up to {MOST_VALUE:.0f}")
        return value


def table_rows(path: Path) -> Iterator[Row]:
    table = Table(str(path))
    # The heading itself may follow a #. Below it, one takes a drive out of the table.
    table.comment = re.compile("# |```")
    if not table.find_start("peak_mbps"):
        raise Failure(f"{path}: no heading with peak_mbps; see scripts/validate/drives.csv")
    table.comment = re.compile("#|```")
    columns = {name: table.column(name) for name in table.heading if name}
    for cells in table.rows(ragged=True):
        if table.line > MOST_LINES:
            table.blame(f"more than {MOST_LINES} lines")
        yield Row(table, {name: cells[index].strip() for name, index in columns.items()})


@dataclass(frozen=True)
class Target:
    measured: float
    low: float
    high: float


Targets = dict[str, Target]  # by figure


@dataclass(frozen=True)
class Drive:
    name: str
    row: dict[str, str]
    targets: Targets

    def number(self, column: str) -> float:
        return float(self.row[column] or 0)

    def measured(self) -> Figures:
        return {figure: target.measured for figure, target in self.targets.items()}

    def misses(self, got: Figures) -> dict[str, float]:
        """The figures that are out of tolerance, each with the percentage that it is off."""
        return {figure: 100 * abs(got[figure] - target.measured) / (target.measured or 1)
                for figure, target in self.targets.items()
                if not target.low <= got[figure] <= target.high}


def around(value: float, slack: float) -> Target:
    return Target(value, value - slack, value + slack)


def bandwidth_targets(mbps: Figures) -> Targets:
    """No figure is known to better than a whole MB/s."""
    targets = {figure: around(mbps[figure], max(tolerance * mbps[figure], 0.5))
               for figure, tolerance in BANDWIDTH_TOLERANCE.items()}
    if mbps["min"] < 10:
        targets["min"] = Target(mbps["min"], 0, STALL_MBPS)
    return targets


def drop_targets(row: Row, mbps: Figures) -> Targets:
    if not row.text("period_s"):
        if row.cells.get("drop_s_lo"):
            row.table.warn("with no period_s, the drops are not fitted")
        # Blank times mean no drop, or with a deep minimum, drops that were too short to time.
        return {"drops": around(0, 0)} if mbps["min"] > 0.9 * mbps["peak"] else {}
    low, high, period = map(row.number, ("drop_s_lo", "drop_s_hi", "period_s"))
    if low > high or not period:
        row.table.blame("drop_s_lo is above drop_s_hi, or period_s is 0")
    if row.text("period_s").startswith(">"):
        return {"drops": around(1, 0), "duration": around(low, TIME_TOLERANCE * low)}
    targets = {"period": around(period, TIME_TOLERANCE * period)}
    # Durations that run to many periods say nothing about the typical drop.
    if high < 2 * period:
        targets["duration"] = Target((low + high) / 2, low, high)
    return targets


def read_bandwidths(row: Row) -> Figures:
    """Their order gives away most slips of a unit or a column."""
    mbps = {figure: row.number(f"{figure}_mbps") for figure in BANDWIDTH_TOLERANCE}
    if not mbps["peak"]:
        row.table.blame("peak_mbps is 0")
    for low, high in (("min", "p1"), ("p1", "p10"), ("p10", "peak"), ("min", "avg"),
                      ("avg", "peak")):
        if mbps[low] > mbps[high]:
            row.table.blame(f"{low}_mbps is {mbps[low]:g}, which is above "
                            f"{high}_mbps, {mbps[high]:g}")
    return mbps


def read_drives(path: Path = HERE / "drives.csv") -> dict[str, Drive]:
    drives = {}
    for row in table_rows(path):
        name, mbps = row.text("profile"), read_bandwidths(row)
        if not name:
            row.table.blame("profile is empty")
        if name in drives:
            row.table.blame(f"a second row for {name}")
        drives[name] = Drive(name, row.cells, bandwidth_targets(mbps) | drop_targets(row, mbps))
    if not drives:
        raise Failure(f"{path}: no drive; see scripts/validate/drives.csv")
    return drives


def drive_from_figures(name: str, got: Figures) -> Drive:
    """A drive that someone measured themselves."""
    targets = bandwidth_targets(got)
    if got["period"]:
        targets["period"] = around(got["period"], TIME_TOLERANCE * got["period"])
    else:
        targets["drops"] = around(got["drops"], 0)
    if got["drops"]:
        targets["duration"] = around(got["duration"], max(1, TIME_TOLERANCE * got["duration"]))
    return Drive(name, {}, targets)


def short_seconds(drive: Drive) -> int:
    """How long a run shows all the figures: a drive that recovers only repeats itself."""
    period = drive.measured().get("period")
    if drive.row.get("group") != "1" or not period:
        return PROTOCOL_S
    # Where drops are frequent, P1 lies on their edge and takes many of them to settle.
    return int(min(PROTOCOL_S, max(8.2 * period, 200 * period if period < 400 else 5000)))


def word_table(path: Path) -> dict[str, list[str]]:
    """By the first word of each line but the comments, its other words."""
    lines = path.read_text().splitlines()
    return {name: words for name, *words in map(str.split, lines) if name != "#"}


def named(letters: str) -> list[str]:
    return [f"ssd-{letter}" for letter in letters]
