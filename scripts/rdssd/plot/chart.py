# SPDX-License-Identifier: GPL-2.0
"""Laying out a figure, as a script for gnuplot."""

import math
from collections.abc import Iterator

from .figure import BANDWIDTH, LATENCY, OTHER, PANELS, PATROL, RECLAIM, RETRY, WRITE, Figure, Series
from .gnuplot import begin, block, colour, quoted

# The layout, in pixels.
WIDTH, TITLE_HEIGHT, AXIS_HEIGHT = 960, 28, 56
FIRST_HEIGHT, LATENCY_HEIGHT, OTHER_HEIGHT, HEAT_HEIGHT = 240, 170, 110, 180
GAP, KEY_ROW = 34, 18  # above each panel, for its key; and for each further row of that
KEY_WIDTH, KEY_LETTER, KEY_SAMPLE = 730, 9, 50
# Latency gets a logarithmic axis if its values differ by more than this factor.
MOST_LINEAR = 30


def tics(axis: str, low: float, high: float, count: float) -> str:
    """At most about count round values, such as 2.5M, which gnuplot's formats cannot give."""
    least = max((high - low) / count, 1e-300)
    ten = 10.0 ** math.floor(math.log10(least))
    step = ten * (2 if least <= 2 * ten else 5 if least <= 5 * ten else 10)
    unit, letter = (1, "") if high < 1e4 else (1000, "k") if high < 1e6 else (1000000, "M")
    values = ((math.ceil(low / step) + index) * step for index in range(int(count) + 1))
    return f"set {axis}tics (" + ", ".join(f"'{tic / unit:g}{letter * (tic > 0)}' {tic:.9g}"
                                           for tic in values if tic <= high) + ")"


def points(series: Series) -> Iterator[tuple[float, ...]]:
    """With an empty row for a time that has no value."""
    before = math.inf
    for start, end, value in series:
        if start - before > (end - start) / 100:
            yield ()
        yield start, (before := end), value


class Chart:
    def __init__(self, figure: Figure, ending: str) -> None:
        self.figure, self.ending = figure, ending
        self.sources = list(dict.fromkeys(series.source for series in figure.series))
        self.several = len(self.sources) > 1
        self.numbers = {series: number for number, series in enumerate(figure.series)}
        self.panels = {panel: drawn for panel in PANELS if (drawn := [
            each for each in figure.series if each.panel == panel and each.role != PATROL])}
        # Behind the bandwidth: bands where the drive reclaims or patrols, and a strip for retries.
        self.marks = [each for each in figure.series if figure.recordings == 1 and
                      ending != ".txt" and each.role in (RETRY, RECLAIM, PATROL)]
        self.end = max([*(each.ends[-1] for each in figure.series), *figure.heat[-4:-3]])
        # The height that is not yet used.
        self.top = AXIS_HEIGHT + (GAP + HEAT_HEIGHT) * bool(figure.heat) + sum(
            GAP + (self.key_rows(panel) - 1) * KEY_ROW + self.height_of(panel)
            for panel in self.panels)
        self.height = self.top + TITLE_HEIGHT

    def title(self, series: Series) -> str:
        return f"{series.source.label}: " * self.several + series.label

    def height_of(self, panel: str) -> int:
        if panel == next(iter(self.panels)):
            return FIRST_HEIGHT
        return LATENCY_HEIGHT if panel == LATENCY else OTHER_HEIGHT

    def key_rows(self, panel: str) -> int:
        """gnuplot makes no room for a key, and gives each entry the width of the longest."""
        entries = self.panels[panel] + self.marks * (panel == BANDWIDTH)
        width = KEY_SAMPLE + KEY_LETTER * max(len(self.title(each)) for each in entries)
        return math.ceil(len(entries) / max(KEY_WIDTH // width, 1))

    def spans(self, series: Series) -> list[tuple[float, float]]:
        """Those in which the series is not zero, each wide enough to see."""
        spans: list[list[float]] = []
        for start, end, value in series:
            if value and spans and start <= spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], end)
            elif value:
                spans.append([start, max(start + 2 * self.end / WIDTH, end)])
        return [(start, min(end, self.end)) for start, end in spans]

    def place(self, height: int, rows: int, label: str) -> Iterator[str]:
        key, top = self.top - GAP * 0.3, self.top - GAP - (rows - 1) * KEY_ROW
        self.top = top - height
        yield f"set tmargin at screen {top / self.height:g}"
        yield f"set bmargin at screen {self.top / self.height:g}"
        yield (f"set key at graph 1, screen {key / self.height:g} right top vertical "
               f"maxrows {rows} samplen 2 reverse Left\nset ylabel '{label}'")
        if self.top == AXIS_HEIGHT:
            yield "set format x '%.9g'\nset xlabel 'seconds'"

    def mark(self, series: Series, top: float) -> str:
        height, shade = (top / 50, 1.0) if series.role == RETRY else (top, 0.2)
        return (f"$spans{self.numbers[series]} using 1:(0):1:2:(0):({height:g}) with boxxyerror "
                f"fill transparent solid {shade:g} noborder linecolor '{colour(series.role)}' "
                f"title '{series.label}'")

    def line(self, series: Series) -> str:
        """One source is coloured by what it measures, and several by source. A maximum is pale."""
        # Latency has gaps, where no request ended, and a value between two of them needs a dot.
        style = "points pointtype 7" if len(series.values) == 1 else \
            "linespoints pointtype 7 pointsize 0.3" if series.panel == LATENCY else "lines"
        width = 1 if len(series.values) > 500 or series.is_maximum else 2
        rgb = colour(self.sources.index(series.source) if self.several else series.role)
        dashes = {WRITE: 2, OTHER: 4}.get(series.role, 1) if self.several else 1
        return (f"$series{self.numbers[series]} using (($1 + $2) / 2):3 with {style} linewidth "
                f"{width} linecolor '#{'90' * series.is_maximum}{rgb[1:]}' dashtype {dashes} "
                f"title {quoted(self.title(series))}")

    def panel(self, panel: str, drawn: list[Series]) -> Iterator[str]:
        least = min(min(filter(None, series.values)) for series in drawn)
        most = max(max(series.values) for series in drawn)
        if panel == LATENCY and most > MOST_LINEAR * least:
            yield f"set yrange [{10.0 ** math.floor(math.log10(least)):g}:{most * 1.3:g}]"
            yield "set logscale y\nset ytics autofreq"
        else:
            yield f"set yrange [0:{most * 1.05:g}]"
            yield tics("y", 0, most * 1.05, self.height_of(panel) / 30)
        yield from self.place(self.height_of(panel), self.key_rows(panel), panel)
        marks = [self.mark(series, most * 1.05) for series in self.marks if panel == BANDWIDTH]
        yield f"plot {', '.join([*marks, *map(self.line, drawn)])}, NaN notitle\nunset logscale y"

    def heat_map(self) -> Iterator[str]:
        starts, ends, lows, highs, values = (self.figure.heat[index::5] for index in range(5))
        unit, name = (1 << 30, "GiB") if max(highs) > 1 << 30 else (1 << 20, "MiB")
        low, high, most = min(lows) / unit, max(highs) / unit, max(max(values), 1)
        yield from block("heat", zip(starts, ends, (each / unit for each in lows),
                                     (each / unit for each in highs), values))
        yield from self.place(HEAT_HEIGHT, 1, f"address, {name}")
        yield f"""{tics("y", low, high, 6)}
{tics("cb", 0, most, 6)}
unset grid
set yrange [{low:.9g}:{high:.9g}]
set cbrange [0:{most:g}]
set palette defined (0 '#fdf3d0', 1 '#f2b24c', 2 '#c8401e', 3 '#4a0d1c')
set cblabel offset 1 {quoted(self.figure.heat_column)}
plot $heat using 1:3:1:2:3:4:5 with boxxyerror fill solid 1 linecolor palette notitle"""

    def script(self) -> Iterator[str]:
        for series, number in self.numbers.items():
            yield from block(f"series{number}", points(series))
            if series in self.marks:
                yield from block(f"spans{number}", self.spans(series))
        yield from begin(self.ending, WIDTH, self.height)
        yield f"set xrange [0:{self.end:.9g}]\nset format x ''"
        yield f"set lmargin at screen {0.22 if self.ending == '.txt' else 0.105}"
        yield f"set rmargin at screen {0.87 if self.figure.heat else 0.97}"
        yield f"set multiplot title {quoted(self.figure.title)}"
        for panel, drawn in self.panels.items():
            yield from self.panel(panel, drawn)
        if self.figure.heat:
            yield from self.heat_map()
        yield "unset multiplot"
