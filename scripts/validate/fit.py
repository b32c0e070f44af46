#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Fit a profile to measurements, and print it as key=value settings.

examples:
  fit.py --drive ssd-l
  fit.py --table my-drives.csv --drive mine
  fit.py --log bandwidth_bw.1.log > mine.conf
  fit.py --fio-json sheet.json > mine.conf

A log has to come from scripts/validate/jobs/sequential.fio, and JSON from
jobs/datasheet.fio beside it, which measures writes and latency. The exit status is
0 if every figure is within its tolerance, 1 if not, and 2 for bad input.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for the package rdssd

from datasheet import STAGES, Stage, read_sheet
from measured import (HERE, Drive, Target, around, drive_from_figures, protocol, read_drives,
                      short_seconds, word_table)
from rdssd import BAD_INPUT, Failure, finish
from rdssd.lab import simulate
from rdssd.plot.figure import BANDWIDTH, Figure
from rdssd.plot.sources import read_files
from rdssd.simulator import setting_values
from rdssd.text import open_text
from timeline import Figures, Series, figures

MIN_LOG_S = 120
MOST_JSON_LETTERS = 1 << 26
# The search ends once every figure is within this part of its tolerance.
GOOD_ENOUGH = 0.6
# What a run that the simulator refuses scores, in tolerances.
REFUSED = 100.0
SHEET_TOLERANCE = 0.1
# A drive with so many dies that the fitted settings are what limits it.
SHEET_START = ("dies_per_channel=4 pages_per_block=1056 channel_mbps=2400 firmware_ns=100 "
               "spare_percent=25")
# Where a search starts if the profile has 0.
SHEET_SEEDS = {"read_firmware_ns": 1000, "write_firmware_ns": 1000, "write_delay_ns": 10000,
               "slc_program_ns": 500000}


class Finished(Exception):
    pass


def distance(figure: str, target: Target, got: float) -> float:
    """From the middle of what is allowed, in tolerances. Whole numbers get half a step."""
    middle, slack = (target.low + target.high) / 2, (target.high - target.low) / 2
    if figure in ("drops", "duration"):
        slack += 0.5
    return math.asinh((got - middle) / slack) / math.asinh(1)


class Search:
    """The free settings are searched as logarithms of their ratio to the start."""

    def __init__(self, drive: Drive, base: str, free: list[str], measure: Callable[[str], Figures],
                 budget: int) -> None:
        values = setting_values(base)
        for name in free:
            if not values.get(name, "").isdigit() or values[name] == "0":
                raise Failure(f"{name} cannot be fitted: it is not a setting with a number "
                              "above 0 to start from")
        self.drive, self.base, self.measure = drive, base, measure
        self.start = {name: int(values[name]) for name in free}
        self.budget = budget
        self.tried: dict[str, Series] = {}
        self.best: tuple[float, Series, str, Figures]  # the lowest score, and what gave it

    def settings(self, point: Series) -> str:
        # Four digits are more than any measurement here supports.
        return " ".join(f"{name}={max(1, round(float(f'{start * math.exp(x):.4g}')))}"
                        for (name, start), x in zip(self.start.items(), point.clip(-9, 9)))

    def residuals(self, point: Series) -> Series:
        settings = self.settings(point)
        if settings not in self.tried:
            self.tried[settings] = self.evaluate(point, settings)
        if len(self.tried) >= self.budget or np.abs(self.tried[settings]).max() < GOOD_ENOUGH:
            raise Finished
        return self.tried[settings]

    def evaluate(self, point: Series, settings: str) -> Series:
        try:
            got = self.measure(f"{self.base} {settings}")
        except Failure:
            if not self.tried:
                raise
            return np.full(len(self.drive.targets), REFUSED)
        residuals = np.array([distance(figure, target, got[figure])
                              for figure, target in self.drive.targets.items()])
        if not self.tried or score(residuals) < self.best[0]:
            self.best = (score(residuals), point.copy(), settings, got)
            print(f"run {len(self.tried) + 1}: worst figure at "
                  f"{np.abs(residuals).max():.2f} tolerances", file=sys.stderr)
        return residuals

    def slopes(self, point: Series) -> Series:
        """Over steps wide enough to get past the roughness of whole seconds and percents."""
        here = self.residuals(point)
        return np.array([(self.residuals(point + 0.06 * step) - here) / 0.06
                         for step in np.eye(len(point))]).T

    def run(self) -> tuple[str, Figures]:
        """Least squares gets near quickly; the simplex then copes with what is not smooth."""
        count = len(self.start)
        with contextlib.suppress(Finished):
            # SciPy is slow to load, and is not needed if the start is good enough.
            self.residuals(np.zeros(count))
            from scipy.optimize import least_squares, minimize
            least_squares(self.residuals, np.zeros(count), self.slopes, x_scale=0.5, max_nfev=10)
            for width in (0.1, -0.3, 0.03):
                simplex = self.best[1] + width * np.vstack((np.zeros(count), np.eye(count)))
                minimize(lambda point: score(self.residuals(point)), simplex[0],
                         method="Nelder-Mead",
                         options={"initial_simplex": simplex, "xatol": 0.003, "fatol": math.inf})
        return self.best[2], self.best[3]


def score(residuals: Series) -> float:
    """The fourth power makes the worst figure count most."""
    return float((residuals ** 4).sum())


def shape(drive: Drive) -> Series:
    """What kind of drive it is, whatever its speed."""
    value = drive.measured()
    duty = value.get("duration", 0) / (value.get("period") or math.inf)
    return np.array([2 * value["avg"] / value["peak"], 2 * value["p10"] / value["peak"],
                     value["p1"] / value["peak"], value["min"] / value["peak"], 2 * duty,
                     0.5 * ("period" in value)])


def rescaled(drive: Drive, like: Drive, base: str) -> str:
    """Start from a similar drive with its rates, times, counts and scans brought to scale.

    All that takes time in a read changes alike. Otherwise another part would limit the speed,
    and the settings that the search adjusts would have no effect.
    """
    ours, theirs = drive.measured(), like.measured()
    ratio = {name: ours[name] / theirs[name] if ours.get(name) and theirs.get(name) else 1
             for name in ("peak", "period", "duration")}
    scale = {"link_mbps": ratio["peak"], "channel_mbps": ratio["peak"],
             "patrol_senses": ratio["duration"] * ratio["peak"]}
    for name in ("sense_ns", "sense_setup_ns", "decode_ns", "soft_decode_ns"):
        scale[name] = 1 / ratio["peak"]
    for name in ("reclaim_threshold", "reclaim_stress", "patrol_reads", "patrol_gap_reads",
                 "disturb_reads", "promote_reads", "demote_reads"):
        scale[name] = ratio["peak"] * ratio["period"]
    values = setting_values(base)
    return " ".join(f"{name}={math.ceil(int(values[name]) * factor)}"
                    for name, factor in scale.items() if int(values[name]))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--drive", metavar="NAME", help="a row of the table of measurements")
    source.add_argument("--log", type=Path, help="a fio bandwidth log of your own drive")
    source.add_argument("--fio-json", type=Path, metavar="FILE",
                        help="fio's report of datasheet.fio on your own drive")
    parser.add_argument("--table", type=Path, help="measurements, laid out like drives.csv")
    parser.add_argument("--stonewall", metavar="JOB,...", help="as for rdssdctl plot")
    parser.add_argument("--range", default="1G", help="the size that was read (default: 1G)")
    parser.add_argument("--start", metavar="PROFILE",
                        help="whose mechanisms to use (default: the most similar drive's)")
    parser.add_argument("--set", default="", metavar="'KEY=VALUE ...'", help="changes to it")
    parser.add_argument("--free", metavar="KEY,...", help="what to adjust (default: fitted.txt)")
    parser.add_argument("--runs", type=int, default=200, help="the most to try (default: 200)")
    return parser.parse_args()


def read_log(path: Path, stonewall: str | None) -> Series:
    """MB/s read in each second, from the points that rdssdctl would plot."""
    figure = read_files(Figure(window=1), [str(path)], kind="bw", stonewall=stonewall)
    found = {series.label: series for series in figure.series if series.panel == BANDWIDTH}
    if "read" not in found:
        raise Failure(f"{path} has no reads")
    if others := [label for label in found if label != "read"]:
        raise Failure(f"{path} has {others[0]}s too, which slow its reads; a fit needs a log of "
                      "reads alone, from scripts/validate/jobs/sequential.fio")
    seconds = np.subtract(found["read"].ends, found["read"].starts)
    if seconds.max() > 1.5:
        raise Failure(f"{path} is too long to fit; cut it to 4,000,000 s")
    series = np.array(found["read"].values)[seconds > 0.5]
    # Where the start of a log was cut off, its first second may be a part of one.
    start = int(np.argmax(np.append(series, 1) > 0))
    return np.asarray(series[start + (start > 0):])


def wanted_drive(args: argparse.Namespace) -> tuple[Drive, int]:
    if args.log:
        series = read_log(args.log, args.stonewall)
        if len(series) < MIN_LOG_S or not series.any():
            raise Failure(f"{args.log}: {len(series)} s of reads; a fit needs {MIN_LOG_S} s")
        return drive_from_figures(args.log.name, figures(series)), len(series)
    drives = read_drives(args.table) if args.table else read_drives()
    if args.drive not in drives:
        raise Failure(f"no drive {args.drive}; the table has {', '.join(drives)}")
    return drives[args.drive], short_seconds(drives[args.drive])


def show(drive: Drive, got: Figures) -> bool:
    for figure, measured in drive.measured().items():
        print(f"{figure:>8}: {got[figure]:7.0f}, measured {measured:7.0f}"
              f"{'  MISS' if figure in drive.misses(got) else ''}", file=sys.stderr)
    return not drive.misses(got)


def print_settings(words: str) -> None:
    print(" ".join({word.partition("=")[0]: word for word in words.split()}.values()))


def fit_stage(stage: Stage, sheet: Figures, base: str, runs: int) -> tuple[str, bool]:
    def measure(settings: str) -> Figures:
        return read_sheet(simulate(stage.run(settings)).jobs, stage.figures)

    values = setting_values(base)
    free = [name for name in stage.fitted if sheet["slc_gb"] or not name.startswith("slc_")]
    base += "".join(f" {name}={SHEET_SEEDS[name]}" for name in free if values[name] == "0")
    drive = Drive("", {}, {name: around(sheet[name], SHEET_TOLERANCE * sheet[name])
                           for name in stage.figures if sheet[name]})
    fitted, got = Search(drive, base, free, measure, runs).run()
    return f"{base} {fitted}", show(drive, got)


def fit_sheet(args: argparse.Namespace) -> bool:
    try:
        # fio puts its notes, such as those of the pauses, ahead of the report.
        text = open_text(str(args.fio_json)).read(MOST_JSON_LETTERS)
        jobs = json.JSONDecoder().raw_decode(text, max(text.find("{"), 0))[0]["jobs"]
        sheet = read_sheet(jobs, [name for stage in STAGES for name in stage.figures])
        capacity = {job["jobname"]: job for job in jobs}["prepare-full"]["write"]["io_bytes"]
    except (ValueError, KeyError, TypeError) as error:
        raise Failure(f"{args.fio_json}: not fio's JSON for datasheet.fio: {error!r}") from None
    base = (f"{f'profile={args.start}' if args.start else SHEET_START} native_capacity={capacity} "
            f"slc_buffer={round(sheet['slc_gb'] * 1e9)} {args.set}")
    good = True
    for stage in STAGES:
        base, met = fit_stage(stage, sheet, base, args.runs)
        good &= met
    print_settings(base)
    return good


def fit(args: argparse.Namespace) -> bool:
    if args.fio_json:
        return fit_sheet(args)
    drive, seconds = wanted_drive(args)
    known = read_drives()
    start = args.start or min(
        known, key=lambda name: float(np.abs(shape(known[name]) - shape(drive)).sum()))
    free = args.free.split(",") if args.free else word_table(HERE / "fitted.txt").get(start)
    if not free:
        raise Failure(f"name the settings of {start} to adjust, with --free")
    base = f"profile={start}"
    if start in known and drive.targets != known[start].targets:
        base += " " + rescaled(drive, known[start], base)
    base += " " + args.set

    def measure(settings: str) -> Figures:
        return figures(simulate(protocol(settings, size=args.range, seconds=seconds)).reads)

    fitted, got = Search(drive, base, free, measure, args.runs).run()
    print_settings(f"{base} {fitted}")
    return show(drive, got)


if __name__ == "__main__":
    finish(lambda: int(not fit(parse_arguments())), failed=BAD_INPUT)
