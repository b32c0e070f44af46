# SPDX-License-Identifier: GPL-2.0
"""Wear and idle time: observations 10 and 11."""

import numpy as np

from measured import BANDWIDTH_TOLERANCE, PROTOCOL_S, TIME_TOLERANCE, named, protocol, read_drives
from rdssd.lab import Lab, Run
from report import Report, panel
from timeline import Figures, figures

ORDER = 4
WORN = named("bcdgjklo")
STAGES = (50, 80)
# How far each figure fell at those stages, in percent: the mean of these drives.
FALLS = {"avg": ("cgjklo", (11.2, 15.5)), "min": ("bcgkl", (41.4, 54.5))}
STINT_S = 10000
IDLE_S = 6 * 3600


def same_pattern(one: Figures, other: Figures) -> bool:
    """The same peak; and drops that still come, after as many bytes or as many seconds."""
    periods = (other["period"], other["period"] * other["avg"] / one["avg"])
    return (abs(one["peak"] / other["peak"] - 1) <= BANDWIDTH_TOLERANCE["peak"] and
            bool(one["drops"]) == bool(other["drops"]) and
            (1 - TIME_TOLERANCE) * min(periods) <= one["period"] <=
            (1 + TIME_TOLERANCE) * max(periods))


def life_stages(lab: Lab, report: Report) -> None:
    results = lab.results({(name, life): protocol(f"profile={name}" +
                                                  f" lifetime_used={life}" * (life > 0))
                           for name in WORN for life in (0, *STAGES)})
    got = {key: figures(result.reads) for key, result in results.items()}

    def fall(name: str, figure: str, life: int) -> float:
        return 100 * (1 - got[name, life][figure] / got[name, 0][figure])

    report.heading("Life stages")
    report.text("How far the average and the minimum fall, in percent, at 50% and 80% of life.")
    report.table(("drive", *(f"{figure} {life}%" for figure in FALLS for life in STAGES)),
                 ([name, *(f"{fall(name, figure, life):.1f}"
                           for figure in FALLS for life in STAGES)] for name in WORN))
    for figure, (letters, measured) in FALLS.items():
        means = [np.mean([fall(name, figure, life) for name in named(letters)]) for life in STAGES]
        report.verdict(10, f"The mean fall in {figure} of {', '.join(letters)} is {measured[0]}% "
                       f"and {measured[1]}%, within 5 points",
                       " and ".join(f"{mean:.1f}%" for mean in means),
                       np.allclose(means, measured, 0, 5))
    report.each(10, "The average of d and o falls by under 5%",
                {name: (f"{fall(name, 'avg', 80):.1f}%", abs(fall(name, "avg", 80)) < 5)
                 for name in named("do")})
    report.each(10, "Peaks stay within 2%, and periods within 15% in time or in bytes read",
                {name: ("/".join(f"{got[name, life]['period']:.0f}"
                                 for life in (0, *STAGES)) + " s",
                        all(same_pattern(got[name, life], got[name, 0]) for life in STAGES))
                 for name in WORN})
    report.plot("life", [panel(name, {f"{life}%": results[name, life].reads
                                      for life in (0, *STAGES)}) for name in WORN])


def with_pauses(name: str) -> Run:
    run = protocol(f"profile={name}", seconds=STINT_S)
    return Run(run.settings, "".join(f"{run.job}startdelay={stint * (STINT_S + IDLE_S)}\n"
                                     for stint in range(PROTOCOL_S // STINT_S)))


def idle_time(lab: Lab, report: Report) -> None:
    names = list(read_drives())
    paused = lab.results({name: with_pauses(name) for name in names})
    plain = lab.results({name: protocol(f"profile={name}") for name in names})
    reads = {name: np.concatenate(paused[name].job_reads) for name in names}
    found = {}
    for name in names:
        one, other = figures(reads[name]), figures(plain[name].reads)
        change = 100 * (one["avg"] / other["avg"] - 1)
        found[name] = (f"{change:+.1f}%", abs(change) < 1 and same_pattern(one, other))
    report.heading("Idle time")
    report.each(11, "Six idle hours every 10,000 s leave the peak and the period, and move the "
                "average by under 1%", found)
    report.plot("idle", [panel(name, {"no pause": plain[name].reads, "pauses": reads[name]},
                               xlabel="seconds of reading") for name in named("agl")])


def run(lab: Lab, report: Report) -> None:
    life_stages(lab, report)
    idle_time(lab, report)
