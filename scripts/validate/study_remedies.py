# SPDX-License-Identifier: GPL-2.0
"""What each reclaim policy gains and costs."""

import numpy as np

from measured import named, protocol
from rdssd.lab import Lab, Result, Run
from report import Report, panel

ORDER = 22
# The read count that keeps a block of generic safe even if all reads are of one page.
SAFE_THRESHOLD = 54560
# Both policies go through dozens of cycles in this time.
WORDLINE_S = 1000
HOT_PAGE = f"""[page]
rw=read
bs=4k
offset=200G
size=4k
time_based
runtime={WORDLINE_S}
write_bw_log=bandwidth
log_avg_msec=1000
"""


def written(result: Result) -> int:
    return result.counters["nand_write_bytes"]


def written_per_read(result: Result) -> float:
    return written(result) / result.counters["host_read_bytes"]


def cost(result: Result) -> str:
    return f"{written(result) / 1e9:.3g} GB and {result.counters['erased_blocks']} erases"


def with_policy(name: str, policy: str, size: str = "1G") -> Run:
    return protocol(f"profile={name}" + f" reclaim_policy={policy}" * bool(policy), size=size)


def progressive(lab: Lab, report: Report) -> list[Result]:
    names = named("egj")
    off = lab.results({name: with_policy(name, "") for name in names})
    on = lab.results({name: with_policy(name, "progressive") for name in names})
    lifts = {}
    for name in names:
        before, after = (100 * np.percentile(results[name].reads, 1) / np.median(off[name].reads)
                         for results in (off, on))
        lifts[name] = (f"{after:.1f}%, from {before:.1f}%", after >= 90)
    report.each("progressive", "P1 reaches 90% of the median without it", lifts)
    report.each("progressive", "It writes at most 20% more",
                {name: (f"{cost(on[name])}, from {cost(off[name])}",
                        written(on[name]) <= 1.2 * written(off[name])) for name in names})
    report.plot("progressive", [panel(name, {"baseline": off[name].reads,
                                             "progressive": on[name].reads}) for name in names])
    return [*on.values()]


def proactive(lab: Lab, report: Report) -> list[Result]:
    off, on = lab.results({policy: with_policy("ssd-l", policy)
                           for policy in ("", "proactive")}).values()
    before, after = (100 * result.reads.mean() / off.reads.max() for result in (off, on))
    report.verdict("proactive", "The average of ssd-l reaches 90% of its peak, for writes of at "
                   "most 1% of the bytes read",
                   f"{after:.1f}%, from {before:.1f}%, for {100 * written_per_read(on):.3f}% "
                   f"({cost(on)})", after >= 90 and written_per_read(on) <= 0.01)
    return [on]


def adaptive(lab: Lab, report: Report) -> list[Result]:
    names = ("generic", "ssd-l")
    results = lab.results({(name, policy): with_policy(name, policy, "64M")
                           for name in names for policy in ("proactive", "adaptive")})
    found = {}
    for name in names:
        ours, other = results[name, "adaptive"], results[name, "proactive"]
        found[name] = (f"{cost(ours)} at {ours.reads.mean():.0f} MB/s, against {cost(other)} at "
                       f"{other.reads.mean():.0f} MB/s",
                       written(ours) < written(other) and ours.reads.mean() >= other.reads.mean())
    report.each("adaptive", "On a 64 MB range it writes less than proactive, at no less bandwidth",
                found)
    return [*results.values()]


def wordline(lab: Lab, report: Report) -> list[Result]:
    jobs = {"1 GB": protocol("", seconds=WORDLINE_S).job, "one page": HOT_PAGE}
    blocks = lab.results({name: Run(f"reclaim_threshold={SAFE_THRESHOLD}", job)
                          for name, job in jobs.items()})
    lines = lab.results({name: Run("reclaim_policy=wordline", job) for name, job in jobs.items()})
    found = {}
    for name in jobs:
        saved = 100 * (1 - written_per_read(lines[name]) / written_per_read(blocks[name]))
        found[name] = (f"{saved:.1f}% ({cost(lines[name])} at {lines[name].reads.mean():.0f} MB/s, "
                       f"against {cost(blocks[name])} at {blocks[name].reads.mean():.0f} MB/s)",
                       saved >= 80)
    report.each("wordline", f"On generic, for each byte read in {WORDLINE_S:,} s, it writes 80% "
                f"less than block reclaim at {SAFE_THRESHOLD:,} reads", found)
    return [*lines.values()]


def run(lab: Lab, report: Report) -> None:
    report.heading("Reclaim policies")
    report.text("The sequential test, with each of the policies of :doc:`policies`.")
    results = [result for policy in (progressive, proactive, adaptive, wordline)
               for result in policy(lab, report)]
    # With protection on, a page beyond soft decoding is rescued from parity rather than lost.
    beyond = sum(result.counters["uncorrectable_reads"] + result.counters["rescued_reads"]
                 for result in results)
    report.verdict("policies", "No read fails, or gets beyond soft decoding",
                   f"{beyond} in {len(results)} runs", not beyond)
