# SPDX-License-Identifier: GPL-2.0
"""Making the runs that the studies ask for: side by side, and each only once."""

import hashlib
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from simulator import SIM, Failure, Result, Run, simulate

Key = TypeVar("Key")
Value = TypeVar("Value")


class Lab:
    """With a cache folder, a run is kept for as long as the simulator stays the same."""

    def __init__(self, workers: int, cache: Path | None = None) -> None:
        if not SIM.exists():
            raise Failure(f"{SIM} is missing; run make tools")
        self.pool = ThreadPoolExecutor(workers)
        self.cache = cache
        self.simulator = hashlib.sha256(SIM.read_bytes()).hexdigest()
        self.runs: dict[Run, Future[Result]] = {}
        self.lock = threading.RLock()
        self.asked = self.done = 0
        self.began = self.shown = time.monotonic()

    def submit(self, work: Callable[[], Value]) -> Future[Value]:
        """Queue anything that keeps one core busy."""
        with self.lock:
            self.asked += 1
        future = self.pool.submit(work)
        future.add_done_callback(lambda _: self.show_progress())
        return future

    def start(self, run: Run) -> Future[Result]:
        with self.lock:
            if run not in self.runs:
                self.runs[run] = self.submit(lambda: self.make(run))
            return self.runs[run]

    def results(self, runs: Mapping[Key, Run]) -> dict[Key, Result]:
        """Start all of these, and wait for them."""
        futures = {key: self.start(run) for key, run in runs.items()}
        return {key: future.result() for key, future in futures.items()}

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)
        if sys.stderr.isatty():
            print(file=sys.stderr)

    def make(self, run: Run) -> Result:
        if not self.cache:
            return simulate(run)
        path = self.cache / hashlib.sha256(f"{self.simulator} {run}".encode()).hexdigest()
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}")
            partial.write_bytes(pickle.dumps(simulate(run)))
            partial.rename(path)
        result: Result = pickle.loads(path.read_bytes())
        return result

    def show_progress(self) -> None:
        with self.lock:
            self.done += 1
            now = time.monotonic()
            line = f"{self.done} of {self.asked} runs so far, after {now - self.began:.0f} s"
            if sys.stderr.isatty():
                print(f"\r{line} ", end="", file=sys.stderr)
            elif now - self.shown > 30:
                print(line, file=sys.stderr)
                self.shown = now
