# SPDX-License-Identifier: GPL-2.0
"""Running rdssd-sim, and reading its results."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from timeline import Series

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
SIM = Path(os.environ.get("RDSSD_SIM", TOP / "build" / "rdssd-sim")).resolve()
NEIGHBOUR = SIM.with_name("rdssd-neighbour")
CTL = TOP / "build" / "rdssdctl"
PROTOCOL_S = 30000


class Failure(Exception):
    """Something that the user can put right; the message names the cause."""


@dataclass(frozen=True)
class Run:
    """One job on a drive that was filled to 90%. Equal runs are made only once."""

    settings: str
    job: str


@dataclass
class Result:
    reads: Series  # MB/s in each second, over all jobs
    writes: Series
    jobs: list[dict[str, Any]]  # as in fio's JSON
    counters: dict[str, int]
    job_reads: list[Series]  # of each job that keeps a log, from its own start

    def job_figure(self, job: int, name: str, direction: str = "read") -> float:
        return float(self.jobs[job][direction][name])


def job_text(path: Path, **variables: object) -> str:
    text = path.read_text()
    variables.setdefault("DEVICE", "/dev/rdssd0")
    for name, value in variables.items():
        text = text.replace("${%s}" % name, str(value))
    return text


def protocol(settings: str, test: str = "sequential", size: str = "1G",
             seconds: int = PROTOCOL_S) -> Run:
    return Run(settings, job_text(HERE / "jobs" / f"{test}.fio", RANGE=size, RUNTIME=seconds))


def log_series(path: Path, direction: int = 0) -> Series:
    """MB/s in each second of the simulator's log, under log_avg_msec=1000."""
    if not path.stat().st_size:
        return np.zeros(0)
    rows = np.loadtxt(path, delimiter=",", usecols=(0, 1, 2), ndmin=2)
    end_ms, kib_s, _ = rows[rows[:, 2] == direction].T
    return np.asarray(np.bincount(((end_ms - 1) // 1000).astype(int), kib_s * 1024 / 1e6))


def add_series(parts: list[Series]) -> Series:
    total = np.zeros(max(map(len, parts), default=0))
    for part in parts:
        total[:len(part)] += part
    return total


def call(*arguments: str, cwd: str | None = None, program: Path = SIM, excused: int = 0) -> str:
    """Its output, or none if it ends with the excused status."""
    try:
        done = subprocess.run([program, *arguments], cwd=cwd, capture_output=True, text=True)
    except FileNotFoundError:
        raise Failure(f"{program} is missing; run make tools") from None
    if done.returncode not in (0, excused):
        raise Failure(done.stderr.strip() or f"{program} ended with status {done.returncode}")
    return "" if done.returncode else done.stdout


def finish(main: Callable[[], bool]) -> NoReturn:
    """Exit with 0 if it returns true, 1 if false, and 2 after a failure."""
    try:
        sys.exit(not main())
    except (Failure, OSError) as failure:
        print(f"{Path(sys.argv[0]).name}: {failure}", file=sys.stderr)
        sys.exit(2)


def simulate(run: Run) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.fio").write_text(run.job)
        report = json.loads(call("--set", f"prefill=90 {run.settings}", "--output-format=json",
                                 "job.fio", cwd=folder))
        logs = sorted(Path(folder).glob("*_bw.*log"), key=lambda log: (len(log.name), log.name))
        reads = [log_series(log) for log in logs]
        writes = add_series([log_series(log, 1) for log in logs if "write\n" in run.job])
    return Result(add_series(reads), writes, report["jobs"], report["rdssd"], reads)


def other_fits(profile: str) -> list[str]:
    """Each as the words that follow profile=. The simulator refuses a fit that there is not."""
    return [name for fit in (2, 3) for name in [f"{profile} fit={fit}"]
            if call("--set", f"profile={name}", "--list-settings", excused=2)]


def setting_values(settings: str) -> dict[str, str]:
    """The value of every setting on the drive that these make."""
    rows = [line.split("\t") for line in call("--set", settings, "--list-settings").splitlines()]
    return {row[0]: row[5] for row in rows}
