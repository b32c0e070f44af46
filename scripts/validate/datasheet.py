# SPDX-License-Identifier: GPL-2.0
"""The figures of jobs/datasheet.fio, from fio's JSON or from the simulator's."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from measured import HERE, job_text
from rdssd import Failure
from rdssd.lab import Run
from timeline import Figures

Job = Mapping[str, Any]

# A drive that slows by less than this has no SLC buffer to speak of.
LEAST_SLC_GAIN = 1.15


@dataclass(frozen=True)
class Stage:
    """Sections that run one after the other, named after their figures."""

    start: str  # the settings that stand for the preparation
    figures: tuple[str, ...]
    fitted: tuple[str, ...]  # the settings that decide them, given those of earlier stages

    def run(self, settings: str) -> Run:
        parts = re.split(r"(?m)^(?=\[)", job_text(HERE / "jobs" / "datasheet.fio"))
        wanted = tuple(f"[{name}]" for name in ("global", *self.figures))
        return Run(f"{settings} {self.start}",
                   "".join(part for part in parts if part.startswith(wanted)))


STAGES = (
    Stage("prefill=100", ("read_mbps", "read_kiops", "read_us"),
          ("link_mbps", "read_firmware_ns", "sense_setup_ns")),
    Stage("prefill=0", ("slc_mbps", "slc_gb", "after_mbps"),
          ("slc_program_ns", "slc_buffer", "program_ns")),
    Stage("prefill=0", ("write_us", "burst_kiops"), ("write_delay_ns", "write_firmware_ns")),
    Stage("prefill=100 prefill_pattern=random", ("steady_kiops", "mix_kiops"), ("spare_percent",)),
)


def total(job: Job, key: str) -> float:
    return float(job["read"][key] + job["write"][key])


def slc_bytes(jobs: Mapping[str, Job]) -> float:
    """The long write took its time at two speeds, so that tells how much went at the first."""
    fast, long, slow = (total(jobs[name], "bw_bytes")
                        for name in ("slc_mbps", "slc_gb", "after_mbps"))
    if fast < LEAST_SLC_GAIN * slow:
        return 0
    part = min(max((1 / slow - 1 / long) / (1 / slow - 1 / fast), 0), 1)
    return total(jobs["slc_mbps"], "io_bytes") + part * total(jobs["slc_gb"], "io_bytes")


def figure(jobs: Mapping[str, Job], name: str) -> float:
    if name.endswith("_us"):
        return float(jobs[name][name.removesuffix("_us")]["lat_ns"]["mean"]) / 1e3
    if name.endswith("_kiops"):
        return total(jobs[name], "iops") / 1e3
    return slc_bytes(jobs) / 1e9 if name == "slc_gb" else total(jobs[name], "bw_bytes") / 1e6


def read_sheet(report: Iterable[Job], names: Iterable[str]) -> Figures:
    jobs = {job["jobname"]: job for job in report}
    for name in names:
        if name not in jobs or jobs[name]["error"] or not total(jobs[name], "io_bytes"):
            raise Failure(f"the job {name} is missing or failed; run jobs/datasheet.fio whole")
    return {name: figure(jobs, name) for name in names}
