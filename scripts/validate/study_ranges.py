# SPDX-License-Identifier: GPL-2.0
"""The size of the range that is read: observations 7 to 9."""

import numpy as np

from measured import TIME_TOLERANCE, named, protocol
from rdssd.lab import Lab
from report import Record, Report, panel
from timeline import Series, figures, find_drops, smoothed, variation, worst_stretch

ORDER = 3
DRIVES = named("bcdgjklo")
SMALL = ("64M", "256M", "1G")
LARGE = ("25G", "50G")
LONG_DRIVES, LONG_S = named("bdjklo"), 3000000
# How hard a drive drops is judged by its worst stretch of this many seconds.
STRETCH_S = 60

Reads = dict[tuple[str, str], Series]


def small_ranges(report: Report, reads: Reads) -> None:
    spreads = {}
    for name in named("dgjklo"):
        means = np.array([reads[name, size].mean() for size in SMALL])
        spreads[name] = 100 * np.abs(means / means.mean() - 1).max()
    report.each(7, "From 64 MB to 1 GB, each average is within 5.08% of their mean",
                {name: (f"{spread:.1f}%", spread < 5.08) for name, spread in spreads.items()})
    periods = {name: [figures(reads[name, size])["period"] for size in SMALL]
               for name in named("gko")}
    report.each(7, "The period moves by under 15%",
                {name: ("/".join(f"{period:.0f}" for period in values) + " s",
                        min(values) > (1 - TIME_TOLERANCE) * max(values))
                 for name, values in periods.items()})


def large_ranges(report: Report, reads: Reads) -> None:
    def compare(claim: str, letters: str, measure: dict[tuple[str, str], float], sign: int,
                digits: int) -> None:
        pairs = {name: (np.mean([measure[name, size] for size in LARGE]), measure[name, "1G"])
                 for name in named(letters)}
        report.each(8, f"With 25 and 50 GB, against 1 GB, {claim}",
                    {name: (f"{large:.{digits}f}/{small:.{digits}f}", sign * (large - small) > 0)
                     for name, (large, small) in pairs.items()})

    means = {key: float(series.mean()) for key, series in reads.items()}
    compare("the average is higher", "bjklo", means, 1, 0)
    compare("the average is lower", "cg", means, -1, 0)
    compare("the standard deviation, in percent, is less", "bdjklo",
            {key: variation(series) for key, series in reads.items()}, -1, 1)


def climb(report: Report, reads: Reads) -> None:
    series = reads["ssd-c", "1G"]
    first_drop = min([drop.start for drop in find_drops(series)], default=len(series))
    rise = smoothed(series)[:first_drop]
    report.verdict(9, "c speeds up from the start until a drop",
                   f"from {rise[0]:.0f} to {rise.max():.0f} MB/s, then a drop at {first_drop} s",
                   rise.max() > 1.2 * rise[0] and first_drop < len(series))
    means = [reads["ssd-c", size].mean() for size in ("64M", "1G", "50G")]
    report.verdict(9, "That pays with a small range, and backfires with a large one",
                   "/".join(f"{mean:.0f}" for mean in means) + " MB/s for 64 MB, 1 GB and 50 GB",
                   means[0] > means[1] > means[2])


def oscillation(report: Report, series: Series) -> None:
    late = series[-5000:]
    fast_mbps, slow_mbps = np.percentile(late, (80, 20))
    slow = series < (fast_mbps + slow_mbps) / 2
    # It lasts from then on, unlike the round of patrols that comes before it.
    calm = np.flatnonzero(np.convolve(slow, np.ones(100), "valid") <= 20)
    onset = int(calm.max(initial=0))
    edges = np.flatnonzero(np.diff(slow[-len(late):]))
    spans = np.diff(edges)
    in_slow = slow[-len(late):][edges[1:]]
    fast_s, slow_s = (float(np.median(part)) if len(part) else 0
                      for part in (spans[~in_slow], spans[in_slow]))
    report.verdict(9, "With 50 GB, from about 16,000 s, g alternates between 6.8 GB/s for 4 to 5 s "
                   "and 3.2 GB/s for 5 to 7 s (time and rates within 15%)",
                   f"from {onset} s, {fast_mbps:.0f} MB/s for {fast_s:.0f} s and "
                   f"{slow_mbps:.0f} MB/s for {slow_s:.0f} s",
                   4 <= fast_s <= 5 and 5 <= slow_s <= 7 and
                   np.allclose((onset, fast_mbps, slow_mbps), (16000, 6800, 3200), TIME_TOLERANCE))


def run(lab: Lab, report: Report) -> None:
    results = lab.results({(name, size): protocol(f"profile={name}", size=size)
                           for name in DRIVES for size in SMALL + LARGE})
    reads = {key: result.reads for key, result in results.items()}
    report.heading("Read ranges")
    report.text("Average bandwidth in MB/s, and the number of drops.")
    report.table(("drive", *SMALL, *LARGE),
                 ([name, *(f"{reads[name, size].mean():.0f}, {len(find_drops(reads[name, size]))}"
                           for size in SMALL + LARGE)] for name in DRIVES))
    small_ranges(report, reads)
    large_ranges(report, reads)
    drops = [len(find_drops(reads["ssd-b", size])) for size in SMALL]
    report.verdict(9, "b drops four times, twice and once with 64 MB, 256 MB and 1 GB",
                   ", ".join(map(str, drops)), drops == [4, 2, 1])
    climb(report, reads)
    oscillation(report, reads["ssd-g", "50G"])
    report.plot("ranges", [panel(name, {size: reads[name, size] for size in ("1G", "64M", "50G")})
                           for name in DRIVES] +
                [panel("ssd-g, 50G: the last minute", {"": reads["ssd-g", "50G"][-60:]})])


def run_long(lab: Lab, report: Report) -> Record:
    large = lab.results({name: protocol(f"profile={name}", size="50G", seconds=LONG_S)
                         for name in LONG_DRIVES})
    small = lab.results({name: protocol(f"profile={name}") for name in LONG_DRIVES})
    report.draw("large", [panel(f"{name}, 50G", {"": large[name].reads}) for name in large])
    return {name: [round(worst_stretch(runs[name].reads, STRETCH_S)) for runs in (large, small)]
            for name in large}


def judge_long(record: Record, report: Report) -> None:
    report.each(8, "The worst minute of 3,000,000 s with 50 GB is slower than that of the "
                "standard test", {name: (f"{hard}/{mild} MB/s", hard < mild)
                                  for name, (hard, mild) in record.items()})
    if absent := [name for name in LONG_DRIVES if name not in record]:
        report.text(f"No run of {', '.join(absent)} is on record.")
    report.image("large")
