# SPDX-License-Identifier: GPL-2.0
"""Gathering the runs of a folder. The results depend on nothing but those runs."""

from __future__ import annotations

import itertools
import math
import re
from argparse import Namespace

from .. import BAD_INPUT, FAILED, Failure, say
from ..runner import DONE, IO_ERROR
from ..text import one_line, write
from .drawing import draw
from .folder import Folder
from .measures import FIGURES, Measured, measure
from .plan import Run
from .points import Point, basis, label
from .ranking import rankings
from .tables import as_csv, summary_csv, summary_table


class Collection:
    def __init__(self, folder: Folder, args: Namespace) -> None:
        self.folder, self.args, self.sweep = folder, args, folder.sweep
        self.varied = [name for name in self.sweep.varied() if name != "seed"]
        self.rows: list[tuple[Run, str, dict[str, float]]] = []  # settings, status and figures
        self.messages: dict[str, list[int]] = {}  # the runs that each is about
        self.points: list[Point] = []
        self.bases: dict[int, str] = {}  # by run, the line that its report has
        self.unsupported: dict[int, str] = {}  # by run, the figures that a skip left so
        for axes, runs in itertools.groupby(enumerate(self.sweep.runs, 1), lambda pair: {
                name: value for name, value in pair[1].items() if name != "seed"}):
            point = Point(axes)
            good = {run.get("seed", ""): measured for number, run in runs
                    if (measured := self.take(number, run))}
            point.seeds = {seed: measured.figures for seed, measured in good.items()}
            point.bases = [measured.basis for measured in good.values() if measured.basis]
            point.unsupported.update(*(measured.unsupported for measured in good.values()))
            point.add_bands(list(good.values()))
            self.points.append(point)

    def take(self, number: int, run: Run) -> Measured | None:
        """Add its row. A run that an I/O error cut short has figures, but not ones to compare."""
        path, code, measured = self.folder.run_path(number), self.folder.status(number), None
        status = {None: "missing", DONE: "ok", IO_ERROR: "io-error"}.get(code, "failed")
        said = [] if code is None else self.folder.errors(number).splitlines()
        if code in (DONE, IO_ERROR):
            try:
                measured = measure(self.sweep, path, self.args.start, self.args.last_group)
            except Failure as cause:
                status, said = "damaged", [f"{cause}; remove {path} to have it run again"]
        if status != "ok":
            said = [f"{status}: {line}" for line in said or
                    ["the sweep's command runs what is left" if code is None else f"status {code}"]]
        for line in said:
            self.messages.setdefault(one_line(line), []).append(number)
        if measured and measured.basis:
            self.bases[number] = measured.basis["text"]
        if measured and measured.unsupported:
            self.unsupported[number] = " ".join(sorted(measured.unsupported))
        known = {name: measured.settings.get(name, "") for name in ("profile", "fit", "seed")} \
            if measured else {}
        variables = {name: value for name, value in self.sweep.variables.items() if value}
        self.rows.append(({**known, **variables, **self.sweep.settings, **run}, status,
                          measured.figures if measured else {}))
        return measured if status == "ok" else None

    def figures(self) -> list[str]:
        return list(dict.fromkeys(itertools.chain(FIGURES, *(row[2] for row in self.rows))))

    def runs_csv(self) -> str:
        axes = [name for name in self.sweep.runs[0] if name != "seed"]
        names = list(dict.fromkeys(["workload", "profile", "fit", *axes, "seed", *self.rows[0][0]]))
        figures = self.figures()
        last = {name: cells for name, cells in (("basis", self.bases),
                                                ("unsupported", self.unsupported)) if cells}
        rows: list[list[str | float]] = [["run", *names, "status", *figures, *last]]
        for number, (settings, status, found) in enumerate(self.rows, 1):
            rows.append([number, *(settings.get(name, "") for name in names), status,
                         *(found.get(name, math.nan) for name in figures),
                         *(cells.get(number, "") for cells in last.values())])
        return as_csv(rows)

    def summary(self, axis: str) -> str:
        bad = sum(status != "ok" for _, status, _ in self.rows)
        alike = {name: value for name, value in self.rows[0][0].items()
                 if name not in self.sweep.varied() and value}
        lines = [label(alike, sorted(alike, key=lambda name: name != "workload")),
                 "Means over the seeds, with their 95% intervals"
                 if "seed" in self.sweep.varied() else
                 "One run each, so nothing here says how much is chance; --seeds does"]
        if bad:
            lines.append(f"{bad} of {len(self.rows)} runs failed or are missing, and are left out")
        if self.args.start:
            lines.append(f"Bandwidth and slowdown are from {self.args.start:g} s on")
        if self.args.last_group:
            lines.append("P99 is of the last reporting group")
        if self.unsupported:
            lines.append("A skip's samples cannot support a figure with a ?; --exact gives it")
        if rests_on := basis(self.points, ["profile"] if "profile" in self.varied else self.varied):
            lines.append(f"Basis: {rests_on}")
        lines += ["", *summary_table(self.points, self.varied)]
        if axis:
            lines += ["", *rankings(self.points, self.varied, axis, self.sweep.has("--exact"))]
        return "\n".join(lines) + "\n"

    def remarks(self) -> list[str]:
        """Each message once, however many runs gave it."""
        lines = []
        for text, numbers in self.messages.items():
            which = label(self.sweep.runs[numbers[0] - 1], self.sweep.varied())
            runs = "every run" if len(numbers) == len(self.rows) else \
                f"run {numbers[0]} ({which})" + f" and {len(numbers) - 1} more" * (len(numbers) > 1)
            lines.append(f"{runs}: " + re.sub(r"rdssd-sim: |\.\./\.\./input/[0-9]+/", "", text))
        return lines

    def save(self, quiet: bool) -> None:
        """Write the tables and plots. Print the remarks, and unless quiet the summary."""
        path, axis = self.folder.path, self.sweep.ranked(self.args.rank)
        self.folder.remove_results()
        write(path / "runs.csv", self.runs_csv())
        write(path / "summary.csv", summary_csv(self.points, axis, self.figures()))
        summary, remarks = self.summary(axis), self.remarks()
        write(path / "summary.txt", summary + "".join(f"\n{line}\n" for line in remarks))
        any_good = any(point.seeds for point in self.points)
        if any_good and not quiet:
            print(summary, end="", flush=True)
        for line in remarks:
            say(line)
        if any_good and not self.args.no_plots:
            try:
                draw(path, self.points, self.varied, axis)
            except Failure as failure:
                raise Failure(str(failure), FAILED) from None

    def status(self) -> int:
        """For a command to exit with."""
        if all(self.folder.status(number) == BAD_INPUT for number in self.folder.numbers()):
            return BAD_INPUT
        return int(any(status != "ok" for _, status, _ in self.rows))

    def whole(self) -> list[Point]:
        """The points, for a comparison that needs every run."""
        if self.status():
            raise Failure("not every run ended well", self.status())
        return self.points
