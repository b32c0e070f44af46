# SPDX-License-Identifier: GPL-2.0
"""What one study found: a section of reStructuredText, its plots, and its verdicts."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from plot import Panel, draw


@dataclass(frozen=True)
class Verdict:
    topic: str  # the number of an observation, or a short name
    claim: str  # what should hold, with its tolerance
    found: str  # the figures that decide it
    holds: bool

    def line(self) -> str:
        return f"{'ok  ' if self.holds else 'MISS'} {self.topic}: {self.claim}: {self.found}"


def heading(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}\n"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header)] + [[str(cell) or "n/a" for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip()
             for row in cells]
    rule = "  ".join("=" * width for width in widths)
    return "\n".join([rule, lines[0], rule, *lines[1:], rule, ""])


class Report:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts: list[str] = []
        self.verdicts: list[Verdict] = []

    def heading(self, title: str) -> None:
        self.parts.append(heading(title, "="))

    def text(self, paragraph: str) -> None:
        self.parts.append(textwrap.fill(" ".join(paragraph.split()), 79) + "\n")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.parts.append(table(header, rows))

    def plot(self, name: str, panels: list[Panel], columns: int = 3) -> None:
        image = Path("images", f"validate-{name}.png")
        (self.folder / image.parent).mkdir(parents=True, exist_ok=True)
        draw(self.folder / image, panels, columns)
        self.parts.append(f".. image:: {image}\n")

    def verdict(self, topic: object, claim: str, found: str, holds: object) -> None:
        verdict = Verdict(str(topic), claim, found, bool(holds))
        self.verdicts.append(verdict)
        word = "Holds" if verdict.holds else "**Miss**"
        self.parts.append(textwrap.fill(f"- {word} ({topic}). {claim}. Found: {found}.", 79,
                                        subsequent_indent="  ", break_on_hyphens=False) + "\n")

    def each(self, topic: object, claim: str, found: Mapping[str, tuple[str, object]]) -> None:
        """One verdict on several drives: for each, its figures and whether they hold."""
        self.verdict(topic, claim,
                     "; ".join(f"{name} {text}{'' if holds else ' (miss)'}"
                               for name, (text, holds) in found.items()),
                     all(holds for _, holds in found.values()))
