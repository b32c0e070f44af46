# SPDX-License-Identifier: GPL-2.0
"""The folder of a sweep: a batch, its plan and its results. It holds one sweep.

The plan, sweep.json, is written first, and makes the folder ours.
"""

from __future__ import annotations

import csv
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from .. import Failure
from ..runner import Batch, digest
from ..text import write
from .inputs import Inputs
from .plan import Run, Sweep

RESULTS = ("runs.csv", "summary.csv", "summary.txt")
PLOTS = ("bandwidth", "latency", "writes")


def difference(old: Sweep, new: Sweep) -> str:
    def values(sweep: Sweep, name: str) -> str:
        return ",".join(dict.fromkeys(run.get(name, "nothing") for run in sweep.runs))

    for name in {**old.runs[0], **new.runs[0]}:
        if values(old, name) != values(new, name):
            return f"its {name} is {values(old, name)}, not {values(new, name)}"
    before, now = ({**sweep.variables, **sweep.settings} for sweep in (old, new))
    for name in {**before, **now}:
        if before.get(name) != now.get(name):
            return f"its {name} is {before.get(name) or 'unset'}, not {now.get(name) or 'unset'}"
    for name in old.files:
        if old.files[name] != new.files.get(name, old.files[name]):
            return f"{Path(name).name} has changed since"
    return "its options differ"


class Folder(Batch):
    def __init__(self, path: Path, force: bool = False) -> None:
        super().__init__(path, products=("stats.csv.gz", "report.json"))
        self.plan, self.input, self.force = path / "sweep.json", path / "input", force

    def adopt(self, sweep: Sweep) -> None:
        self.sweep, self.stamp, self.count = sweep, sweep.stamp(), len(sweep.runs)

    def read_plan(self) -> None:
        try:
            self.adopt(Sweep(**json.loads(self.plan.read_bytes())))
        except (FileNotFoundError, NotADirectoryError):
            raise Failure(f"{self.path} holds no sweep") from None
        except (ValueError, TypeError):
            raise Failure(f"{self.plan} is damaged") from None

    def expect(self, sweep: Sweep) -> None:
        if self.sweep != sweep:
            raise Failure(f"{self.path} holds the runs of another sweep: "
                          f"{difference(self.sweep, sweep)}; remove it, or name another with -o")

    def check_inputs(self) -> None:
        for name, expected in self.sweep.files.items():
            if (self.input / name).exists() and digest(self.input / name) != expected:
                raise Failure(f"{self.input / name} has changed since the sweep began, so its "
                              f"runs may not compare; remove {self.path}")

    def protect_results(self) -> None:
        """Once its runs are removed, runs.csv has the only copy of their figures."""
        if self.force or not (self.path / "runs.csv").exists():
            return
        with (self.path / "runs.csv").open(encoding="utf-8", errors="replace") as table:
            gone = [number for number, row in zip(self.numbers(), csv.DictReader(table))
                    if row.get("status") == "ok" and not self.finished(number)]
        if gone:
            raise Failure(f"{self.path / 'runs.csv'} has the figures of {len(gone)} runs that are "
                          f"gone, such as {self.run_path(gone[0])}; --force replaces it")

    def open(self, sweep: Sweep | None = None) -> None:
        self.read_plan()
        self.expect(sweep or self.sweep)
        self.check_inputs()

    def claim(self, sweep: Sweep, inputs: Inputs) -> None:
        """Begin or resume. A sweep of which no run finished, say for a typing error, gives way."""
        if self.plan.exists():
            self.read_plan()
            if self.sweep != sweep and not any(map(self.finished, self.numbers())):
                self.protect_results()
                self.remove_results()
                for name in "input", "runs":
                    shutil.rmtree(self.path / name, ignore_errors=True)
            else:
                self.expect(sweep)
        elif self.path.exists() and (not self.path.is_dir() or any(
                entry.name != "sweep.json.new" for entry in self.path.iterdir())):
            raise Failure(f"{self.path} is neither an empty folder nor that of a sweep; "
                          "name a new one with -o")
        self.path.mkdir(parents=True, exist_ok=True)
        self.adopt(sweep)
        write(self.plan, json.dumps(asdict(sweep), indent=1) + "\n")
        self.prepare(list(map(self.words, sweep.runs)), inputs.sources)
        self.check_inputs()

    def words(self, run: Run) -> list[str]:
        """The arguments of env that make a run."""
        variables = self.sweep.variables_of(run).items()
        return [*(f"--unset={name}" for name, value in variables if value is None), "--",
                *(f"{name}={value}" for name, value in variables if value is not None),
                "../../input/rdssd-sim", "--output-format=json", "--output=report.json",
                "--stats-log=-", *self.sweep.options,
                *(f"--set={word}" for word in self.sweep.settings_of(run)),
                *self.sweep.workloads[run["workload"]]]

    def remove_results(self) -> None:
        plots = (f"{name}{page}.png" for name in PLOTS for page in ("", "-[0-9]", "-[0-9][0-9]"))
        for pattern in *RESULTS, *plots:
            for path in self.path.glob(pattern):
                path.unlink()
