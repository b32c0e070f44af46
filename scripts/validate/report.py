# SPDX-License-Identifier: GPL-2.0
"""What one study found: a section of reStructuredText, its plots, and its verdicts."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rdssd.chance import Series
from rdssd.plot import grid
from rdssd.text import rst_table

# The topics to which the profiles were tuned. The verdicts on any other are predictions.
FITTED = ["table", *map(str, range(1, 12)), "15", "16", "980pro-1t", "7450max-800g",
          "points"]
# A longer series is drawn as the lowest, mean and highest of each of this many stretches.
STRETCHES = 300

Record = dict[str, list[int]]  # what is kept of long runs: some figures of each drive


@dataclass(frozen=True)
class Verdict:
    topic: str  # the number of an observation, or a short name
    claim: str  # what should hold, with its tolerance
    found: str  # the figures that decide it
    missed: Mapping[str, float]  # the parts that fail; for a measured figure, by what percent

    @property
    def basis(self) -> str:
        return "fitted" if self.topic in FITTED else "predicted"

    def line(self) -> str:
        return (f"{'MISS' if self.missed else 'ok  '} {self.topic}: {self.claim}: {self.found} "
                f"({self.basis})")


def panel(title: str, lines: Mapping[str, Series], marks: Mapping[str, float] | None = None,
          xlabel: str = "seconds", ylabel: str = "MB/s") -> grid.Panel:
    """Both the lines and the marks, which are levels to compare with, go by their labels."""
    curves = []
    for label, series in lines.items():
        parts = np.array_split(series, min(STRETCHES, len(series)))
        curves.append(grid.Curve("line", label, [
            (end - len(part) / 2, part.min(), part.mean(), part.max())
            for part, end in zip(parts, np.cumsum(list(map(len, parts))))]))
    curves += [grid.Curve("level", label, [(level,)]) for label, level in (marks or {}).items()]
    return grid.Panel(title, xlabel, ylabel, curves)


class Report:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts: list[str] = []
        self.verdicts: list[Verdict] = []

    def heading(self, title: str) -> None:
        self.parts.append(f"{title}\n{'=' * len(title)}\n")

    def text(self, paragraph: str) -> None:
        self.parts.append(textwrap.fill(" ".join(paragraph.split()), 100, break_on_hyphens=False,
                                        subsequent_indent="  " * (paragraph[0] == "-")) + "\n")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.parts.append(rst_table(header, ([str(cell) or "n/a" for cell in row] for row in rows)))

    def draw(self, name: str, panels: list[grid.Panel], columns: int = 3) -> None:
        grid.draw(self.folder / "images" / f"validate-{name}.png", panels, columns)

    def image(self, name: str) -> None:
        self.parts.append(f".. image:: images/validate-{name}.png\n")

    def plot(self, name: str, panels: list[grid.Panel], columns: int = 3) -> None:
        self.draw(name, panels, columns)
        self.image(name)

    def verdict(self, topic: object, claim: str, found: str, holds: object,
                missed: Mapping[str, float] | None = None) -> None:
        verdict = Verdict(str(topic), claim, found, {} if holds else missed or {"all": 0})
        self.verdicts.append(verdict)
        self.text(f"- {'Holds' if holds else '**Miss**'} ({topic}, {verdict.basis}). {claim}. "
                  f"Found: {found}.")

    def each(self, topic: object, claim: str, found: Mapping[str, tuple[str, object]]) -> None:
        """One verdict on several drives: for each, its figures and whether they hold."""
        missed = {name: 0 for name, (_, holds) in found.items() if not holds}
        self.verdict(topic, claim, "; ".join(f"{name} {text}{' (miss)' * (name in missed)}"
                                             for name, (text, _) in found.items()),
                     not missed, missed)
