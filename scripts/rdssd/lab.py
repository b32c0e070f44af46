# SPDX-License-Identifier: GPL-2.0
"""Runs that a program asks for as it goes, and their results. Each is a batch of one."""

from __future__ import annotations

import functools
import gzip
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from . import Failure
from .chance import Series
from .runner import DONE, Batch, digest
from .simulator import SIM, program

Key = TypeVar("Key")
Value = TypeVar("Value", covariant=True)


class Experiment(Protocol[Value]):
    """A command that keeps one core busy. Equal ones, which have one repr(), are made only once."""

    def command(self) -> tuple[list[str], dict[str, bytes]]:
        """Its words, and the files that it wants in ../../input/."""

    def read(self, batch: Batch) -> Value:
        """What it found, once it has finished."""


def output(batch: Batch) -> str:
    """What the run printed, if it ended well."""
    if batch.status(1) != DONE:
        raise Failure(batch.errors(1).strip() or f"a run ended with status {batch.status(1)}")
    return gzip.decompress((batch.run_path(1) / batch.products[0]).read_bytes()).decode()


def simulate(run: Experiment[Value], cache: Path | None = None) -> Value:
    """In a cache folder, the run is kept for as long as its program stays the same."""
    words, files = run.command()
    stamp = digest(f"{digest(Path(words[0])) if cache else ''} {run}".encode())
    with tempfile.TemporaryDirectory() as scratch:
        batch = Batch((cache or Path(scratch)) / stamp, stamp)
        # nice changes nothing, but keeps env from taking a path with a "=" for a variable.
        batch.prepare([["nice", "-n0", *words]], files)
        done = subprocess.run(["bash", *batch.command(1)])
        if batch.status(1) is None:
            raise Failure(f"{words[0]} was stopped, with status {done.returncode}")
        return run.read(batch)


@dataclass
class Result:
    reads: Series  # MB/s in each second, over all jobs
    writes: Series
    jobs: list[dict[str, Any]]  # as in fio's JSON
    counters: dict[str, int]
    job_reads: list[Series]  # of each job that keeps a log, from its own start


def log_series(path: Path) -> list[Series]:
    """MB/s read and written in each second of the simulator's log, under log_avg_msec=1000."""
    if not path.stat().st_size:
        return [np.zeros(0)] * 2
    rows = np.loadtxt(path, delimiter=",", usecols=(0, 1, 2), ndmin=2)
    return [np.asarray(np.bincount(((end_ms - 1) // 1000).astype(int), kib_s * 1024 / 1e6))
            for end_ms, kib_s, _ in (rows[rows[:, 2] == direction].T for direction in (0, 1))]


def add_series(parts: list[Series]) -> Series:
    total = np.zeros(max(map(len, parts), default=0))
    for part in parts:
        total[:len(part)] += part
    return total


@dataclass(frozen=True)
class Run:
    """The experiment of one job on a drive that was filled to 90%."""

    settings: str
    job: str
    mode: str = "--skip"  # or --exact

    def command(self) -> tuple[list[str], dict[str, bytes]]:
        return [program(SIM), self.mode, "--set", f"prefill=90 {self.settings}",
                "--output-format=json", "../../input/job.fio"], {"job.fio": self.job.encode()}

    def read(self, batch: Batch) -> Result:
        report = json.loads(output(batch))
        logs = [log_series(log) for log in sorted(batch.run_path(1).glob("*_bw.*log"),
                                                  key=lambda log: (len(log.name), log.name))]
        reads, writes = ([log[direction] for log in logs] for direction in (0, 1))
        return Result(add_series(reads), add_series(writes if "write\n" in self.job else []),
                      report["jobs"], report["rdssd"], reads)


class Lab:
    """Any thread may ask it for experiments, which share its workers."""

    def __init__(self, workers: int, cache: Path | None = None) -> None:
        self.pool, self.cache = ThreadPoolExecutor(workers), cache
        self.runs: dict[Experiment[Any], Future[Any]] = {}
        self.lock = threading.RLock()
        self.done = 0
        self.began = self.shown = time.monotonic()

    def results(self, runs: Mapping[Key, Experiment[Value]]) -> dict[Key, Value]:
        """Start those that are new, and wait for all."""
        with self.lock:
            for run in runs.values():
                if run not in self.runs:
                    self.runs[run] = self.pool.submit(functools.partial(simulate, run, self.cache))
                    self.runs[run].add_done_callback(lambda _: self.show_progress())
        return {key: self.runs[run].result() for key, run in runs.items()}

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)
        if sys.stderr.isatty():
            print(file=sys.stderr)

    def show_progress(self) -> None:
        with self.lock:
            self.done += 1
            now = time.monotonic()
            line = f"{self.done} of {len(self.runs)} runs so far, after {now - self.began:.0f} s"
            if sys.stderr.isatty():
                print(f"\r{line} ", end="", file=sys.stderr)
            elif now - self.shown > 30:
                print(line, file=sys.stderr)
                self.shown = now
