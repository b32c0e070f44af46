# SPDX-License-Identifier: GPL-2.0
"""Grids of bandwidth plots, drawn by rdssdctl."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from simulator import CTL, Failure
from timeline import Series

# A longer series is drawn as the lowest, mean and highest of each of this many stretches.
STRETCHES = 300


@dataclass
class Panel:
    title: str
    lines: dict[str, Series]  # by label; an empty label is left out of the key
    marks: dict[str, float] = field(default_factory=dict)  # levels to compare with
    xlabel: str = "seconds"
    ylabel: str = "MB/s"


def panel_rows(panel: Panel) -> Iterator[tuple[object, ...]]:
    yield "panel", panel.title, panel.xlabel, panel.ylabel
    for label, series in panel.lines.items():
        yield "line", label
        end = 0
        for part in np.array_split(series, min(STRETCHES, len(series))):
            end += len(part)
            yield end - len(part) / 2, part.min(), part.mean(), part.max()
    for label, level in panel.marks.items():
        yield "level", label, level


def draw(path: Path, panels: list[Panel], columns: int) -> None:
    text = "\n".join("\t".join(map(str, row)) for panel in panels for row in panel_rows(panel))
    done = subprocess.run([str(CTL), "plot", f"--grid={columns}", f"--output={path}", "-"],
                          input=text, text=True, capture_output=True)
    if done.returncode:
        raise Failure(done.stderr.strip())
