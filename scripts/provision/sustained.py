# SPDX-License-Identifier: GPL-2.0
"""Simulate a job on each drive, and print what the drive sustains beside its rating.

Bandwidths are MB/s, read and written by all jobs, over one-second samples.
"last" is the mean of the last tenth, and "of_rated" is the mean against the rated
sequential read. Latencies are of the whole run, and of the job that fares worst.
"""

import argparse
import os
import tempfile

from rdssd import FAILED, Failure, finish
from rdssd.simulator import TOP
from rdssd.sweep.main import sweep
from rdssd.table import Table

HEADING = "profile rated peak mean last p1 of_rated rated_kiops kiops p99_ms p99.99_ms".split()
LAYOUT = "{:11} {:>5} {:>5} {:>5} {:>5} {:>5} {:>8} {:>11} {:>7} {:>8} {:>9}"


def read_ratings() -> dict[str, list[str]]:
    """By profile, MB/s and kIOPS."""
    table = Table(str(TOP / "scripts" / "validate" / "drives.csv"))
    table.find_start("profile")
    name, *rated = map(table.column, ("profile", "rated_seq_mbps", "rated_rand_kiops"))
    return {cells[name]: [cells[column] or "-" for column in rated] for cells in table.rows()}


def cells(got: dict[str, float], rated: str = "-", rated_kiops: str = "-") -> list[str]:
    return [rated, *(f"{got[f'{name}_mbps']:.0f}" for name in ("peak", "mean", "last", "p1")),
            "-" if rated == "-" else f"{got['mean_mbps'] / float(rated):.0%}", rated_kiops,
            f"{got['mean_kiops']:.1f}",
            *(f"{got.get(name, 0) / 1e3:.2f}" for name in ("p99_us", "p99.99_us"))]


def main() -> int:
    ratings = read_ratings()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", metavar="JOB.fio")
    parser.add_argument("--profiles", metavar="'NAME...'", default=" ".join(ratings),
                        help="default: every drive that has a rating")
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=["prefill=90"],
                        help="for all of them; may be repeated. They start with prefill=90")
    parser.add_argument("--from", metavar="S", dest="start", default="0",
                        help="leave the first S seconds out of bandwidth and IOPS")
    parser.add_argument("--csv", action="store_true", help="separate the columns with commas")
    args = parser.parse_args()
    if not args.start.isdigit():
        parser.error(f"--from is '{args.start}'; it must be a number of seconds")
    if not os.path.isfile(args.job):
        parser.error(f"{args.job} is not a regular file")
    with tempfile.TemporaryDirectory() as scratch:
        found = sweep(f"--profiles={args.profiles}", f"--set={' '.join(args.set)}", "--no-plots",
                      f"--from={args.start}", f"--output={scratch}", os.path.abspath(args.job))

    layout = ",".join(["{}"] * len(HEADING)) if args.csv else LAYOUT
    print(layout.format(*HEADING))
    # After a failed run there are still the rows of those before it.
    for settings, status, got in found.rows:
        name = settings["profile"]
        if status != "ok":
            raise Failure(f"the simulation of {name} failed", FAILED)
        if "peak_mbps" not in got:
            raise Failure(f"on {name} the job runs for no whole second after {args.start} s; "
                          "give it a runtime", FAILED)
        print(layout.format(name, *cells(got, *ratings.get(name, []))))
    return 0


if __name__ == "__main__":
    finish(main, "report.sh")
