# SPDX-License-Identifier: GPL-2.0
"""--baseline and --max-loss."""

from __future__ import annotations

import math

from ..table import Table
from .plan import age_text
from .results import Results, number

# By profile, age and figure.
Baseline = dict[tuple[str, int, str], float]


def read_baseline(path: str) -> Baseline:
    table = Table(path)
    if not table.find_start("figure"):
        table.blame("not a results.csv: there is no column figure")
    profile, age, figure, value = map(table.column, ("profile", "age_s", "figure", "value"))
    found = {}
    for cells in table.rows(ragged=True):
        sign = -1 if cells[value].strip().startswith("-") else 1
        cells[value] = cells[value].strip().removeprefix("-")
        key = (cells[profile].strip(), int(table.number(cells, age)), cells[figure].strip())
        found[key] = sign * table.number(cells, value)
    if not found:
        table.blame("it has no figures")
    return found


def broken(results: Results, baseline: Baseline, tolerance: float,
           most_loss: float | None) -> list[str]:
    faults = []
    for (profile, age, figure), old in baseline.items():
        row = results.find(profile, age, figure)
        # A loss is a percentage already, and may be near zero.
        slack = tolerance if figure == "loss_percent" else math.fabs(old) * tolerance / 100
        if not row or abs(row.value - old) > slack:
            faults.append(f"{profile}, {age_text(age)}: {figure} is "
                          f"{number(row.value) if row else 'missing'}, and was {number(old)}")
    return faults + [
        f"{row.profile}, {age_text(row.age_s)}: it has lost {row.value:.1f}%, over {most_loss:g}%"
        for row in results.rows
        if row.figure == "loss_percent" and most_loss is not None and row.value > most_loss]
