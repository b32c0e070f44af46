# SPDX-License-Identifier: GPL-2.0
"""The figures of one run, from its report and its log. Documentation/sweeps.rst defines them."""

import gzip
import json
import math
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import Failure
from ..chance import Series
from .plan import Sweep

PERCENTILES = (50, 99, 99.9, 99.99)
FIGURES = ("seconds", "mbps", "read_mbps", "write_mbps", "kiops",
           "peak_mbps", "mean_mbps", "last_mbps", "p1_mbps", "mean_kiops",
           "mean_us", *(f"p{percent}_us" for percent in PERCENTILES), "first_slowdown_s",
           "flash_write_bytes", "erases")
TOTALS = ("time_s", "host_read_bytes", "host_write_bytes", "host_reads", "host_writes",
          "nand_write_bytes")
LATENCIES = ("read_mean_ns", "write_mean_ns", "read_p99_ns", "write_p99_ns")
# The figures that rest on each one that the simulator may list as unsupported after a skip.
RESTING_ON = {"bw_bytes": ("mbps", "read_mbps", "write_mbps", "kiops", "mean_mbps", "last_mbps",
                           "mean_kiops"),
              "bw_max": ("peak_mbps",), "bw_min": ("p1_mbps",), "mean": ("mean_us",),
              "p99": ("p99_us",), "nand_write_bytes": ("flash_write_bytes",),
              "erased_blocks": ("erases",)}

# A slowdown is so much over the latency of the first samples, and beyond the noise so far.
LEVEL_SAMPLES, RISE, NOISE_STEPS = 5, 0.1, 6
# Among those samples, it is so many times the first.
EARLY_FACTOR = 2


@dataclass
class Measured:
    settings: dict[str, str]
    figures: dict[str, float]  # those that it has of FIGURES, then the drive's counters
    time_s: Series  # at the end of each whole sample
    curves: dict[str, Series]  # a value for each of those
    basis: dict[str, Any]  # as in the report; empty if that is of a release without it
    unsupported: set[str]  # the figures that a skip's samples cannot support


def read_log(path: Path, before: dict[str, int]) -> dict[str, Series]:
    """The totals become the amounts of each sample, and time_s its length."""
    with gzip.open(path, "rt", encoding="ascii") as log:
        heading = log.readline().rstrip().split(",")
        columns = np.loadtxt(log, delimiter=",", ndmin=2, unpack=True,
                             usecols=[heading.index(name) for name in TOTALS + LATENCIES])
    return {"end_s": columns[0],
            **{name: np.diff(column, prepend=before.get(name, 0)) if name in TOTALS else column
               for name, column in zip(TOTALS + LATENCIES, columns)}}


def first_slowdown(start_s: Series, latency: Series) -> dict[str, float]:
    """Infinite if there is none, and absent if that cannot be told."""
    # A sample in which no request ended has no latency.
    start_s, latency = start_s[latency > 0], latency[latency > 0]
    if len(latency) <= LEVEL_SAMPLES:
        return {}
    level = np.median(latency[:LEVEL_SAMPLES])
    steps = np.abs(np.diff(latency[:-1]))
    noise = np.pad(steps.cumsum() / np.arange(1, len(steps) + 1), (2, 0))
    limit = level + np.fmax(RISE * level, NOISE_STEPS * noise)
    limit[:LEVEL_SAMPLES] = EARLY_FACTOR * latency[0]
    if (latency > limit).any():
        return {"first_slowdown_s": start_s[np.argmax(latency > limit)]}
    return {"first_slowdown_s": math.inf} if latency.max() <= (1 + RISE) * latency[0] else {}


def rates(seconds: float, read_bytes: float, write_bytes: float, *ios: float) -> dict[str, float]:
    if seconds <= 0:
        return {}
    return {"mbps": (read_bytes + write_bytes) / seconds / 1e6,
            "read_mbps": read_bytes / seconds / 1e6, "write_mbps": write_bytes / seconds / 1e6,
            "kiops": sum(ios) / seconds / 1e3}


def of_samples(mbps: Series, kiops: Series) -> dict[str, float]:
    if not len(mbps):
        return {}
    return {"peak_mbps": mbps.max(), "mean_mbps": mbps.mean(),
            "last_mbps": mbps[len(mbps) * 9 // 10:].mean(),
            "p1_mbps": np.sort(mbps)[math.ceil(len(mbps) / 100) - 1], "mean_kiops": kiops.mean()}


def latencies(jobs: list[dict[str, Any]]) -> dict[str, float]:
    """The tails of several jobs have no sum, so a percentile is that of the worst.

    Those beyond P99 are left out after a skip, whose samples cannot support them.
    """
    times = [job["response_ns"] for job in jobs if job["response_ns"]["N"]]
    if not times:
        return {}
    mean_ns = sum(each["mean"] * each["N"] for each in times) / sum(each["N"] for each in times)
    return {"mean_us": mean_ns / 1e3,
            **{f"p{percent}_us": max(each["percentile"][f"{percent:f}"] for each in times) / 1e3
               for percent in PERCENTILES
               if percent <= 99 or not any("max" in each.get("unsupported", []) for each in times)}}


def unsupported(report: dict[str, Any]) -> set[str]:
    marked = set(report["simulation"].get("unsupported", []))
    for job in report["jobs"]:
        marked.update(job["response_ns"].get("unsupported", []))
    return marked.union(*(RESTING_ON.get(name, ()) for name in marked))


def measure(sweep: Sweep, path: Path, start_s: float, last_group: bool) -> Measured:
    """It fails if the run's files are damaged."""
    try:
        report = json.loads((path / "report.json").read_text("utf-8", "replace"))
        log = read_log(path / "stats.csv.gz", sweep.counters)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as cause:
        raise Failure(str(cause)) from None
    jobs, span_s = report["jobs"], log["time_s"]
    counters = {name: total - sweep.counters.get(name, 0)
                for name, total in report["rdssd"].items()}

    # The drive's counters have more than the jobs' if files were laid out, or after a ramp_time.
    done = [sum(job[way][key] for job in jobs)
            for key in ("io_bytes", "total_ios") for way in ("read", "write")]
    prepared = done[0] + done[1] < counters["host_read_bytes"] + counters["host_write_bytes"]
    begin_s = report["simulation"]["start_ns"] / 1e9 if prepared else 0
    wanted = (log["end_s"] > start_s) & (log["end_s"] - span_s >= begin_s - 1e-6)
    # The run's end cuts its last sample short.
    sample_s = 1 if not sweep.has("--stats-interval") else \
        np.median(span_s[:-1]) if len(span_s) > 1 else math.inf
    whole = span_s > 0.999 * sample_s
    if (wanted & whole).any() or start_s > begin_s:
        amounts = [log[name][wanted].sum() for name in TOTALS[:5]]
    else:
        amounts = [report["simulation"]["time_ns"] / 1e9 - begin_s, *done]

    each = {name: column[whole] for name, column in log.items()}
    mbps = (each["host_read_bytes"] + each["host_write_bytes"]) / each["time_s"] / 1e6
    requests = each["host_reads"] + each["host_writes"]
    kiops = requests / each["time_s"] / 1e3
    mean_ns = (each["read_mean_ns"] * each["host_reads"] +
               each["write_mean_ns"] * each["host_writes"]) / np.fmax(requests, 1)
    p99_ns = np.fmax(each["read_p99_ns"], each["write_p99_ns"])
    late = wanted[whole]
    figures = {"seconds": log["end_s"][-1], **rates(*amounts),
               **of_samples(mbps[late], kiops[late]),
               **latencies([job for job in jobs
                            if not last_group or job["groupid"] == jobs[-1]["groupid"]]),
               **first_slowdown((each["end_s"] - each["time_s"])[late], mean_ns[late]),
               "flash_write_bytes": counters["nand_write_bytes"],
               "erases": counters["erased_blocks"], **counters}
    return Measured(report["simulation"]["settings"], figures, each["end_s"],
                    {"bandwidth": mbps, "latency": np.where(p99_ns, p99_ns / 1e6, np.nan),
                     "writes": each["nand_write_bytes"].cumsum() / 1e9},
                    report.get("basis", {}), unsupported(report) & figures.keys())
