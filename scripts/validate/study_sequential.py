# SPDX-License-Identifier: GPL-2.0
"""The sequential test on all drives: the table of measurements, and observations 1 to 4."""

import numpy as np

from measured import STALL_MBPS, TIME_TOLERANCE, Drive, named, protocol, read_drives
from rdssd.lab import Lab, Result, Run
from rdssd.simulator import setting_values
from report import Record, Report, panel
from timeline import Figures, Series, figures, smoothed

ORDER = 1
SEEDS = (1, 2, 3)
COLUMNS = ("peak", "avg", "p10", "p1", "min", "drops", "duration", "period")
REGION_MIB = 32
REGIONS = 1024 // REGION_MIB
MOST_WRITTEN_GB = 516
LONG_S = 1000000
LONG_PERIOD_S = {"ssd-f": 45000, "ssd-h": 83000}


def cell(drive: Drive, column: str, got: Figures) -> str:
    text = f"{got[column]:.0f}"
    if target := drive.targets.get(column):
        ranged = column == "duration" and "period" in drive.targets
        text += f"/{target.low:.0f}-{target.high:.0f}" if ranged else f"/{target.measured:.0f}"
    return text + " MISS" * (column in drive.misses(got))


def judge_table(report: Report, drives: dict[str, Drive], results: dict[tuple[str, int], Result],
                subject: str = "every figure") -> None:
    got = {key: figures(result.reads) for key, result in results.items()}
    report.text("Emulated/measured, in MB/s and seconds, for seed 1.")
    report.table(("drive", *COLUMNS), ([name, *(cell(drive, column, got[name, 1])
                                                for column in COLUMNS)]
                                       for name, drive in drives.items()))
    for seed in SEEDS:
        off = {f"{name} {figure}": percent for name, drive in drives.items()
               for figure, percent in drive.misses(got[name, seed]).items()}
        count = sum(len(drive.targets) for drive in drives.values())
        report.verdict("table", f"With seed {seed}, {subject} is within its tolerance",
                       "; ".join([f"{count - len(off)} of {count}",
                                  *(f"{part} is {off[part]:.1f}% off" for part in off)]),
                       not off, off)


def seeded_runs(drives: dict[str, Drive]) -> dict[tuple[str, int], Run]:
    return {(name, seed): protocol(f"profile={name}" + f" seed={seed}" * (seed > 1))
            for seed in SEEDS for name in drives}


def calibration(report: Report, drives: dict[str, Drive],
                results: dict[tuple[str, int], Result]) -> None:
    report.heading("Sequential reads")
    judge_table(report, drives, results)
    report.text("The black lines are the measured peak, average and minimum.")
    report.plot("sequential", [
        panel(name, {"": results[name, 1].reads},
              {column: drive.number(f"{column}_mbps") for column in ("peak", "avg", "min")})
        for name, drive in drives.items()])


def rating(lab: Lab, report: Report, drives: dict[str, Drive], reads: dict[str, Series]) -> None:
    rated = {name: drive.number("rated_seq_mbps") for name, drive in drives.items()}
    short = [100 * (1 - reads[name].mean() / rated[name])
             for name in drives if name not in named("fg")]
    report.verdict(1, "All but f and g average 36.7% under their rating, within 3 points",
                   f"{np.mean(short):.1f}%, the least {min(short):.1f}%",
                   abs(np.mean(short) - 36.7) <= 3 and min(short) > 5)
    report.each(1, "e, i and n start below half their rating",
                {name: (f"{100 * reads[name][0] / rated[name]:.0f}%",
                        reads[name][0] < rated[name] / 2) for name in named("ein")})
    peak = drives["ssd-l"].number("peak_mbps")
    report.text(f"""The study's text says that of l too, but its table gives l a peak of
        {peak:.0f} MB/s, {100 * peak / rated["ssd-l"]:.0f}% of {rated["ssd-l"]:.0f}.
        The profile follows the table.""")

    runs = {name: protocol(f"profile={name} slc_keeps=oldest", seconds=10) for name in named("in")}
    kept = lab.results({name: Run(run.settings, run.job.replace("offset=200G", "offset=0"))
                        for name, run in runs.items()})
    report.each(1, "Data that the SLC buffer keeps reads faster",
                {name: (f"{result.reads[0]:.0f} against {reads[name][0]:.0f} MB/s",
                        result.reads[0] > 1.1 * reads[name][0]) for name, result in kept.items()})


def drops(report: Report, reads: dict[str, Series]) -> None:
    calm = [name for name, series in reads.items() if not figures(series)["drops"]]
    report.verdict(2, "All but f and h drop", f"no drop on {', '.join(calm) or 'none'}",
                   calm == named("fh"))
    stalls = int((reads["ssd-a"] < STALL_MBPS).sum())
    report.verdict(2, f"a serves under {STALL_MBPS} MB/s for a second, time and again",
                   f"{stalls} such seconds", stalls > 1)


def recovery(drive: Drive, result: Result) -> tuple[str, bool]:
    level = 100 * smoothed(result.reads)[-10000:].max() / result.reads.max()
    return f"{level:.0f}%", (level > 90) == (drive.row["group"] == "1")


def wear(drive: Drive, result: Result) -> tuple[str, bool]:
    written = result.counters["nand_write_bytes"] / 1e9
    life = written / drive.number("capacity_gb") / int(
        setting_values(f"profile={drive.name}")["rated_pe_cycles"])
    return f"{written:.0f} GB, {100 * life:.3f}%", 0 < written <= MOST_WRITTEN_GB and life <= 0.01


def no_wear(result: Result) -> tuple[str, bool]:
    written = result.counters["nand_write_bytes"]
    return f"{written / 1e9:.0f} GB", not written


def groups(report: Report, drives: dict[str, Drive], results: dict[str, Result]) -> None:
    report.each(3, "In the last 10,000 s, a to j get back over 90% of their peak, and k to o "
                "do not", {name: recovery(drives[name], results[name]) for name in results})
    report.each(3, f"With no host write, e and j write up to {MOST_WRITTEN_GB} GB, and use at "
                "most 1% of their life",
                {name: wear(drives[name], results[name]) for name in named("ej")})
    report.each(3, "k to o write nothing",
                {name: no_wear(results[name]) for name in named("klmno")})


def region_run(name: str) -> Run:
    """Each region is read eight times, before the sequential test and after it.

    It is a zone, since with loops fio would let the queue run empty after each pass.
    """
    def scan(label: str) -> str:
        return "".join(f"[{label}{index}]\nstonewall\nioengine=libaio\nrw=read\nbs=1M\n"
                       f"iodepth=32\noffset={200 * 1024 + index * REGION_MIB}M\n"
                       f"zonemode=strided\nzonerange={REGION_MIB}M\nzonesize={8 * REGION_MIB}M\n"
                       f"size={8 * REGION_MIB}M\n" for index in range(REGIONS))

    run = protocol(f"profile={name}")
    return Run(run.settings, scan("before") + run.job + "stonewall\n" + scan("after"))


def region_speeds(lab: Lab, names: list[str]) -> tuple[dict[str, Series], dict[str, Series]]:
    before, after = {}, {}
    for name, result in lab.results({name: region_run(name) for name in names}).items():
        mbps = np.array([job["read"]["bw_bytes"] / 1e6 for job in result.jobs])
        before[name], after[name] = mbps[:REGIONS], mbps[-REGIONS:]
    return before, after


def half_slow(speeds: Series) -> tuple[str, bool]:
    slow = speeds < (speeds.min() + speeds.max()) / 2
    gap = 100 * (1 - speeds[slow].mean() / speeds[~slow].mean())
    return (f"{100 * slow.mean():.0f}%, {gap:.0f}% slower",
            abs(slow.mean() - 0.5) <= 0.1 and abs(gap - 49) <= 5)


def none_slow(before: Series, after: Series) -> tuple[str, bool]:
    least = 100 * (after / before).min()
    return f"{least:.0f}%", least >= 97


def regions(lab: Lab, report: Report) -> None:
    report.heading("Regions before and after")
    before, after = region_speeds(lab, named("jlm"))
    report.verdict(4, "On m, half of the 32 MB regions (within 10 points) end up 49% slower "
                   "than the rest (within 5)", *half_slow(after["ssd-m"]))
    measured = read_drives()["ssd-m"]
    peak = measured.number("peak_mbps")
    report.text(f"""Read in order, regions that are half at m's peak and half 49% slower would give
        {2 * peak / (1 + 1 / 0.51):.0f} MB/s, yet nine seconds in ten were measured above
        {measured.number("p10_mbps"):.0f}. The profile is at the mild end of both tolerances.""")
    report.verdict(4, "On j, every region keeps 97% of its speed",
                   *none_slow(before["ssd-j"], after["ssd-j"]))
    report.plot("regions", [panel(name, {"before": before[name], "after": after[name]},
                                  xlabel="32 MB region") for name in before])


def run(lab: Lab, report: Report) -> None:
    drives = read_drives()
    results = lab.results(seeded_runs(drives))
    first = {name: results[name, 1] for name in drives}
    reads = {name: result.reads for name, result in first.items()}
    calibration(report, drives, results)
    rating(lab, report, drives, reads)
    drops(report, reads)
    groups(report, drives, first)
    regions(lab, report)


def run_long(lab: Lab, report: Report) -> Record:
    results = lab.results({name: protocol(f"profile={name}", seconds=LONG_S)
                           for name in LONG_PERIOD_S})
    report.draw("steady", [panel(name, {"": result.reads}) for name, result in results.items()])
    return {name: [round(figures(result.reads)["period"])] for name, result in results.items()}


def judge_long(record: Record, report: Report) -> None:
    report.each(2, "Over 1,000,000 s, f and h drop every 45,000 and 83,000 s, within 15%",
                {name: (f"{period} s", abs(period / LONG_PERIOD_S[name] - 1) <= TIME_TOLERANCE)
                 for name, (period,) in record.items()})
    report.image("steady")
