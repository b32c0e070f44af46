# SPDX-License-Identifier: GPL-2.0
"""A sweep's plots: a line for each value of one axis, and panels for the rest."""

from pathlib import Path

from .. import say
from ..plot import grid
from ..text import one_line
from .points import Point, grouped, label

AXES = {"bandwidth": "MB/s", "latency": "P99 latency, ms", "writes": "GB written to flash"}
PANELS_A_PAGE = 24


def panel(points: list[Point], name: str, axis: str, others: list[str]) -> grid.Panel:
    lines = [grid.Curve("line", label(point.axes, [axis]) if axis == "fit" else
                        one_line(point.axes.get(axis, "")), list(map(tuple, point.bands[name])))
             for point in points if len(point.bands.get(name, ()))]
    title = label(points[0].axes, others or ["workload"] * (axis != "workload"))
    return grid.Panel(title, "seconds", AXES[name], lines)


def draw(folder: Path, points: list[Point], varied: list[str], axis: str) -> None:
    axis = axis or "fit" * ("fit" in varied)
    others = [name for name in varied if name != axis]
    # A row for the values of the last axis, if they fit.
    columns = len(grouped(points, others[-1:]))
    columns = 2 if columns < 3 or columns == 4 else 3
    if not any(point.bands for point in points):
        say("no run has a whole sample, so there are no plots; try a shorter --stats-interval")
    for name in AXES:
        panels = [each for group in grouped(points, others)
                  if (each := panel(group, name, axis, others)).curves]
        for page, first in enumerate(range(0, len(panels), PANELS_A_PAGE), 1):
            grid.draw(folder / f"{name}{f'-{page}' * (page > 1)}.png",
                      panels[first:first + PANELS_A_PAGE], columns)
