#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: table.py ROWS KNOWN-MISSES SAMPLES

Print each row's mean and 95% interval as a reStructuredText table. A sample is
"ROW ours|peer VALUE", in the order of the rounds.

The exit status is 1 unless the sure misses are the known ones. Noise on the host must not decide
that. So a row can fail if it is measured in exact time, or is a ratio whose interval excludes its
target. Any other is only reported.
"""

import operator
import re
import sys
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))  # for the package rdssd

import numpy as np
from rdssd import finish, say
from rdssd.chance import Series, interval
from rdssd.text import rst_table

RELATIONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}


def read_list(path: str) -> dict[str, list[str]]:
    lines = [re.split(r"\s*\|\s*", line) for line in Path(path).read_text().splitlines()
             if line and not line.startswith("#")]
    return {name: fields for name, *fields in lines}


def number(value: float) -> str:
    return f"{value:.{0 if abs(value) >= 100 or not value % 1 else 1 if abs(value) >= 10 else 2}f}"


def estimate(formula: str, ours: Series, peer: Series) -> Series:
    """The mean and the ends of its interval, which are NaN for one round. Ratios go by logs."""
    if "/" in formula:
        mean, half = interval(np.log(ours / peer if formula == "ours/peer" else peer / ours))
        return np.exp([mean, mean - half, mean + half])
    mean, half = interval(ours - peer if formula == "ours-peer" else ours)
    return np.array([mean, mean - half, mean + half])


def verdict(values: Series, goal: str) -> str:
    relation, bound = goal.split()
    holds = RELATIONS[relation](values, float(bound))
    return "met" if holds.all() else "unsure" if holds.any() or np.isnan(values).any() else "MISSED"


def surprise(steady: Series, target: str, known: list[str]) -> str:
    """What is wrong with a row that can fail, if anything."""
    if not known:
        return "new miss" if verdict(steady, target) == "MISSED" else ""
    if verdict(steady, target) == "met":
        return "listed as a miss, but now holds"
    return f"worse than listed, which is {known[0]}" * (verdict(steady, known[0]) == "MISSED")


def main() -> int:
    rows, known = read_list(sys.argv[1]), read_list(sys.argv[2])
    samples = defaultdict(list)
    for name, side, value in map(str.split, Path(sys.argv[3]).read_text().splitlines()):
        samples[name, side].append(float(value))

    table = []
    faults = {name: "a known miss needs a row with a target, a floor and a cause"
              for name, fields in known.items() if len(fields) != 2 or not rows.get(name, [""])[-1]}
    for name, (part, unit, peer_name, formula, target) in rows.items():
        ours, peer = np.array(samples[name, "ours"]), np.array(samples[name, "peer"])
        if not ours.size:
            continue
        line = [name, f"{number(ours.mean())} {unit}"]
        if peer_name and peer.size != ours.size:
            table.append([*line, f"{peer_name}: absent", "", target, "skipped"])
            continue
        values = estimate(formula, ours, peer)
        mean, low, high = map(number, values)
        # Exact time has no noise, and a fast-forward has one round, so the mean decides.
        judged = values[:1] if part in ("exact", "forward") else values
        table.append([*line, peer_name and f"{peer_name}: {number(peer.mean())} {unit}",
                      mean + "x" * ("/" in formula) + f" ({low} to {high})" * (low != high),
                      target, target and verdict(judged, target)])
        if target and name not in faults and (part == "exact" or "/" in formula):
            faults[name] = surprise(judged, target, known.get(name, []))
            if name in known and not faults[name]:
                say(f"{name}: known miss: {known[name][1]}")

    print(rst_table(["Row", "rdssd", "Beside", "Result (95% interval)", "Target", "Verdict"],
                    table, " "), end="", flush=True)
    for name, fault in faults.items():
        if fault:
            say(f"{name}: {fault}")
    return any(faults.values())


finish(main)
