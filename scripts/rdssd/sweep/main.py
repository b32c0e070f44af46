# SPDX-License-Identifier: GPL-2.0
"""Usage: rdssd-sweep [OPTION]... -o DIR JOB.fio...
       rdssd-sweep [OPTION]... -o DIR --trace FILE
       rdssd-sweep [OPTION]... -o DIR --collect
Simulate every combination of drives, settings and seeds, and compare the results.

DIR gets runs.csv, with a row for each run; summary.txt and summary.csv, with 95%
intervals and rankings; and plots. The same command resumes a sweep that was stopped.

What varies:
  --profiles LIST         drives, such as ssd-e,ssd-l or 'ssd-*'; generic by default
  --vary NAME=LIST        a setting, or a ${NAME} of the job file; may be repeated.
                          Of a setting that takes words, 'all' is every word
  --seeds N               run each combination on the flash of the seeds 1 to N
  --fits LIST             the fits of each drive, or all that it has

What every run gets, as in rdssd-sim:
  --set KEY=VALUE...      settings; a varied one wins
  --settings FILE         the same, from a file
  --load-state FILE       start from a saved drive
  --exact                 never skip ahead
  --skip                  skip ahead even in short runs
  --stats-interval TIME   the length of a sample; one second by default
  --trace FILE            a trace in place of a job file; may be repeated
  --trace-format FORMAT   its format; detected by default
  --trace-columns LIST    a format of your own
  --trace-device NAME     replay only this volume
  --trace-events D|Q|C    which of blkparse's events
  --trace-sort            sort all of it, not only within a window
  --trace-depth N         the most requests in flight
  --wrap                  fold its addresses into the drive
  --repeat N              play it N times
  --repeat-for TIME       play it for that long

Running:
  -o, --output DIR        the folder of this sweep, and of no other
  -j, --jobs N            runs at a time on each machine; one for each CPU by default
  -S, --sshlogin LIST     machines, as for GNU parallel; ':' is this one
  --commands              run nothing, but print a command for each unfinished run
  --collect               run nothing, but gather the runs that DIR has
  --force                 replace results even if their runs have been removed

The results:
  --rank NAME             what to rank and to draw side by side; the first --vary by default
  --from SECONDS          leave the start out of bandwidth, IOPS and the first slowdown
  --last-group            take latencies from the job file's last reporting group alone
  --no-plots              draw nothing, and so need no gnuplot

Examples:
  rdssd-sweep --profiles ssd-e,ssd-l --set prefill=90 --vary reclaim_policy=baseline,wordline \\
      --vary lifetime_used=0,80 --seeds 5 -o results read.fio
  rdssd-sweep --load-state day.state --vary reclaim_policy=all --wrap --trace web.csv -o web
  rdssd-sweep --profiles 'ssd-*' --set prefill=90 --commands -o drives read.fio >commands
  rdssd-sweep --collect -o drives

Exit status: 0 done; 1 some run failed or is missing, and the others are gathered; 2 bad
command line or input.
"""

from __future__ import annotations

import argparse
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .. import Failure, finish, say
from ..text import one_line
from . import plan
from .folder import Folder

if TYPE_CHECKING:
    from .collect import Collection


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message}; see --help")


def mark_settings(words: list[str]) -> list[str]:
    """After --set, further KEY=VALUE words are settings too, but ./a=b.fio is a file."""
    marked: list[str] = []
    for word in words:
        if re.match(r"\w+=", word) and (marked[-2:-1] == ["--set"] or
                                        marked and marked[-1].startswith("--set=")):
            marked.append("--set")
        marked.append(word)
    return marked


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("job", nargs="*")
    for flag in "--profiles", "--vary", "--set", "--settings", "--trace":
        parser.add_argument(flag, action="append", default=[])
    for flag in "--seeds", "--fits", "--load-state":
        parser.add_argument(flag)
    for flag, takes_value in {**plan.RUN_FLAGS, **plan.TRACE_FLAGS}.items():
        parser.add_argument(flag, dest=flag, action="store" if takes_value else "store_true")
    of_plan = vars(parser.parse_args([]))

    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("-o", "--output")
    parser.add_argument("-j", "--jobs")
    parser.add_argument("-S", "--sshlogin", action="append", default=[])
    parser.add_argument("--rank")
    parser.add_argument("--from", dest="start", type=float, default=0)
    for flag in "--commands", "--collect", "--last-group", "--no-plots", "--force":
        parser.add_argument(flag, action="store_true")
    args = parser.parse_intermixed_args(mark_settings(words))
    args.planned = any(getattr(args, name) != unset for name, unset in of_plan.items())
    if args.help:
        return args
    if not args.output or one_line(args.output) != args.output:
        parser.error("name a folder for the results, in printable letters, with -o")
    if args.commands and args.collect:
        parser.error("give --commands or --collect, not both")
    if (args.commands or args.collect) and (args.jobs or args.sshlogin):
        parser.error("--commands and --collect run nothing, so take no --jobs or --sshlogin")
    if not args.start >= 0:
        parser.error("--from must be a number of seconds")
    if args.jobs is not None:
        plan.count("--jobs", args.jobs)
    return args


def open_folder(args: argparse.Namespace) -> Folder:
    folder = Folder(Path(args.output), args.force)
    if args.collect and not args.planned:
        folder.open()
    else:
        planned, sources = plan.make(args)
        planned.ranked(args.rank)
        if args.collect:
            folder.open(planned)
        else:
            folder.claim(planned, sources)
    return folder


def conduct(args: argparse.Namespace, quiet: bool = False) -> Collection:
    folder = open_folder(args)
    # Building the man page and printing commands must not need NumPy.
    from .collect import Collection
    if args.collect:
        folder.protect_results()
    elif numbers := folder.unfinished():
        folder.remove_results()
        folder.run(numbers, args.jobs, args.sshlogin)
    found = Collection(folder, args)
    found.save(quiet)
    return found


def sweep(*words: str) -> Collection:
    """For other programs: do as rdssd-sweep would with these words, but print no summary."""
    return conduct(parse(list(words)), quiet=True)


def command(args: argparse.Namespace) -> int:
    if args.help:
        print(__doc__, end="")
    elif args.commands:
        folder = open_folder(args)
        for number in folder.unfinished():
            print(shlex.join(folder.command(number)))
    else:
        try:
            return conduct(args).status()
        except KeyboardInterrupt:
            say("stopped; the same command goes on from here")
            raise
    return 0


def main() -> NoReturn:
    finish(lambda: command(parse(sys.argv[1:])))
