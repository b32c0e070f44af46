# SPDX-License-Identifier: GPL-2.0
"""The figures of a comparison, from the files that guest/measure.sh leaves."""

from __future__ import annotations

import csv
import io
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from ..chance import Series, interval
from ..text import aligned, one_line, write
from .plan import FIGURES, Comparison, Run, age_text

TIMED_OUT = 124
CONTROL = " (control)"


@dataclass
class Row:
    profile: str
    age_s: int
    figure: str
    value: float
    low: float | None
    high: float | None
    basis: str

    def text(self) -> str:
        half = (self.high or self.value) - self.value
        if self.figure == "loss_percent":
            return f"{round(self.value, 1) + 0:.1f}" + f" ±{half:.1f}" * (half > 0.1)
        return number(self.value) + f" ±{number(half, 1)}" * (half > abs(self.value) / 200)


def number(value: float, digits: int = 4) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


class Measured:
    """One run. By age and figure, it has a value for each repeat, or one for them all."""

    def __init__(self, plan: Comparison, path: Path) -> None:
        self.path, self.metrics = path, plan.metrics
        self.values: dict[tuple[int, str], list[float]] = {}
        self.reports = [json.loads((path / f"{age}.json").read_text()) for age in plan.ages]
        self.unmatched: set[str] = set()
        for age in 0, *plan.ages:
            for repeat in range(1, plan.repeats + 1):
                for figure, value in self.repeat(f"{age}-{repeat}").items():
                    self.values.setdefault((age, figure), []).append(value)
        moved = flash = 0
        for age, report in zip(plan.ages, self.reports):
            moved += report["host_read_bytes"] + report["host_write_bytes"]
            flash += report["nand_write_bytes"]
            self.values[age, "sustained_mbps"] = [moved / age / 1e6]
            self.values[age, "flash_write_gb"] = [flash / 1e9]
        self.values[0, "flash_write_gb"] = [0]

    def repeat(self, name: str) -> dict[str, float]:
        start, end = (int(word.replace(".", ""))
                      for word in (self.path / f"{name}.time").read_text().split())
        count, micros = json.loads((self.path / f"{name}.json").read_text()), end - start
        way = "read" if count["host_reads"] else "write"
        figures = {"runtime_s": micros / 1e6, "read_mbps": count["host_read_bytes"] / micros,
                   "write_mbps": count["host_write_bytes"] / micros,
                   "p99_us": count[f"{way}_p99_ns"] / 1e3}
        output = (self.path / f"{name}.out").read_text("utf-8", "replace")
        for metric, pattern in self.metrics.items():
            try:
                *_, last = pattern.finditer(output)
                figures[metric] = float(last[min(pattern.groups, 1)])
            except (ValueError, TypeError):
                self.unmatched.add(metric)
        return figures

    def mbps(self, age: int) -> Series:
        return np.add(self.values[age, "read_mbps"], self.values[age, "write_mbps"])


class Results:
    def __init__(self, plan: Comparison) -> None:
        self.plan = plan
        self.faults: list[str] = []
        self.rows: list[Row] = []
        self.runs = {run: found for number, run in enumerate(plan.runs, 1)
                     if (found := self.load(number, run))}
        # A drive has no figures unless all its runs, and their controls, have.
        lacking = {run.profile for run in plan.runs if run not in self.runs}
        self.profiles = list(dict.fromkeys(run.profile for run in plan.runs
                                           if run.profile not in lacking))
        for profile in self.profiles:
            self.add_losses(profile)
            for control in False, True:
                self.add_rows(profile + CONTROL * control, self.of(profile, control))
        self.faults = list(dict.fromkeys(self.faults))

    def load(self, number: int, run: Run) -> Measured | None:
        status = self.plan.status(number)
        if status == 0:
            found = Measured(self.plan, self.plan.run_path(number))
            self.faults += [f"--metric {name} matches no number in what the command printed, so it "
                            "has no figure" for name in sorted(found.unmatched)]
            return found
        lines = self.plan.errors(number).strip().splitlines() if status is not None else []
        cause = ("it timed out; raise --timeout, or shorten the command" if status == TIMED_OUT else
                 "it has not run" if not lines else one_line(lines[-1].split(": ", 1)[-1]))
        self.faults.append(f"{run.profile} has no figures: {cause}")
        return None

    def of(self, profile: str, control: bool = False) -> list[Measured]:
        return [found for run, found in self.runs.items()
                if (run.profile, run.control) == (profile, control)]

    def add_losses(self, profile: str) -> None:
        """By the drive's bandwidth, as it is not known whether more of a metric is better."""
        for ours, control in zip(self.of(profile), self.of(profile, True)):
            for age in self.plan.ages:
                ours.values[age, "loss_percent"] = \
                    list(100 - 100 * ours.mbps(age) / control.mbps(age).mean())

    def add_rows(self, name: str, runs: list[Measured]) -> None:
        for index, age in enumerate((0, *self.plan.ages)):
            for figure in self.figures():
                if any((age, figure) not in run.values or figure in run.unmatched for run in runs):
                    continue
                values = [run.values[age, figure] for run in runs]
                mean, half = map(float, interval(values[0] if len(runs) == 1 else
                                                 np.mean(values, axis=1)))
                low, high = (None if math.isnan(half) else float(f"{mean + sign * half:.6g}")
                             for sign in (-1, 1))
                basis = runs[0].reports[max(index - 1, 0)]["basis"]["text"]
                self.rows.append(Row(name, age, figure, float(f"{mean:.6g}"), low, high, basis))

    def figures(self) -> list[str]:
        return [*self.plan.metrics, *FIGURES]

    def find(self, profile: str, age: int, figure: str) -> Row | None:
        return next((row for row in self.rows
                     if (row.profile, row.age_s, row.figure) == (profile, age, figure)), None)

    def table(self, suffix: str = "") -> list[list[str]]:
        """With a heading. The suffix is CONTROL for the controls."""
        figures = [name for name in self.figures() if not suffix or name != "loss_percent"]
        return [["drive", "age", *figures]] + [
            [profile, age_text(age),
             *(row.text() if (row := self.find(profile + suffix, age, name)) else "-"
               for name in figures)]
            for profile in self.profiles for age in (0, *self.plan.ages)]

    def answer(self) -> str:
        if not self.profiles:
            return "No drive has figures."
        age = self.plan.ages[-1]
        ranked = sorted(((row, loss) for profile in self.profiles
                         if (row := self.find(profile, age, "sustained_mbps")) and
                         (loss := self.find(profile, age, "loss_percent"))),
                        key=lambda pair: -pair[0].value)
        parts = [f"{row.profile} {number(row.value, 3)} MB/s" for row, _ in ranked]
        row, loss = max(ranked, key=lambda pair: pair[1].value)
        end = ("none ends more than 2% behind its control" if loss.value <= 2 else
               f"{row.profile} ends {loss.value:.0f}% behind its control")
        last = max(self.profiles,
                   key=lambda name: float(np.mean([run.mbps(age) for run in self.of(name)])))
        end += f", and {last} ends fastest" * (last != ranked[0][0].profile)
        return (f"Over {age_text(age)} of this load, {parts[0].replace(' ', ' sustains ', 1)}"
                f"{''.join(f', {part}' for part in parts[1:])}; {end}.")

    def warnings(self) -> list[str]:
        return list(dict.fromkeys(f"{run.profile}: {warning}" for run, found in self.runs.items()
                                  for report in found.reports for warning in report["warnings"]))

    def size(self) -> str:
        if not self.profiles:
            return ""
        report = self.of(self.profiles[0])[0].reports[0]
        touched, modelled = (f"{size >> 20} MiB" if size < 2**30 else f"{size / 2**30:.1f} GiB"
                             for size in (report["touched_bytes"], report["modelled_bytes"]))
        if self.plan.args.stands_for:
            return f"The {touched} that the command touches stand for {modelled}."
        return (f"This models only the {touched} that the command touches. More data is "
                "disturbed more slowly; if the real data is larger, give --stands-for.")

    def summary(self) -> list[str]:
        table = aligned(self.table(), 2) if self.profiles else []
        return [self.answer(), self.size(), "", *table, "",
                *(f"{profile}: {self.basis(profile)}" for profile in self.profiles),
                *(f"warning: {warning}" for warning in self.warnings())]

    def basis(self, profile: str) -> str:
        return str(self.of(profile)[0].reports[-1]["basis"]["text"])

    def save(self) -> None:
        rows, text = list(map(asdict, self.rows)), io.StringIO()
        table = csv.DictWriter(text, list(Row.__annotations__), lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
        write(self.plan.path / "results.csv", text.getvalue())
        write(self.plan.path / "results.json", json.dumps(rows, indent=1) + "\n")
