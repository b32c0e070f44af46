# SPDX-License-Identifier: GPL-2.0
"""Making the runs that the studies ask for: side by side, and each only once."""

import hashlib
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from simulator import NEIGHBOUR, SIM, Result, Run, simulate

Key = TypeVar("Key")
Spec = TypeVar("Spec", bound=Hashable)
Value = TypeVar("Value")


class Lab:
    """With a cache folder, a run is kept for as long as the programs stay the same."""

    def __init__(self, workers: int, cache: Path | None = None) -> None:
        self.pool = ThreadPoolExecutor(workers)
        self.cache = cache
        self.programs = [hashlib.sha256(path.read_bytes()).hexdigest()
                         for path in (SIM, NEIGHBOUR) if path.exists()]
        self.runs: dict[Hashable, Future[Any]] = {}
        self.lock = threading.RLock()
        self.done = 0
        self.began = self.shown = time.monotonic()

    def start(self, run: Hashable, work: Callable[[Any], Any]) -> Future[Any]:
        with self.lock:
            if run not in self.runs:
                self.runs[run] = self.pool.submit(self.make, run, work)
                self.runs[run].add_done_callback(lambda _: self.show_progress())
            return self.runs[run]

    def outcomes(self, runs: Mapping[Key, Spec], work: Callable[[Spec], Value]) -> dict[Key, Value]:
        """Start the work, which keeps one core busy, for each of these, and wait for all."""
        futures = {key: self.start(run, work) for key, run in runs.items()}
        return {key: future.result() for key, future in futures.items()}

    def results(self, runs: Mapping[Key, Run]) -> dict[Key, Result]:
        return self.outcomes(runs, simulate)

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)
        if sys.stderr.isatty():
            print(file=sys.stderr)

    def make(self, run: Hashable, work: Callable[[Any], Any]) -> Any:
        if not self.cache:
            return work(run)
        path = self.cache / hashlib.sha256(f"{self.programs} {run}".encode()).hexdigest()
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}")
            partial.write_bytes(pickle.dumps(work(run)))
            partial.rename(path)
        return pickle.loads(path.read_bytes())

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
