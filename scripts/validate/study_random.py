# SPDX-License-Identifier: GPL-2.0
"""The random test on all drives: observations 5 and 6."""

import numpy as np

from measured import named, protocol, read_drives
from rdssd.lab import Lab
from report import Report, panel
from timeline import fluctuation, loss

ORDER = 2
# The part of a run at each end that shows whether it declined for good.
END_S = 3000


def run(lab: Lab, report: Report) -> None:
    drives = read_drives()
    results = lab.results({(name, test): protocol(f"profile={name}", test)
                           for test in ("sequential", "random") for name in drives})
    sequential = {name: results[name, "sequential"].reads for name in drives}
    kiops = {name: results[name, "random"].reads * 1000 / 4096 for name in drives}
    rated = {name: drive.number("rated_rand_kiops") for name, drive in drives.items()}

    report.heading("Random reads")
    report.text("""The study gives no figure for any one drive. Loss is how far the average is
        under the peak, and fluctuation is the mean distance from the surrounding level; both are
        in percent, for the random test and then the sequential one.""")
    report.table(("drive", "kIOPS", "rated", "loss", "fluctuation"),
                 ([name, f"{series.mean():.0f}", drives[name].row["rated_rand_kiops"],
                   f"{loss(series):.1f}/{loss(sequential[name]):.1f}",
                   f"{fluctuation(series):.2f}/{fluctuation(sequential[name]):.2f}"]
                  for name, series in kiops.items()))

    short = np.mean([100 * (1 - kiops[name].mean() / rated[name])
                     for name in drives if rated[name]])
    report.verdict(5, "They fall 51.9% short of the rating on average, within 3 points",
                   f"{short:.1f}%", abs(short - 51.9) <= 3)
    mean = {name: kiops[name].mean() for name in named("fci")}
    report.verdict(5, "f is no faster than c and i",
                   ", ".join(f"{value:.0f}" for value in mean.values()) + " kIOPS",
                   mean["ssd-f"] == min(mean.values()))

    report.each(6, "Their loss is less than that of sequential reads",
                {name: (f"{loss(kiops[name]):.1f}/{loss(sequential[name]):.1f}",
                        loss(kiops[name]) < loss(sequential[name]))
                 for name in named("abdefhjklo")})
    ends = {name: 100 * np.median(kiops[name][-END_S:]) / np.median(kiops[name][:END_S])
            for name in named("klmno")}
    report.each(6, "k to o end at over 95% of the level at which they began",
                {name: (f"{end:.0f}%", end > 95) for name, end in ends.items()})
    report.each(6, "They fluctuate more than sequential reads",
                {name: (f"{fluctuation(kiops[name]):.2f}/{fluctuation(sequential[name]):.2f}",
                        fluctuation(kiops[name]) > fluctuation(sequential[name]))
                 for name in named("cingm")})
    report.plot("random", [panel(name, {"": series}, {"rated": rated[name]} if rated[name] else {},
                                 ylabel="kIOPS") for name, series in kiops.items()])
