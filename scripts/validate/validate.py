#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Run the disturbance study's experiments on the simulator, and judge the results.

Each study_NAME.py beside this file has ORDER, its place in the report, and
run(lab, report); or run_long(lab, report), for --long. The exit status is 0 if
every verdict holds, 1 after a miss, and 2 for bad input.
"""

import argparse
import importlib
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from lab import Lab
from report import Report, heading
from simulator import HERE, TOP, Failure


def find_studies(entry: str, wanted: list[str]) -> list[ModuleType]:
    modules = {path.stem.removeprefix("study_"): importlib.import_module(path.stem)
               for path in sorted(HERE.glob("study_*.py"))}
    studies = {name: module for name, module in modules.items() if hasattr(module, entry)}
    for name in wanted:
        if name not in studies:
            raise Failure(f"no study {name}; there are {', '.join(studies)}")
    return sorted((studies[name] for name in wanted or studies), key=lambda study: study.ORDER)


def conduct(studies: list[ModuleType], entry: str, lab: Lab, folder: Path) -> list[Report]:
    """A study spends its time waiting for the lab, so each has a thread."""
    reports = [Report(folder) for _ in studies]
    with ThreadPoolExecutor(len(studies)) as threads:
        try:
            for future in [threads.submit(getattr(study, entry), lab, report)
                           for study, report in zip(studies, reports)]:
                future.result()
        finally:
            lab.close()
    return reports


def page(reports: list[Report], target: str, title: str) -> str:
    verdicts = [verdict for report in reports for verdict in report.verdicts]
    missed = sorted({verdict.topic for verdict in verdicts if not verdict.holds})
    top = Report(Path())
    top.text(f"""``make {target}`` writes this page; :doc:`drives` has the method.
        {sum(verdict.holds for verdict in verdicts)} of its {len(verdicts)} verdicts hold.
        {f"The misses are under {', '.join(missed)}." if missed else ""}
        Numbers name the observations of the disturbance study. In a plot, the line is the mean
        and the band runs from the lowest second to the highest.""")
    return "\n".join([".. SPDX-License-Identifier: GPL-2.0\n",
                      "=" * len(title) + "\n" + heading(title, "="),
                      *(part for report in [top, *reports] for part in report.parts)])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="NAME", help="the default is all")
    parser.add_argument("--long", action="store_true", help="the runs of more than 30,000 s")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at a time")
    parser.add_argument("--out", type=Path, default=TOP / "build" / "validate")
    parser.add_argument("--keep", action="store_true",
                        help="keep runs, and reuse those that the same simulator made")
    parser.add_argument("--publish", action="store_true",
                        help="copy the page and its plots to Documentation/")
    args = parser.parse_args()
    if args.jobs < 1:
        parser.error("--jobs needs a positive number")
    if args.publish and args.studies:
        parser.error("--publish needs all the studies")
    return args


def main(args: argparse.Namespace) -> bool:
    entry, suffix = ("run_long", "-long") if args.long else ("run", "")
    began = time.monotonic()
    studies = find_studies(entry, args.studies)
    folder = args.out / f"report{suffix}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)

    lab = Lab(args.jobs, args.out / "runs" if args.keep else None)
    reports = conduct(studies, entry, lab, folder)
    path = folder / f"validation{suffix}.rst"
    path.write_text(page(reports, f"validate{suffix}",
                         "Validation: long runs" if args.long else "Validation"))
    if args.publish:
        shutil.copytree(folder, TOP / "Documentation", dirs_exist_ok=True)

    verdicts = [verdict for report in reports for verdict in report.verdicts]
    misses = sum(not verdict.holds for verdict in verdicts)
    for verdict in verdicts:
        print(verdict.line())
    print(f"{lab.done} runs in {time.monotonic() - began:.0f} s; tables and plots are in {path}")
    print(f"{len(verdicts) - misses} passed, {misses} failed")
    return not misses


if __name__ == "__main__":
    try:
        sys.exit(0 if main(parse_arguments()) else 1)
    except (Failure, OSError) as failure:
        print(f"validate.py: {failure}", file=sys.stderr)
        sys.exit(2)
