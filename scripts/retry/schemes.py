# SPDX-License-Identifier: GPL-2.0
"""Compare the read retry schemes, with and without voltage reuse, across wear and age.

Prints a table, and writes it, every run's figures and a plot. With no job or trace it runs six
mixes of scripts/retry/workloads/mix.fio. Of a job file, the last reporting group is measured;
earlier ones prepare.
"""

import argparse
import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rdssd import Failure, finish, say
from rdssd.chance import Series
from rdssd.plot import gnuplot, grid
from rdssd.simulator import TOP
from rdssd.sweep.main import sweep
from rdssd.text import one_line, write

IOPS = 2000
SCHEMES, REUSE = ("regular", "pr2", "ar2", "pnar2", "none"), ("off", "on")
AXES = ("pe_cycles", "retention_days", "voltage_reuse", "retry_scheme")
MEASURES = {"mean": "mean_us", "P99": "p99_us"}
# How each text that is written begins. A file that begins otherwise is not ours to replace.
OURS = {"runs.tsv": b"workload\t", "means.tsv": b"pe_cycles\t", "table.txt": b"Response time"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, metavar, default, text in (
            ("--wear", "'N...'", "0 1000 2000", "program/erase cycles"),
            ("--age", "'N...'", "30 180 365", "days since the data was written"),
            ("--profile", "NAME", "retry-study", "the drive"),
            ("--output", "DIR", str(TOP / "build" / "retry"), "where to write")):
        parser.add_argument(flag, metavar=metavar, default=default, help=f"{text} (%(default)s)")
    parser.add_argument("jobs", metavar="JOB.fio", nargs="*")
    parser.add_argument("--trace", metavar="FILE", action="append", default=[])
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=["prefill=100"],
                        help="another setting of the drive; may be repeated")
    parser.add_argument("--wrap", action="store_true", help="fold a trace's addresses into it")
    parser.add_argument("--force", action="store_true", help="replace files of another kind")
    return parser.parse_intermixed_args()


def workloads(args: argparse.Namespace) -> Iterator[tuple[str, list[str], dict[str, int]]]:
    """Each one's name, its words for the sweep, and its variables."""
    for path in args.jobs + args.trace:
        if not os.path.isfile(path):
            raise Failure(f"{path} is not a regular file; each workload is read many times")
        yield Path(path).name, [os.path.abspath(path)] if path in args.jobs else \
            [f"--trace={path}", *["--wrap"] * args.wrap], {}
    for read, cold in itertools.product(() if args.jobs + args.trace else (30, 70, 98), (30, 90)):
        yield f"read{read}-cold{cold}.fio", [str(Path(__file__).parent / "workloads/mix.fio")], {
            "COLD_IOPS": IOPS * read * cold // 10000, "WRITE_IOPS": IOPS * (100 - read) // 100,
            "HOT_IOPS": IOPS * read * (100 - cold) // 10000}


def run_all(args: argparse.Namespace) -> Iterator[list[str]]:
    """A row for each run: its workload, AXES and MEASURES."""
    loads = list(workloads(args))
    for number, (name, words, variables) in enumerate(loads, 1):
        say(f"running {name} ({number} of {len(loads)})")
        os.environ.update({key: str(value) for key, value in variables.items()})
        lists = (args.wear, args.age, ",".join(REUSE), ",".join(SCHEMES))
        with tempfile.TemporaryDirectory() as scratch:
            for point in sweep("--exact", f"--profiles={args.profile}", "--last-group",
                               f"--set={' '.join(args.set)}", "--no-plots", f"--output={scratch}",
                               *map("--vary={}={}".format, AXES, lists), *words).whole():
                yield [one_line(name), *(point.axes[axis] for axis in AXES),
                       *(f"{point.estimate(figure)[1]:.12g}" for figure in MEASURES.values())]


def gains(reuse: str, us: Series) -> str:
    """The mean response times have a row for each workload and condition."""
    saved = 100 * (1 - us / us[:, :1])
    return "".join([
        f"Mean response time saved against regular; voltage_reuse={reuse}\n",
        *(f"  {scheme:6} {each.mean():5.1f}% on average, {each.max():5.1f}% at most\n"
          for scheme, each in zip(SCHEMES[1:], saved.T[1:])),
        f"  pnar2 takes {(us[:, -2] / us[:, -1]).mean():.2f} times as long as none\n"])


def main() -> int:
    args = parse_arguments()
    output = Path(args.output)
    others = [name for name, start in OURS.items()
              if (output / name).exists() and not (output / name).read_bytes().startswith(start)]
    if (others := others + ["retry.png"] * gnuplot.is_other_file(output / "retry.png")) \
            and not args.force:
        raise Failure(f"{output / others[0]} is not from this comparison; --force replaces it")
    gnuplot.render([])  # Fail now, and not after the runs, if there is no gnuplot.
    output.mkdir(parents=True, exist_ok=True)
    runs = list(run_all(args))
    conditions = list(dict.fromkeys((run[1], run[2]) for run in runs))
    # Indexed by measure, reuse, workload, condition and scheme.
    us = np.array([run[-2:] for run in runs], dtype=float).reshape(
        -1, len(conditions), len(REUSE), len(SCHEMES), len(MEASURES)).transpose(4, 2, 0, 1, 3)

    table, means, panels = "", "", []
    for (measure, reuse), times in zip(itertools.product(MEASURES, REUSE),
                                       np.concatenate(us.mean(axis=2))):
        rows = [[*condition, *(f"{each:.1f}" for each in row)]
                for condition, row in zip(conditions, times)]
        table += f"Response time, {measure}, in us; voltage_reuse={reuse}\n" + "".join(
            ("{:>6} {:>5}" + " {:>9}" * len(SCHEMES) + "\n").format(*row)
            for row in (["cycles", "days", *SCHEMES], *rows)) + "\n"
        means += "".join("\t".join(row) + "\n" for row in ([*AXES[:2], *SCHEMES], *rows)) + "\n\n"
        bars = [grid.Curve("bars", scheme, [(*map(float, condition), each / 1000)
                                            for condition, each in zip(conditions, column)])
                for scheme, column in zip(SCHEMES, times.T)]
        # The right panel keeps the scale of the left, so that the two compare.
        panels.append(grid.Panel(f"{measure} response time, voltage reuse {reuse}",
                                 "program/erase cycles, and days since writing", "milliseconds",
                                 bars, top=grid.SAME_SCALE if reuse == "on" else ""))
    table += "\n".join(gains(reuse, np.concatenate(each)) for reuse, each in zip(REUSE, us[0]))
    print(table, end="")
    every = "".join("\t".join(row) + "\n" for row in (["workload", *AXES, *MEASURES.values()],
                                                      *runs))
    for name, text in zip(OURS, (every, means, table)):
        write(output / name, text)
    grid.draw(output / "retry.png", panels, 2)
    say(f"wrote runs.tsv, means.tsv, table.txt and retry.png in {output}")
    return 0


if __name__ == "__main__":
    finish(main, "compare.sh")
