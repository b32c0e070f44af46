# SPDX-License-Identifier: GPL-2.0
"""Grids of bandwidth plots, drawn by gnuplot."""

import math
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from simulator import Failure
from timeline import Series

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
PANEL_PIXELS = (400, 240)
# A longer series is drawn as the lowest, mean and highest of each of this many stretches.
STRETCHES = 300


@dataclass
class Panel:
    title: str
    lines: dict[str, Series]  # by label; an empty label is left out of the key
    marks: dict[str, float] = field(default_factory=dict)  # levels to compare with
    xlabel: str = "seconds"
    ylabel: str = "MB/s"


def data_block(name: str, series: Series) -> str:
    parts = np.array_split(series, min(STRETCHES, len(series)))
    starts = np.cumsum([0] + [len(part) for part in parts])
    rows = [f"{start + len(part) / 2} {part.min():.4g} {part.mean():.4g} {part.max():.4g}"
            for start, part in zip(starts, parts)]
    return "\n".join([f"${name} << END", *rows, "END"])


def panel_script(panel: Panel) -> tuple[list[str], str]:
    """The data of each line, named by its place in the whole figure, and the commands."""
    top = max([float(series.max()) for series in panel.lines.values()] + [*panel.marks.values()])
    length = max(map(len, panel.lines.values()))
    blocks, curves = [], []
    for index, (label, series) in enumerate(panel.lines.items()):
        name, colour = f"d{id(panel)}_{index}", COLOURS[index % len(COLOURS)]
        blocks.append(data_block(name, series))
        curves.append(f"${name} using 1:2:4 with filledcurves lc '{colour}' notitle")
        curves.append(f"${name} using 1:3 with lines lc '{colour}' title '{label}'")
    for index, (label, level) in enumerate(panel.marks.items()):
        curves.append(f"{level} lc 'black' dt {index + 1} title '{label}'")
    return blocks, (f"set title '{panel.title}' offset 0,-0.8\n"
                    f"set xlabel '{panel.xlabel}' offset 0,0.6\n"
                    f"set ylabel '{panel.ylabel}' offset 1,0\n"
                    f"set xtics {float(f'{length / 3:.1g}')}\n"
                    f"plot [0:{length}][0:{1.08 * top or 1}] " + ", ".join(curves))


def draw(path: Path, panels: list[Panel], columns: int) -> None:
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    scripts = [panel_script(panel) for panel in panels]
    script = "\n".join([
        f"set terminal pngcairo noenhanced font 'sans,9' "
        f"size {columns * PANEL_PIXELS[0]},{rows * PANEL_PIXELS[1]}",
        *(block for blocks, _ in scripts for block in blocks),
        "set style fill transparent solid 0.25 noborder",
        "set key bottom left horizontal reverse Left samplen 2 font ',8'",
        "set tics nomirror; set border 3; set format x '%.0f'; set rmargin 4",
        f"set multiplot layout {rows},{columns}",
        *(commands for _, commands in scripts),
        "unset multiplot\n"])
    try:
        done = subprocess.run(["gnuplot"], input=script.encode(), capture_output=True)
    except FileNotFoundError:
        raise Failure("gnuplot is missing; run scripts/install-deps.sh plot") from None
    if done.returncode:
        raise Failure(f"gnuplot: {done.stderr.decode().strip()}")
    path.write_bytes(done.stdout)
