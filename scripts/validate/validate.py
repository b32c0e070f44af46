#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Run the disturbance study's experiments on the simulator, and judge the results.

Each study_NAME.py beside this file has ORDER, its place in the report, and
run(lab, report). For --long it may have run_long(lab, report), whose figures go
to judge_long(record, report). The exit status is 0 if the misses are just those
of known-misses.txt, 1 if not, and 2 for bad input.
"""

import argparse
import importlib
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for the package rdssd

from known import LIST, Known, read_known, surprises
from measured import HERE
from rdssd import BAD_INPUT, Failure, finish
from rdssd.lab import Lab
from rdssd.simulator import TOP
from report import Record, Report, Verdict

MANUAL = TOP / "Documentation"
RECORDS = HERE / "long-runs.json"
MODULES = {path.stem.removeprefix("study_"): importlib.import_module(path.stem)
           for path in sorted(HERE.glob("study_*.py"))}


def find_studies(entry: str, wanted: list[str]) -> list[str]:
    names = [name for name in MODULES if hasattr(MODULES[name], entry)]
    for name in wanted:
        if name not in names:
            raise Failure(f"no study {name}; there are {', '.join(names)}")
    return sorted(wanted or names, key=lambda name: MODULES[name].ORDER)


def conduct(entry: str, lab: Lab, reports: dict[str, Report]) -> dict[str, Any]:
    """A study spends its time waiting for the lab, so each has a thread."""
    with ThreadPoolExecutor(len(reports)) as threads:
        try:
            futures = {name: threads.submit(getattr(MODULES[name], entry), lab, report)
                       for name, report in reports.items()}
            return {name: future.result() for name, future in futures.items()}
        finally:
            lab.close()


def tally(verdicts: list[Verdict]) -> str:
    return " and ".join(
        f"{sum(not verdict.missed for verdict in chosen)} of {len(chosen)} {basis}"
        for basis in ("fitted", "predicted")
        for chosen in [[verdict for verdict in verdicts if verdict.basis == basis]])


def opening(verdicts: list[Verdict], known: list[Known]) -> str:
    top = Report(Path())
    top.parts.append(".. SPDX-License-Identifier: GPL-2.0\n\n==========\nValidation\n==========\n")
    top.text(f"""``make validate`` writes this page; :doc:`drives` has the method. A verdict is
        *fitted* if a profile was tuned to it, and *predicted* if none was: {tally(verdicts)}
        verdicts hold. Numbers name the observations of the disturbance study. In a plot, the line
        is the mean and the band runs from the lowest second to the highest.""")
    if known:
        top.heading("Known misses")
    for entry in known:
        top.text(f"- \"{entry.claim}\" ({', '.join(entry.parts)}). {entry.cause}")
    return "\n".join(top.parts)


def long_section(records: dict[str, Record], reports: dict[str, Report]) -> str:
    top = Report(Path())
    top.heading("Long runs")
    top.text(f"""These take ten minutes, so they are judged from ``{RECORDS.name}``, and
        are not counted above. ``make validate-long PUBLISH=1`` renews those and this section.
        They stand for the profiles as they were when that was last done.""")
    for name, record in records.items():
        MODULES[name].judge_long(record, reports[name])
    return "\n".join(part for report in (top, *reports.values()) for part in report.parts)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="NAME", help="the default is all")
    parser.add_argument("--long", action="store_true", help="the runs of more than 30,000 s")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at a time")
    parser.add_argument("--out", type=Path, default=TOP / "build" / "validate")
    parser.add_argument("--keep", action="store_true",
                        help="keep runs, and reuse those that the same programs made")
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
    folder = args.out / f"report{suffix}"
    reports = {name: Report(folder) for name in find_studies(entry, args.studies)}
    known = [miss for miss in read_known([*MODULES, *(f"{name}-long" for name in MODULES)])
             if miss.study in [name + suffix for name in reports]]
    for path in folder.rglob("*"):
        if path.is_file() and not (path.match("validation*.rst") or path.match("validate-*.png")):
            raise Failure(f"{path} is no part of a report, and would be lost; name another --out")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "images").mkdir(parents=True)

    lab = Lab(args.jobs, args.out / "runs" if args.keep else None)
    records = conduct(entry, lab, reports)
    page = long_section(records, reports) if args.long else ""
    verdicts = [verdict for report in reports.values() for verdict in report.verdicts]
    if not args.long:
        parts = [part for report in reports.values() for part in report.parts]
        if not args.studies:
            records = json.loads(RECORDS.read_text())
            parts.append(long_section(records, {name: Report(folder) for name in records}))
        page = "\n".join([opening(verdicts, known), *parts])
    path = folder / f"validation{suffix}.rst"
    path.write_text(page)
    if args.publish:
        published = MANUAL / "validation.rst"
        kept = published.read_text().partition("Long runs\n=")[0] if args.long else ""
        published.write_text(kept + page)
        RECORDS.write_text(json.dumps(records) + "\n")
        shutil.copytree(folder / "images", MANUAL / "images", dirs_exist_ok=True)

    news = [line for name, report in reports.items() for line in
            surprises(report.verdicts, [miss for miss in known if miss.study == name + suffix])]
    print(*(verdict.line() for verdict in verdicts), *news, sep="\n")
    print(f"{lab.done} runs in {time.monotonic() - began:.0f} s; tables and plots are in {path}")
    print(f"{tally(verdicts)} verdicts hold; the misses {'differ from' if news else 'are as in'} "
          f"{LIST}")
    print(f"{sum(not verdict.missed for verdict in verdicts)} passed, {len(news)} failed")
    return not news


if __name__ == "__main__":
    finish(lambda: int(not main(parse_arguments())), failed=BAD_INPUT)
