# SPDX-License-Identifier: GPL-2.0
"""Garbage collection, and the two drives whose writes and latency were measured."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import lambertw

from datasheet import STAGES, read_sheet
from rdssd.lab import Lab, Result, Run
from report import Report

ORDER = 23
STEADY = "prefill=100 prefill_pattern=random"
# The 980 PRO's random reads at each depth: IOPS, and P99 in us.
DEPTHS = {1: (16583, 69.1), 2: (32927, 74.2), 4: (64776, 98.8), 8: (125351, 111.1),
          16: (233552, 132.1), 32: (400496, 191.5), 64: (589959, 321.5), 128: (735639, 602.1),
          256: (783333, 1011.7)}
WRITER = "rw=randwrite iodepth=128"


def jobs(*sections: str) -> str:
    """Each is a job's options, with spaces between."""
    text = " ".join(f"[job{i}] ioengine=libaio norandommap {options}"
                    for i, options in enumerate(sections))
    return text.replace(" ", "\n") + "\n"


def mean_us(direction: Mapping[str, Any]) -> float:
    return float(direction["lat_ns"]["mean"]) / 1e3


def percentile_us(direction: Mapping[str, Any], percent: float) -> float:
    return float(direction["clat_ns"]["percentile"][f"{percent:f}"]) / 1e3


def near(got: float, measured: float, percent: float) -> tuple[str, bool]:
    return f"{got:.6g}/{measured:g}", abs(got / measured - 1) <= percent / 100


def within_times(got: float, measured: float, factor: float) -> tuple[str, bool]:
    return f"{got:.0f}/{measured:g}", 1 / factor <= got / measured <= factor


def amplification(result: Result) -> float:
    return result.counters["nand_write_bytes"] / result.counters["host_write_bytes"]


def collection(lab: Lab, report: Report) -> None:
    report.heading("Garbage collection")
    # At a tenth of the speed, a second of the log is 100 ms of the drive.
    job = jobs(f"{WRITER} time_based runtime=600 write_bw_log=writes log_avg_msec=1000")
    found = {}
    for name, result in lab.results({
            name: Run(f"profile={name} capacity=16G prefill=100 pages_per_block=96 "
                      "spare_percent=10 time_scale=10", job)
            for name in ("generic", "ssd-a", "ssd-l")}).items():
        write = result.jobs[0]["write"]
        even = float(np.mean(result.writes >= result.writes.mean() / 2))
        tail = percentile_us(write, 99.9) / mean_us(write)
        found[name] = (f"{100 * even:.0f}%, {tail:.1f} times", even >= 0.95 and tail < 25)
    report.each("GC", "Under random writes at depth 128 on 16 GiB with small blocks, 95% of the "
                "100 ms windows complete half the mean, and P99.9 is under 25 times the mean "
                "latency", found)

    found = {}
    for spare, result in lab.results({
            spare: Run(f"capacity=64G pages_per_block=24 spare_percent={spare} {STEADY}",
                       jobs(f"{WRITER} io_size=4g")) for spare in (7, 15, 28, 50)}).items():
        flash = 1 + spare / 100
        formula = flash / (flash + lambertw(-flash * np.exp(-flash)).real)
        found[f"{spare}%"] = near(round(amplification(result), 2), round(formula, 2), 5)
    report.each("GC", "With 5,000 stripes and more, write amplification is within 5% of Xiang and "
                "Kurkoski's formula for greedy GC", found)


def consumer_drive(lab: Lab, report: Report) -> None:
    name, timed = "980pro-1t", "time_based runtime=20"
    results = lab.results({
        "steady": Run(f"profile={name} {STEADY}", jobs(
            *(f"stonewall rw=randread iodepth={depth} io_size=200m" for depth in DEPTHS),
            f"stonewall {WRITER} {timed}", f"rw=randread {timed}")),
        "empty": STAGES[1].run(f"profile={name}")})
    *readers, writer, reader = results["steady"].jobs
    reads = dict(zip(DEPTHS, (job["read"] for job in readers)))
    report.each(name, "Random reads are within 10% in IOPS at each depth",
                {f"{depth}:": near(round(reads[depth]["iops"]), iops, 10)
                 for depth, (iops, _) in DEPTHS.items()})
    report.each(name, "Their P99, in us, is within 30%",
                {f"{depth}:": near(round(percentile_us(reads[depth], 99)), p99, 30)
                 for depth, (_, p99) in DEPTHS.items()})
    report.each(name, "Beside a writer at depth 128, a reader's mean is within 30% and its P99 "
                "within 1.5 times; the writer's IOPS within 25% and its P99.9 within 2 times",
                {"mean": near(round(mean_us(reader["read"])), 525, 30),
                 "P99": within_times(percentile_us(reader["read"], 99), 2769, 1.5),
                 "IOPS": near(round(writer["write"]["iops"]), 124000, 25),
                 "P99.9": within_times(percentile_us(writer["write"], 99.9), 14615, 2)})
    sheet = read_sheet(results["empty"].jobs, STAGES[1].figures)
    report.each(name, "Sequential writes in and after the SLC buffer, and its size, are within 15%",
                {figure: near(round(sheet[figure]), measured, 15) for figure, measured in
                 (("slc_mbps", 4000), ("after_mbps", 1500), ("slc_gb", 113))})


def data_centre_drive(lab: Lab, report: Report) -> None:
    name = "7450max-800g"
    results = lab.results({
        "steady": Run(f"profile={name} {STEADY}",
                      jobs(f"{WRITER} numjobs=4 group_reporting time_based runtime=30")),
        **{stage.figures[0]: stage.run(f"profile={name}") for stage in STAGES[:3]}})
    sheet = {figure: round(value, 1) for stage in STAGES[:3] for figure, value in
             read_sheet(results[stage.figures[0]].jobs, stage.figures).items()}
    steady = results["steady"]
    report.each(name, "Steady random writes and sequential writes are within 10%, and write "
                "amplification within 5%",
                {"IOPS": near(round(steady.jobs[0]["write"]["iops"]), 159409, 10),
                 "MB/s": near(sheet["after_mbps"], 1456, 10),
                 "amplification": near(round(amplification(steady), 3), 1.892, 5)})
    report.each(name, "Its reads, and its latency under a light load, are within 10%",
                {figure: near(sheet[figure], measured, 10) for figure, measured in
                 (("read_mbps", 6800), ("read_kiops", 530), ("read_us", 69), ("write_us", 9.5))})


def run(lab: Lab, report: Report) -> None:
    collection(lab, report)
    report.heading("The two named drives")
    report.text("Emulated/measured. :doc:`drives` has the sources.")
    consumer_drive(lab, report)
    data_centre_drive(lab, report)
