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
    figure: str  # a field of Figures, or of a data sheet
    measured: float
    low: float
    high: float

    def value(self, got: object) -> float:
        return float(getattr(got, self.figure))

    def met(self, got: object) -> bool:
        return self.low <= self.value(got) <= self.high

    def percent_off(self, got: object) -> float:
        return 100 * abs(self.value(got) - self.measured) / (self.measured or 1)


@dataclass(frozen=True)
class Drive:
    name: str
    row: dict[str, str]
    targets: list[Target]

    def number(self, column: str) -> float:
        return float(self.row[column] or 0)

    def misses(self, got: object) -> list[Target]:
        return [target for target in self.targets if not target.met(got)]


def around(figure: str, value: float, slack: float) -> Target:
    return Target(figure, value, value - slack, value + slack)


def bandwidth_targets(mbps: dict[str, float]) -> list[Target]:
    """No figure is known to better than a whole MB/s."""
    targets = [around(figure, mbps[figure], max(tolerance * mbps[figure], 0.5))
               for figure, tolerance in BANDWIDTH_TOLERANCE.items()]
    if mbps["min"] < 10:
        targets[-1] = Target("min", mbps["min"], 0, STALL_MBPS)
    return targets


def drop_targets(row: Row, mbps: dict[str, float]) -> list[Target]:
    if not row.text("period_s"):
        if row.cells.get("drop_s_lo"):
            row.table.warn("with no period_s, the drops are not fitted")
        # Blank times mean no drop, or with a deep minimum, drops that were too short to time.
        return [around("drops", 0, 0)] if mbps["min"] > 0.9 * mbps["peak"] else []
    low, high, period = map(row.number, ("drop_s_lo", "drop_s_hi", "period_s"))
    if low > high or not period:
        row.table.blame("drop_s_lo is above drop_s_hi, or period_s is 0")
    if row.text("period_s").startswith(">"):
        return [around("drops", 1, 0), around("duration", low, TIME_TOLERANCE * low)]
    targets = [around("period", period, TIME_TOLERANCE * period)]
    # Durations that run to many periods say nothing about the typical drop.
    if high < 2 * period:
        targets.append(Target("duration", (low + high) / 2, low, high))
    return targets


def read_bandwidths(row: Row) -> dict[str, float]:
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
        drives[name] = Drive(name, row.cells, bandwidth_targets(mbps) + drop_targets(row, mbps))
    if not drives:
        raise Failure(f"{path}: no drive; see scripts/validate/drives.csv")
    return drives


def drive_from_figures(name: str, got: Figures) -> Drive:
    """A drive that someone measured themselves."""
    targets = bandwidth_targets({figure: getattr(got, figure) for figure in BANDWIDTH_TOLERANCE})
    if got.period:
        targets.append(around("period", got.period, TIME_TOLERANCE * got.period))
    else:
        targets.append(around("drops", got.drops, 0))
    if got.drops:
        targets.append(around("duration", got.duration, max(1, TIME_TOLERANCE * got.duration)))
    return Drive(name, {}, targets)


def short_seconds(drive: Drive) -> int:
    """How long a run shows all the figures: a drive that recovers only repeats itself."""
    period = next((t.measured for t in drive.targets if t.figure == "period"), 0)
    if drive.row.get("group") != "1" or not period:
        return PROTOCOL_S
    # Where drops are frequent, P1 lies on their edge and takes many of them to settle.
    return int(min(PROTOCOL_S, max(8.2 * period, 200 * period if period < 400 else 5000)))


def fitted_settings() -> dict[str, list[str]]:
    lines = (HERE / "fitted.txt").read_text().splitlines()
    return {words[0]: words[1:] for words in map(str.split, lines) if words[0] != "#"}


def named(letters: str) -> list[str]:
    return [f"ssd-{letter}" for letter in letters]
