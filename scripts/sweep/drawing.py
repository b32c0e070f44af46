# SPDX-License-Identifier: GPL-2.0
"""The plots, as grids for rdssdctl: a line for each value of one axis, and panels for the rest."""

from __future__ import annotations

import subprocess
from pathlib import Path

from . import one_line, say, tool
from .points import Point, grouped, label

AXES = {"bandwidth": "MB/s", "latency": "P99 latency, ms", "writes": "GB written to flash"}
PANELS_A_PAGE = 24


def panel(points: list[Point], name: str, axis: str, others: list[str]) -> str:
    lines = []
    for point in points:
        if len(point.bands.get(name, ())):
            lines.append("line\t" + (label(point.axes, [axis]) if axis == "fit" else
                                     one_line(point.axes.get(axis, ""))))
            lines += ["\t".join(f"{value:.7g}" for value in row) for row in point.bands[name]]
    title = label(points[0].axes, others or ["workload"] * (axis != "workload"))
    return "\n".join([f"panel\t{title}\tseconds\t{AXES[name]}", *lines, ""]) if lines else ""


def draw(folder: Path, points: list[Point], varied: list[str], axis: str) -> bool:
    ctl = tool("rdssdctl", "RDSSDCTL")
    axis = axis or "fit" * ("fit" in varied)
    others = [name for name in varied if name != axis]
    # A row for the values of the last axis, if they fit.
    columns = len(grouped(points, others[-1:]))
    columns = 2 if columns < 3 or columns == 4 else 3
    if not any(point.bands for point in points):
        say("no run has a whole sample, so there are no plots; try a shorter --stats-interval")
    for name in AXES:
        panels = [text for group in grouped(points, others)
                  if (text := panel(group, name, axis, others))]
        for page, first in enumerate(range(0, len(panels), PANELS_A_PAGE), 1):
            path = folder.absolute() / f"{name}{f'-{page}' * (page > 1)}.png"
            grid = "".join(panels[first:first + PANELS_A_PAGE])
            if subprocess.run([ctl, "plot", "--grid", str(columns), "--output", path, "-"],
                              input=grid.encode(), stdout=subprocess.DEVNULL).returncode:
                return False
    return True
