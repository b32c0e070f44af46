# SPDX-License-Identifier: GPL-2.0
"""Reading the files of rdssdctl record and of rdssd-sim --stats-log, and heat maps."""

from array import array

from .. import say
from ..table import Table
from .figure import (BANDWIDTH, INTERNAL, LATENCY, OTHER, PATROL, READ, RECLAIM, RETRIES, RETRY,
                     WRITE, Figure, Series, Source)

MOST_CELLS = 4000000
# A series is the growth a second of one column, over a divisor.
MEASURES = ((BANDWIDTH, READ, "read", 1e6, "host_read_bytes"),
            (BANDWIDTH, WRITE, "write", 1e6, "host_write_bytes"),
            (RETRIES, RETRY, "retries", 1, "read_retries"),
            (INTERNAL, RECLAIM, "reclaim", 1e6, "reclaim_write_bytes"),
            (INTERNAL, OTHER, "GC and other moves", 1e6, "nand_write_bytes"),
            (INTERNAL, PATROL, "patrol", 1, "patrol_page_reads"))
COLUMNS = [measure[-1] for measure in MEASURES]


class Totals:
    """The rows that are kept, from 0 on: their times, totals, and worst P99 since the last."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.times, self.worst_ms = array("d", [0]), array("d", [0])
        self.columns = [array("d", [0]) for _ in COLUMNS]

    def add(self, time: float, totals: list[float], worst_ms: float) -> None:
        for name, column, total in zip(COLUMNS, self.columns, totals):
            if total < column[-1]:
                self.table.blame(f"{name} falls; it must be a total")
            column.append(total)
        self.times.append(time)
        self.worst_ms.append(worst_ms)

    def halve(self) -> None:
        """Drop every other row. So a rate is averaged, and a percentile keeps its worst."""
        self.worst_ms[1:] = array("d", (max(pair) for pair in
                                        zip(self.worst_ms[1::2], self.worst_ms[2::2])))
        for column in self.times, *self.columns:
            del column[1::2]


def read_recording(figure: Figure, table: Table, source: Source) -> None:
    # P99 is in the model's time, which time_scale stretches.
    p99 = ["read_p99_ns", *["time_scale"] * ("time_scale" in table.heading)]
    p99 *= "read_p99_ns" in table.heading
    kept, window = Totals(table), figure.window
    time = gap = worst_ms = 0.0
    for now, counts in table.timed([*COLUMNS, "user_write_bytes", "padding_write_bytes", *p99]):
        read, written, retries, reclaim, flash, patrol, user, padding, *latency = counts
        totals = [read, written, retries, reclaim, flash - user - padding - reclaim, patrol]
        if latency:
            worst_ms = max(worst_ms, latency[0] / 1e6 * (latency[1] if latency[1:] else 1))
        time, gap, last_gap, span = now, now - time, gap, now - kept.times[-1]
        # A sliver, such as a recording's last row, has a rate that is mostly noise.
        if span > 0 and span >= max(window - gap / 2, last_gap / 4):
            kept.add(time, totals, worst_ms)
            worst_ms = 0
        if len(kept.times) > figure.most_points():
            kept.halve()
            window = max(2 * window, time / (len(kept.times) - 1))
    span = time - kept.times[-1]
    if span > 0 and span >= (kept.times[-1] - kept.times[-2:][0]) / 4:
        kept.add(time, totals, worst_ms)
    if window > figure.window:
        say(f"{table.name} is long, so it is averaged over {window:.3g} s; --window sets that")
    if not kept.columns[READ][-1] and not kept.columns[WRITE][-1]:
        say(f"warning: {table.name} has no read or write")

    figure.recordings += 1
    for (panel, role, label, divisor, _), column in zip(MEASURES, kept.columns):
        figure.series.append(series := Series(source, panel, role, label))
        for start, end, before, after in zip(kept.times, kept.times[1:], column, column[1:]):
            series.add(start, end, (after - before) / (end - start) / divisor)
    figure.series.append(series := Series(source, LATENCY, READ, "read, 99th percentile"))
    for start, end, worst_ms in zip(kept.times, kept.times[1:], kept.worst_ms[1:]):
        if worst_ms:
            series.add(start, end, worst_ms)


def read_heat(figure: Figure, table: Table) -> None:
    heat, start, end = figure.heat, 0.0, 0.0
    if heat:
        table.blame("a plot has room for one heat map")
    for time, (pages, low, length, value) in table.timed(
            ["pages", "offset_bytes", "length_bytes", figure.heat_column]):
        # A snapshot colours the time since the one before it.
        if time > end:
            start, end = end, time
        if not pages or start == end or float(low) == float(low + length):
            continue
        if len(heat) == 5 * MOST_CELLS:
            table.blame(f"more than {MOST_CELLS} cells; record with a longer --interval")
        # A cell that goes on where the last ended, with its value, joins it.
        if heat and (heat[-4], heat[-2], heat[-1]) == (end, low, value):
            heat[-2] = low + length
        else:
            heat.extend((start, end, low, low + length, value))
    if not heat:
        say(f"warning: {table.name} has no region with data")
