# SPDX-License-Identifier: GPL-2.0
"""A point of a sweep is its runs that differ in nothing but the seed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..chance import Series, interval
from ..text import one_line
from .measures import Measured
from .plan import Run

MOST_WINDOWS = 200


@dataclass
class Point:
    axes: Run
    seeds: dict[str, dict[str, float]] = field(default_factory=dict)  # the good runs' figures
    bands: dict[str, Series] = field(default_factory=dict)  # rows of time, low, mean and high
    bases: list[dict[str, Any]] = field(default_factory=list)  # of the good runs that have one
    unsupported: set[str] = field(default_factory=set)  # in any of the good runs

    def values(self, figure: str) -> dict[str, float]:
        return {seed: figures[figure] for seed, figures in self.seeds.items() if figure in figures}

    def estimate(self, figure: str) -> tuple[int, float, float]:
        """How many runs have the figure; and if all do, its mean and half its interval."""
        values = [value for value in self.values(figure).values() if value < math.inf]
        if not values or len(values) < len(self.seeds):
            return len(values), math.nan, math.nan
        mean, half = interval(values)
        return len(values), float(mean), float(half)

    def add_bands(self, runs: list[Measured]) -> None:
        """Only as far as every seed ran."""
        count = min((len(run.time_s) for run in runs), default=0)
        if not count:
            return
        starts = np.arange(0, count, math.ceil(count / MOST_WINDOWS))

        def windows(series: Series) -> Series:
            known = np.add.reduceat(np.isfinite(series[:count]), starts, dtype=float)
            return np.add.reduceat(np.nan_to_num(series[:count]), starts) / \
                np.where(known, known, np.nan)

        for name in runs[0].curves:
            mean, half = interval([windows(run.curves[name]) for run in runs])
            half = np.nan_to_num(half)
            rows = np.column_stack([windows(runs[0].time_s), np.fmax(mean - half, 0), mean,
                                    mean + half])
            self.bands[name] = rows[np.isfinite(mean)]


def label(axes: Run, names: Iterable[str]) -> str:
    return one_line(" ".join(axes[name] if name in ("workload", "profile") else
                             f"{name}={axes[name]}" for name in names))


def basis(points: list[Point], names: list[str], fitted: bool = True) -> str:
    """What their runs rest on. A phrase that is true of only some names those by these axes."""
    where: dict[str, list[Point]] = {}
    for point in points:
        for run in point.bases:
            phrases = [f"{name} {state}" for name, state in run["behaviours"].items()
                       if fitted or state != "fitted"]
            for phrase in phrases + [f"{name} beyond what was measured" for name in run["beyond"]]:
                where.setdefault(phrase, []).append(point)

    def which(some: list[Point]) -> str:
        labels = [label(group[0].axes, names) for group in grouped(some, names)]
        return f" ({', '.join(labels)})" if len(labels) < len(grouped(points, names)) else ""

    return "; ".join(phrase + which(some) for phrase, some in where.items())


def grouped(points: list[Point], names: list[str]) -> list[list[Point]]:
    """The points that agree in those axes, in their order."""
    groups: dict[tuple[str, ...], list[Point]] = {}
    for point in points:
        groups.setdefault(tuple(point.axes[name] for name in names), []).append(point)
    return list(groups.values())
