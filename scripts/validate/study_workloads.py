# SPDX-License-Identifier: GPL-2.0
"""The web server and the video server: observations 15 and 16."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from measured import PROTOCOL_S, job_text, named, protocol, word_table
from rdssd.lab import Lab, Result, Run
from rdssd.simulator import TOP, setting_values
from report import Report, panel
from timeline import Series, find_drops, fluctuation, loss

ORDER = 21
FOLDER = TOP / "scripts" / "workloads"
DRIVES = named("bcjlm")
MIB = 1 << 20
# The video server's bytes read for each byte written, as the study measured them.
MEASURED_RATIO = {"video-write": dict(zip(DRIVES, (27.2, 39.8, 29.4, 30, 4.6))),
                  "video-read": dict(zip(DRIVES, (44.7, 45.5, 39.6, 42.4, 30.6)))}
PROBE_S = 2
FILL_PERCENT = 95  # the video server's files take about this much of each drive
EARLY_S = 1000
LATE_S = 20000
STEP_PERCENT = 3  # a change of level that counts


@dataclass(frozen=True)
class Workload:
    server: str
    figure: Mapping[str, int]  # the other columns of workloads.txt

    def run(self, drive: str, log_rate: int = 0, seconds: int = PROTOCOL_S) -> Run:
        size = self.figure["file_bytes"]
        read_bytes = self.figure["files"] * size
        write_bytes = self.figure["passive"] * size
        if self.server == "web":
            room = int(setting_values(f"profile={drive}")["native_capacity"]) * 9 // 10
            write_bytes = min(log_rate * self.figure["rotate_s"], room) // MIB * MIB + MIB
        # ssd-c's noise is within 2% of its verdict's limit, which is closer than samples tell it.
        mode = "--exact" if (self.server, drive) == ("video", "ssd-c") else "--skip"
        return Run(f"profile={drive} prefill={0 if self.server == 'web' else FILL_PERCENT}",
                   job_text(FOLDER / f"{self.server}.fio", RUNTIME=seconds, READ_FILE="/dev/rdssd0",
                            WRITE_FILE="/dev/rdssd0", THREADS=self.figure["threads"],
                            READ_BYTES=read_bytes, WRITE_OFFSET=read_bytes,
                            WRITE_BYTES=write_bytes, WRITE_RATE=log_rate,
                            PAUSE_US=self.figure["pause_s"] * 10**6 * MIB // size), mode)


Results = dict[tuple[str, str], Result]


def read_workloads() -> dict[str, Workload]:
    rows = word_table(FOLDER / "workloads.txt")
    _, *columns = rows.pop("name")
    return {name: Workload(server, dict(zip(columns, map(int, numbers))))
            for name, (server, *numbers) in rows.items() if not name.endswith("-small")}


def conduct(lab: Lab, workloads: dict[str, Workload]) -> Results:
    """The log's rate follows from the read bandwidth beside the log, so it is found in steps."""
    rates = {(name, drive): MIB
             for name in workloads if workloads[name].server == "web" for drive in DRIVES}
    for _ in range(2):
        probes = lab.results({(name, drive): workloads[name].run(drive, rate, PROBE_S)
                              for (name, drive), rate in rates.items()})
        rates = {key: int(probe.jobs[1]["read"]["bw_bytes"]) // workloads[key[0]].figure["reads"]
                 for key, probe in probes.items()}
    return lab.results({(name, drive): workloads[name].run(drive, rates.get((name, drive), 0))
                        for name in workloads for drive in DRIVES})


def tenths(series: Series) -> list[float]:
    return [float(part.mean()) for part in np.array_split(series, 10)]


def declines(series: Series) -> tuple[str, bool]:
    levels = tenths(series)
    fall = 100 * (1 - levels[-1] / levels[0])
    return f"{fall:.1f}%", fall > STEP_PERCENT and max(np.diff(levels)) < 0.01 * levels[0]


def select(results: Results, server: str, letters: str) -> dict[str, Result]:
    return {f"{drive} {name}": result for (name, drive), result in results.items()
            if name.startswith(server) and drive in named(letters)}


def ratio(result: Result) -> float:
    return float(result.reads.sum() / result.writes.sum())


def judge_ratios(results: Results, report: Report) -> None:
    found = {}
    for name, drives in MEASURED_RATIO.items():
        for drive, measured in drives.items():
            got = ratio(results[name, drive])
            found[f"{drive} {name}"] = (f"{got:.1f}/{measured:g}", abs(got / measured - 1) <= 0.3)
    report.each(15, "The video server's bytes read for each byte written are within 30%", found)


def judge_writes(results: Results, alone: dict[str, Result], report: Report) -> None:
    # The start is left out, as the SLC buffer's filling is no effect of disturbance.
    mixed = {drive: float(np.mean([loss(result.reads[EARLY_S:]) for result in
                                   select(results, "", drive[-1]).values()])) for drive in DRIVES}
    report.each(15, f"Over the four workloads, after {EARLY_S:,} s, the average is nearer the "
                "peak than in the sequential test",
                {drive: (f"{mixed[drive]:.1f}% under, against {loss(alone[drive].reads):.1f}%",
                         mixed[drive] < loss(alone[drive].reads)) for drive in DRIVES})
    calm = {}
    for label, result in (select(results, "", "j") | select(results, "web", "lm")).items():
        now, before = fluctuation(result.reads), fluctuation(alone[label.split()[0]].reads)
        calm[label] = (f"{now:.2f}% against {before:.2f}%", now < before / 2)
    report.each(15, "Fluctuation is under half that of the sequential test", calm)

    reads = results["web-read", "ssd-b"].reads
    stalls = [drop for drop in find_drops(reads) if reads[drop].min() < np.median(reads) / 2]
    report.verdict(15, "ssd-b falls under half its median once in the read-heavy web server, for "
                   "at most 4 s", f"{len(stalls)} times" +
                   "".join(f", {len(drop)} s at {drop.start} s" for drop in stalls[:3]),
                   len(stalls) == 1 and len(stalls[0]) <= 4)
    early = {}
    for label, result in select(results, "web", "bjlm").items():
        fall = 100 * (1 - np.median(result.reads[EARLY_S // 2:EARLY_S]) /
                      np.median(result.reads[:10]))
        early[label] = (f"{fall:.1f}%", fall > STEP_PERCENT)
    report.each(15, f"The web server loses over {STEP_PERCENT}% within {EARLY_S:,} s, as the SLC "
                "buffer fills", early)


def judge_declines(results: Results, report: Report) -> None:
    steadily = f"by over {STEP_PERCENT}% from the first tenth to the last, never rising by 1%"
    for drives, chosen in (("ssd-l and ssd-m decline under the video server",
                            select(results, "video", "lm")),
                           ("ssd-c declines under every workload", select(results, "", "c"))):
        report.each(16, f"{drives}, {steadily}",
                    {label: declines(result.reads) for label, result in chosen.items()})
    late = {}
    for label, result in select(results, "video", "c").items():
        before, after = (100 * float(np.abs(np.diff(part)).mean() / part.mean())
                         for part in np.split(result.reads, [LATE_S]))
        late[label] = (f"{after:.2f}%, from {before:.2f}%", after > 2 * before)
    report.each(16, f"After {LATE_S:,} s of the video server, ssd-c changes twice as much from "
                "second to second", late)


def run(lab: Lab, report: Report) -> None:
    results = conduct(lab, read_workloads())
    alone = lab.results({drive: protocol(f"profile={drive}") for drive in DRIVES})

    report.heading("Server workloads")
    report.text(f"""The fio equivalents of :doc:`workloads`, at full size for {PROTOCOL_S:,} s.
        Only ssd-c's video servers are exact, as their noise from second to second is judged.
        Bandwidths are in MB/s; the last column is the study's.""")
    report.table(("workload", "drive", "read", "first 10 s", "first tenth", "last tenth", "lowest",
                  "written", "read/written", "measured"),
                 ([name, drive,
                   *(f"{mbps:.0f}" for mbps in (result.reads.mean(), result.reads[:10].mean(),
                                                *tenths(result.reads)[::9], result.reads.min(),
                                                result.writes.mean())),
                   f"{ratio(result):.1f}",
                   MEASURED_RATIO.get(name, {}).get(drive, "")]
                  for (name, drive), result in results.items()))
    judge_ratios(results, report)
    judge_writes(results, alone, report)
    judge_declines(results, report)
    report.plot("workloads", [panel(f"{drive}, {name}", {"read": result.reads,
                                                         "write": result.writes})
                              for (name, drive), result in sorted(results.items(),
                                                                  key=lambda item: item[0][1])], 4)
