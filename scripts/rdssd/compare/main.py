# SPDX-License-Identifier: GPL-2.0
"""Usage: rdssd-compare [OPTION]... -o DIR -- COMMAND...
Compare what drives sustain under an application, new and after days of it.

For each drive it boots user-mode Linux on a virtual clock, with no root or KVM, and runs
COMMAND on a new file system: to warm up, to measure, and over and over while the drive is
fast-forwarded. COMMAND has to end by itself. A control does the same without disturbance.
DIR gets index.html, results.csv and results.json. The same command resumes after a stop.

The drives:
  --profiles LIST         such as ssd-g,ssd-l or 'ssd-*'; generic by default
  --after LIST            the ages at which to measure again, such as 1d,30d; 1d by default
  --set KEY=VALUE...      settings for all of them
  --seeds N               repeat all on the flash of the seeds 1 to N
  --fits LIST             and on these fits of each drive, or all that it has

The application:
  --setup CMD             a shell command that makes its data, once
  --service CMD           one that keeps running, such as a server
  --metric NAME=REGEX     a figure: the last match in the output, or its first group
  --stands-for SIZE       the real size of the data, which is a scale model of it
  --memory SIZE           for COMMAND and --service together, with their page cache
  --user NAME             run all as this user, not as root
  --runs N                the runs that are measured at each age; 3 by default
  --watch TIME            the longest that a fast-forward watches the load
  --share DIR             the folder that the guest can read; the current one by default
  --guest-memory SIZE     its RAM, of which the file system gets nearly half; 4G by default
  --timeout SECONDS       of this machine, for each drive; 3600 by default
  --native                boot nothing, but use the loaded module, as root

Checks:
  --baseline FILE         fail if a figure differs from that of this results.csv
  --tolerance PERCENT     by more than this; 5% by default
  --max-loss PERCENT      fail if a drive falls so far behind its control

Running:
  -o, --output DIR        the folder of this comparison, and of no other
  -j, --jobs N            drives at a time on each machine; one for each CPU by default
  -S, --sshlogin LIST     machines, as for GNU parallel; ':' is this one
  --commands              run nothing, but print a command for each unfinished run

Examples:
  rdssd-compare --profiles ssd-g,ssd-l --after 1d,30d --stands-for 100G -o weights \\
      --setup 'head -c 200M /dev/urandom >model' -- dd if=model of=/dev/null bs=16M iflag=direct
  rdssd-compare --profiles ssd-l --baseline old.csv --max-loss 20% -o new -- ./my-program

Exit status: 0 done; 1 a check or a run failed; 2 bad command line or input; 3 a program is
missing.
"""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from .. import FAILED, Failure, finish, say
from ..sweep.main import Parser, mark_settings
from ..sweep.plan import count
from .plan import PASSED_ON, Comparison, percent


def parse(words: list[str]) -> argparse.Namespace:
    end = words.index("--") if "--" in words else len(words)
    parser = Parser(add_help=False, allow_abbrev=False)
    for flag in "--profiles", "--after", "--set", "--metric":
        parser.add_argument(flag, action="append", default=[])
    for flag in *PASSED_ON, "--seeds", "--fits", "--baseline", "--tolerance", "--max-loss":
        parser.add_argument(flag)
    for flag, usual in ("--runs", "3"), ("--share", "."), ("--guest-memory", "4G"), \
                       ("--timeout", "3600"):
        parser.add_argument(flag, default=usual)
    for flag in "--native", "--commands":
        parser.add_argument(flag, action="store_true")
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("-o", "--output")
    parser.add_argument("-j", "--jobs")
    parser.add_argument("-S", "--sshlogin", action="append", default=[])
    args = parser.parse_args(mark_settings(words[:end]))
    args.command, args.words = words[end + 1:], words
    if args.help:
        return args
    if not args.command or not args.output:
        parser.error("name a folder for the results with -o, and a command after --")
    if args.tolerance and not args.baseline:
        parser.error("--tolerance needs --baseline")
    if args.native and (args.jobs or args.sshlogin):
        parser.error("--native measures one drive at a time, here")
    if args.jobs is not None:
        count("--jobs", args.jobs)
    return args


def make_runs(args: argparse.Namespace, plan: Comparison, numbers: list[int]) -> None:
    # The first build shows its progress here, rather than in a run's file of errors.
    builder = plan.path / "input/scripts/guest/compare.sh"
    if not args.native and not args.sshlogin and subprocess.run([builder]).returncode:
        raise Failure("cannot build the guest", FAILED)
    try:
        plan.run(numbers, "1" if args.native else args.jobs, args.sshlogin)
    except KeyboardInterrupt:
        say("stopped; the same command goes on from here")
        raise


def command(args: argparse.Namespace) -> int:
    if args.help:
        print(__doc__, end="")
        return 0
    # Building the man page must not need NumPy.
    from . import checks, page
    from .results import Results

    tolerance = percent("--tolerance", args.tolerance or "5")
    most_loss = percent("--max-loss", args.max_loss) if args.max_loss else None
    # It may be the very file that is about to be replaced.
    baseline = checks.read_baseline(args.baseline) if args.baseline else {}
    plan = Comparison(Path(args.output), args)
    plan.claim()
    numbers = plan.unfinished()
    if args.commands:
        for number in numbers:
            print(shlex.join(plan.command(number)))
        return 0
    if numbers:
        make_runs(args, plan, numbers)
    results = Results(plan)
    results.save()
    page.save(results)
    print("\n".join(results.summary()), flush=True)
    faults = results.faults + checks.broken(results, baseline, tolerance, most_loss)
    for fault in faults:
        say(fault)
    say(f"the page is {plan.path / 'index.html'}")
    return FAILED if faults else 0


def main() -> NoReturn:
    finish(lambda: command(parse(sys.argv[1:])))
