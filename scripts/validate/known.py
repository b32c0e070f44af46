# SPDX-License-Identifier: GPL-2.0
"""The list of known misses, and how a run differs from it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from measured import HERE
from rdssd import Failure
from report import Verdict

LIST = HERE / "known-misses.txt"


@dataclass(frozen=True)
class Known:
    study: str
    claim: str  # some of its words
    parts: dict[str, float]  # how far off each may be, in percent
    cause: str


def read_known(studies: list[str]) -> list[Known]:
    known = []
    for entry in re.findall(r"^[^#\s].*(?:\n\t.*)*", LIST.read_text(), re.MULTILINE):
        fields = [" ".join(field.split()) for field in entry.split("|")]
        if len(fields) != 4 or not all(fields) or fields[0] not in studies:
            raise Failure(f"{LIST}: '{entry.splitlines()[0]}' needs a study, words of a claim, "
                          "parts and a cause")
        parts = re.findall(r"(.+?)(?: (\d+)%)?(?:, |$)", fields[2])
        known.append(Known(fields[0], fields[1],
                           {part: float(limit or math.inf) for part, limit in parts}, fields[3]))
    return known


def surprises(verdicts: list[Verdict], known: list[Known]) -> Iterator[str]:
    """Both are those of one study."""
    for entry in known:
        if not any(entry.claim in verdict.claim for verdict in verdicts):
            yield f"listed, but in no verdict: {entry.claim}"
    for verdict in verdicts:
        listed = {part: limit for entry in known if entry.claim in verdict.claim
                  for part, limit in entry.parts.items()}
        for part, off in verdict.missed.items():
            if part not in listed:
                yield f"new miss: {verdict.claim}: {part}"
            elif off > listed[part]:
                yield f"worse than listed: {verdict.claim}: {part}"
        for part in sorted(listed.keys() - verdict.missed.keys()):
            yield f"listed, but now holds: {verdict.claim}: {part}"
