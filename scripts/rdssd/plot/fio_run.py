# SPDX-License-Identifier: GPL-2.0
"""The logs of one run of fio, added up in bins of time."""

from __future__ import annotations

import math
from collections.abc import Container

import numpy as np

from .. import say
from ..table import Table
from .figure import IOPS, KINDS, LATENCY, MOST_JOBS, OTHER, READ, WRITE, Figure, Series, Source
from .fio_log import DIRECTIONS, END, SIZE, START, VALUE, Array, Log

# Of a bin: more than rounding can move a time by.
ROUNDING = 0.000001


class Bins:
    """Of one kind and direction. Each has a sum, the number of its terms, and their maximum."""

    def __init__(self) -> None:
        self.first = 0  # the index of the first bin, which times since 1970 can make negative
        self.sums, self.terms, self.peaks = np.zeros((3, 0))

    def add(self, index: Array, sums: Array, peaks: Array, terms: Array | int = 1) -> None:
        if not len(index):
            return
        more = max(self.first - index.min(), 0), max(index.max() + 1 - self.end(), 0)
        if any(more):
            self.sums, self.terms, self.peaks = (np.pad(each, more) for each in
                                                 (self.sums, self.terms, self.peaks))
            self.first -= more[0]
        np.add.at(self.sums, index - self.first, sums)
        np.add.at(self.terms, index - self.first, terms)
        np.maximum.at(self.peaks, index - self.first, peaks)

    def end(self) -> int:
        return self.first + len(self.sums)

    def halved(self) -> Bins:
        wider = Bins()
        wider.add(np.arange(self.first, self.end()) // 2, self.sums, self.peaks, self.terms)
        return wider


class FioRun:
    """Its logs must come in the order of their jobs. Stonewall has the jobs that waited."""

    def __init__(self, figure: Figure, stonewall: Container[int] | None) -> None:
        self.figure, self.stonewall = figure, stonewall
        self.bins = {(kind, way): Bins() for kind in KINDS for way in range(len(DIRECTIONS))}
        self.window = figure.window or 1  # the width of a bin
        self.begin = self.end = 0.0
        self.epoch_s = 0.0  # the time since 1970 that the bins call 0
        self.job_starts = [0.0]  # by number
        self.first_job = 0
        self.unplaced_jobs = False  # there are several, and their logs do not say when they ran

    def job_start(self, job: int, log: Log, start: float) -> float:
        """What to add to the job's times. They count from its start, which a stonewall puts off."""
        self.first_job = self.first_job or job
        if log.epoch:
            self.epoch_s = self.epoch_s or start
            return -self.epoch_s
        self.unplaced_jobs |= job != self.first_job
        for later in range(len(self.job_starts), job + 1):
            waited = later in (self.stonewall or ())
            self.job_starts.append(self.end if waited else self.job_starts[-1])
        return self.job_starts[job]

    def add_block(self, kind: str, block: Array) -> None:
        start, end, value, peak, direction, size = block
        (panel, unit), low, high = KINDS[kind], start / self.window, end / self.window
        lowest = math.floor(self.begin / self.window)
        # A window that ends a little late must not carry its peak into the next bin.
        margin = np.fmin(high - low, 1) / 2 * (panel == LATENCY)
        first = np.fmax(np.where(size, np.ceil(high - ROUNDING) - 1,
                                 np.floor(low + margin - ROUNDING * (panel == LATENCY))), lowest)
        count = np.where(size, 1, np.fmax(np.ceil(high - margin) - first, panel == LATENCY))
        # From here on there is an element for each bin that a line touches.
        line = np.repeat(np.arange(len(count)), count.astype(int))
        index = ((first + count - count.cumsum())[line] + np.arange(len(line))).astype(int)
        sums, peaks = value[line] / unit, np.where(size, value, peak)[line] / unit
        if panel != LATENCY:
            overlap = np.fmin(high[line], index + 1) - np.fmax(low[line], index)
            sums = np.where(size[line], 1 if panel == IOPS else size[line] / 1e6,
                            sums * self.window * overlap)
        for way in range(len(DIRECTIONS)):
            ours = direction[line] == way
            self.bins[kind, way].add(index[ours], sums[ours], peaks[ours])

    def add(self, table: Table, kind: str, job: int) -> None:
        log, anything = Log(table, kind), False
        for jobs, block in log.samples():
            anything |= bool(block[[VALUE, SIZE]].any())
            block[[START, END]] += self.job_start(min(job + jobs, MOST_JOBS), log, block[START, 0])
            self.begin = min(self.begin, block[START].min())
            self.end = max(self.end, block[END].max())
            while self.end - self.begin > self.window * self.figure.most_points():
                self.window *= 2
                self.bins = {key: bins.halved() for key, bins in self.bins.items()}
            self.add_block(kind, block)
        if not anything:
            say(f"warning: {table.name} has no value above zero")

    def fill(self, bins: Bins, mean: Series, most: Series) -> None:
        # A rate is zero from the beginning of the run.
        bins.add(np.array([math.floor(self.begin / self.window)]), np.zeros(1), np.zeros(1), 0)
        edges = np.clip(np.arange(bins.first, bins.end() + 1.0) * self.window, self.begin, self.end)
        edges -= self.begin
        for start, end, total, terms, peak in zip(edges, edges[1:], bins.sums, bins.terms,
                                                  bins.peaks):
            if end > start and mean.panel == LATENCY and terms:
                mean.add(start, end, total / terms)
                if peak:
                    most.add(start, end, peak)
            # The rate of a sliver at either end is mostly noise.
            elif end > start and mean.panel != LATENCY and \
                    end - start >= min(self.window, self.end - self.begin) / 4:
                mean.add(start, end, total / (end - start))

    def finish(self, source: Source) -> None:
        """Give the figure its series, the maximums last."""
        found = []
        for (kind, way), bins in self.bins.items():
            panel, name, role = KINDS[kind][0], DIRECTIONS[way], (READ, WRITE, OTHER)[way]
            part = f" {kind}" * (kind != "lat")
            found += [Series(source, panel, role, name + f", mean{part}" * (panel == LATENCY)),
                      Series(source, panel, role, f"{name}, max{part}", is_maximum=True)]
            self.fill(bins, *found[-2:])
        self.figure.series += found[::2] + found[1::2]
        if self.window > (self.figure.window or 1):
            say(f"the logs are long, so they are averaged over {self.window:g} s; --window sets "
                "that")
        if self.unplaced_jobs and self.stonewall is None:
            say("several jobs add up as if they had started together; see --stonewall")
