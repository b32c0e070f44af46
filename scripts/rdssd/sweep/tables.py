# SPDX-License-Identifier: GPL-2.0
"""Figures as CSV, and as a table to read."""

from __future__ import annotations

import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Sequence

from ..chance import difference
from ..text import aligned, one_line
from .points import Point, grouped

# Heading, figure and unit.
SHOWN = (("MB/s", "mbps", 1), ("P1 MB/s", "p1_mbps", 1), ("P99 us", "p99_us", 1),
         ("first slowdown s", "first_slowdown_s", 1), ("flash GB", "flash_write_bytes", 1e9),
         ("erases", "erases", 1))


def cell(value: str | float) -> str:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, str):
        return "'" * bool(re.match(r"\s*[-+=@]", value)) + one_line(value)
    if isinstance(value, int):
        return str(value)
    return f"{value:.12g}" if math.isfinite(value) else ""


def as_csv(rows: Iterable[Sequence[str | float]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()


def summary_csv(points: list[Point], axis: str, figures: list[str]) -> str:
    """A difference is from the point that has the first value of the axis."""
    names = list(points[0].axes)
    last = ["unsupported"] * any(point.unsupported for point in points)
    rows: list[Sequence[str | float]] = [[*names, "figure", "runs", "mean", "low", "high",
                                          "diff", "diff_low", "diff_high", *last]]
    for group in grouped(points, [name for name in names if name != axis]):
        for point, figure in itertools.product(group, figures):
            count, mean, half = point.estimate(figure)
            gap, gap_half = difference(point.values(figure),
                                       {} if point is group[0] else group[0].values(figure))
            rows.append([*point.axes.values(), figure, count, mean, mean - half, mean + half,
                         gap, gap - gap_half, gap + gap_half,
                         *(int(figure in point.unsupported) for _ in last)])
    return as_csv(rows)


def shown(point: Point, figure: str, unit: float) -> str:
    count, mean, half = point.estimate(figure)
    if math.isnan(mean):
        never = point.seeds and len(point.values(figure)) == len(point.seeds)
        return f"in {count} of {len(point.seeds)}" if count else "never" if never else "-"
    mean, half = mean / unit, half / unit
    places = max(0, 2 - math.floor(math.log10(mean))) if mean else 0
    mark = "?" * (figure in point.unsupported)
    return f"{mean:.{places}f}{mark}" + ("" if math.isnan(half) else f" +-{half:.{places}f}")


def summary_table(points: list[Point], names: list[str]) -> list[str]:
    rows = [[*names, "runs", *(heading for heading, _, _ in SHOWN)]]
    rows += [[*(one_line(point.axes[name]) for name in names), str(len(point.seeds)),
              *(shown(point, figure, unit) for _, figure, unit in SHOWN)] for point in points]
    return aligned(rows, len(names))
