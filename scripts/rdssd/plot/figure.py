# SPDX-License-Identifier: GPL-2.0
"""A figure: series in panels above one another, on one axis of time."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

# The panels from the top down, each by the label of its axis.
PANELS = BANDWIDTH, IOPS, LATENCY, RETRIES, INTERNAL = (
    "MB/s", "IOPS", "latency, ms", "retry steps/s", "moved MB/s")
# What a series measures, which is also the number of its colour. Patrols are shaded, not drawn.
READ, WRITE, RETRY, RECLAIM, OTHER, PATROL = range(6)
# By kind of fio log: its panel, and how many of its units make one of the panel's.
KINDS = {"bw": (BANDWIDTH, 1e6 / 1024), "iops": (IOPS, 1), "lat": (LATENCY, 1e6),
         "clat": (LATENCY, 1e6), "slat": (LATENCY, 1e6)}
MOST_JOBS = 4096  # in a run of fio


@dataclass(eq=False)
class Source:
    """A recording, or a run of fio."""

    label: str


class Series:
    """Values, each over a span of seconds. They are in arrays, as there may be millions."""

    def __init__(self, source: Source, panel: str, role: int, label: str,
                 is_maximum: bool = False) -> None:
        self.source, self.panel, self.role, self.label = source, panel, role, label
        self.is_maximum = is_maximum  # of what another series has the mean of
        self.starts, self.ends, self.values = array("d"), array("d"), array("d")

    def add(self, start: float, end: float, value: float) -> None:
        self.starts.append(start)
        self.ends.append(end)
        self.values.append(value)

    def __iter__(self) -> Iterator[tuple[float, float, float]]:
        return zip(self.starts, self.ends, self.values)


@dataclass
class Figure:
    title: str = ""
    window: float = 0  # to average over, in seconds; 0 if the user gave none
    heat_column: str = "worst_stress"
    series: list[Series] = field(default_factory=list)
    recordings: int = 0
    # For each cell of the heat map: its start, end, lowest byte, highest byte and value.
    heat: "array[float]" = field(default_factory=lambda: array("d"))

    def most_points(self) -> int:
        """A series is averaged over longer windows sooner than it grows past this."""
        return 1 << 22 if self.window else 1 << 17
