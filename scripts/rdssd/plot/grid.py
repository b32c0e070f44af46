# SPDX-License-Identifier: GPL-2.0
"""A grid of panels with lines in bands, bars and levels, as a script for gnuplot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..table import Table
from .gnuplot import COLOURS, begin, block, colour, quoted, render

ROW_WIDTH = 1440
SAME_SCALE = "GPVAL_Y_MAX"  # gnuplot's name for the top of the panel before
# Hollow markers, which show through one another; and how many a line has.
MARKERS, MARKERS_A_LINE = (4, 6, 8, 10, 12, 1, 2, 3, 14, 7), 5
# The key goes below the panels if one has more lines than this, or more curves of any kind.
INSIDE_LINES, INSIDE_CURVES = 2, 5
KEY_ROW, KEY_LETTER, KEY_SAMPLE = 15, 7, 45
# The values in a row of each kind of curve. A line has x, lowest, mean and highest; bars have
# two numbers that name one, and its height; and a level has one row, with its height.
ROW_VALUES = {"line": 4, "bars": 3, "level": 1}


@dataclass
class Curve:
    kind: str
    label: str  # an empty one is left out of the key
    rows: list[tuple[float, ...]]


@dataclass
class Panel:
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    curves: list[Curve] = field(default_factory=list)
    top: str = ""  # of the scale: a number or SAME_SCALE, unless the curves are to decide

    def of_kind(self, *kinds: str) -> list[Curve]:
        return [curve for curve in self.curves if curve.kind in kinds]

    def key_rows(self, width: int) -> int:
        letters = [len(curve.label) for curve in self.curves if curve.label]
        per_row = (width - 2 * KEY_SAMPLE) // (KEY_SAMPLE + KEY_LETTER * max(letters, default=0))
        return math.ceil(len(letters) / max(per_row, 1))


def clause(curve: Curve, data: str, index: int, size: int) -> str:
    """The index counts the panel's lines and bars, and the size is that of a marker."""
    look, title = f"linecolor '{colour(index)}'", f"title {quoted(curve.label)}"
    if curve.kind == "bars":
        return (f'${data} using 3:xtic(strcol(1) . "\\n" . strcol(2)) with histograms '
                f"fill solid noborder {look} {title}")
    marker = f"pointtype {MARKERS[index % len(MARKERS)]}"
    # The line's own points are for the key.
    text = (f"${data} using 1:2:4 with filledcurves fill transparent solid 0.25 noborder {look} "
            f"notitle, ${data} using 1:3 with linespoints {marker} pointsize {size} "
            f"pointinterval 1000000 dashtype {1 + index // len(COLOURS)} {look} {title}")
    if len(curve.rows) == 1:
        return f"{text}, ${data} using 1:3:2:4 with yerrorbars {marker} {look} notitle"
    # Each line has its markers at other rows, so that lines which coincide all show.
    step = max(math.ceil(len(curve.rows) / MARKERS_A_LINE), 1)
    return (f"{text}, ${data} every {step}::{step * (index % len(COLOURS)) // len(COLOURS)} "
            f"using 1:3 with points pointsize {size} {marker} {look} notitle")


def panel_script(panel: Panel, drawn: int, key_outside: bool) -> Iterator[str]:
    """The panels before it have drawn so many lines and bars."""
    lines, clauses, levels, index = panel.of_kind("line"), [], 0, 0
    for curve in panel.curves:
        if curve.kind == "level":
            levels += 1
            clauses.append(f"{curve.rows[0][0]:.9g} linecolor 'black' dashtype {levels} "
                           f"title {quoted(curve.label)}")
        else:
            yield from block(f"c{drawn + index + 1}", curve.rows)
            clauses.append(clause(curve, f"c{drawn + index + 1}", index, int(len(lines) > 1)))
            index += 1
    for name in "title", "xlabel", "ylabel":
        yield f"set {name} {quoted(getattr(panel, name))}"
    above_zero = any(any(row[2:] or row) for curve in panel.curves for row in curve.rows)
    yield f"set yrange [0:{panel.top or ('*' if above_zero else 1)}]"
    yield f"set key {'below height 1' if key_outside else 'bottom' if lines else 'top'}"
    if lines:
        end = max((row[0] for curve in lines for row in curve.rows), default=0) or 1
        yield f"set xrange [0:{end * 1.002:.9g}]\nset xtics {end / 3:.0e}\nset xlabel offset 0,0.5"
    else:
        yield "set xrange [*:*]\nset xtics auto\nset xlabel offset 0,-0.7"
    yield f"plot {', '.join([*clauses, 'NaN notitle'])}"


def script(panels: list[Panel], columns: int, ending: str) -> Iterator[str]:
    width, columns = ROW_WIDTH // columns, min(columns, len(panels))
    rows, drawn = math.ceil(len(panels) / columns), 0
    key_outside = any(len(panel.of_kind("line")) > INSIDE_LINES or
                      len(panel.of_kind("line", "bars")) > INSIDE_CURVES for panel in panels)
    key_height = key_outside * (max(panel.key_rows(width) for panel in panels) + 1) * KEY_ROW
    yield from begin(ending, columns * width, rows * (width * 5 // 8 + key_height))
    yield "set key left horizontal reverse Left samplen 1 font ',9'\nset rmargin 4"
    yield "set title offset 0,-0.6\nset ylabel offset 1\nset format x '%.9g'"
    yield f"set multiplot layout {rows},{columns}"
    for panel in panels:
        yield from panel_script(panel, drawn, key_outside)
        drawn += len(panel.of_kind("line", "bars"))
    yield "unset multiplot"


def draw(path: Path, panels: list[Panel], columns: int) -> None:
    path.write_bytes(render(script(panels, columns, path.suffix)))


def read_grid(table: Table) -> list[Panel]:
    """The file of rdssdctl plot --grid, whose help describes it."""
    panels: list[Panel] = []
    for line in table.lines:
        kind, *rest = cells = line.strip().split("\t")
        curves = panels[-1].curves if panels else []
        if kind == "panel":
            title, xlabel, ylabel, scale, *_ = *rest, "", "", "", ""
            top = SAME_SCALE if panels and scale == "same-scale" else ""
            panels.append(Panel(title, xlabel, ylabel, top=top))
        elif kind[0] <= "9":
            if not curves or curves[-1].kind == "level":
                table.blame("numbers belong after 'line' or 'bars'")
            values = ROW_VALUES[curves[-1].kind]
            curves[-1].rows.append(tuple(table.number(cells, index) for index in range(values)))
            if len(cells) > values:
                table.blame(f"more than {values} values")
        elif not panels:
            table.blame("a grid starts with a panel")
        elif kind not in ROW_VALUES:
            table.blame(f"'{kind[:40]}' is none of panel, line, bars and level")
        else:
            curves.append(Curve(kind, "".join(rest[:1]),
                                [(table.number(cells, 2),)] if kind == "level" else []))
    if not any(panel.of_kind("line", "bars") for panel in panels):
        table.blame("there is nothing to plot")
    return panels
