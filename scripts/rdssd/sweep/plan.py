# SPDX-License-Identifier: GPL-2.0
"""From the command line to the list of runs. The simulator is asked what it accepts."""

from __future__ import annotations

import fnmatch
import itertools
import json
import math
import os
import re
from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path

from .. import Failure, simulator
from ..runner import digest
from ..text import one_line
from .inputs import Inputs

MOST_RUNS = 100_000

# The simulator's flags that are handed on, and whether each takes a value.
RUN_FLAGS = {"--exact": False, "--skip": False, "--stats-interval": True}
TRACE_FLAGS = {"--trace-format": True, "--trace-columns": True, "--trace-device": True,
               "--trace-events": True, "--trace-sort": False, "--trace-depth": True,
               "--wrap": False, "--repeat": True, "--repeat-for": True}

# A value of each axis: the workload, profile, fit, what --vary names, and last the seed.
Run = dict[str, str]


@dataclass
class Sweep:
    """All that decides what the runs give. Its paths are those of a run, in runs/N/."""

    files: dict[str, str]  # the SHA-256 of each input
    workloads: dict[str, list[str]]  # the simulator's words for each
    options: list[str]
    settings: dict[str, str]
    variables: dict[str, str | None]  # of the job files; None if unset or varied
    runs: list[Run]
    counters: dict[str, int] = field(default_factory=dict)  # at the start, of a saved drive

    def stamp(self) -> str:
        return digest(ascii(self).encode())[:16]

    def settings_of(self, run: Run) -> list[str]:
        """A saved drive has its flash already, so there a seed is for the job alone."""
        others = ["workload", *self.variables] + ["seed"] * self.has("--load-state")
        values = {**self.settings, **{name: run[name] for name in run if name not in others}}
        return [f"{name}={value}" for name, value in values.items()]

    def variables_of(self, run: Run) -> dict[str, str | None]:
        seeded = {"SEED": run["seed"], **run} if "seed" in run else run
        return {name: seeded.get(name, value) for name, value in self.variables.items()}

    def has(self, flag: str) -> bool:
        return any(word.partition("=")[0] == flag for word in self.options)

    def varied(self) -> list[str]:
        return [name for name in self.runs[0] if len({run[name] for run in self.runs}) > 1]

    def ranked(self, wanted: str | None) -> str:
        """The axis whose values are compared with each other, if any."""
        names = [name for name in self.varied() if name not in ("seed", "fit")]
        names.sort(key=lambda name: (name == "workload", name == "profile"))
        if wanted is None:
            return names[0] if names else ""
        if wanted not in names and wanted.lower() not in names:
            raise Failure(f"--rank is '{wanted}'; this sweep can rank "
                          f"{', '.join(names) or 'nothing'}")
        return wanted if wanted in names else wanted.lower()


def expand(words: list[str], text: str) -> list[str]:
    """The values in a list. One that matches no word stays, for the simulator to refuse."""
    values = []
    for value in text.replace(",", " ").split():
        pattern = "*" if value.lower() == "all" and "all" not in words else value.lower()
        values += [word for word in words if fnmatch.fnmatchcase(word, pattern)] or [value]
    return values


def count(flag: str, text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text) or not 0 < int(text) <= MOST_RUNS:
        raise Failure(f"{flag} is '{text}'; it must be a number from 1 to {MOST_RUNS}")
    return int(text)


def assignment(flag: str, text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign or not name.strip():
        raise Failure(f"{flag} is '{text}'; it must be of the form NAME=VALUE")
    return name.strip(), value


def flags(args: Namespace, table: dict[str, bool]) -> list[str]:
    given = {flag: getattr(args, flag) for flag in table}
    return [f"{flag}={value}" if table[flag] else flag
            for flag, value in given.items() if value not in (None, False)]


def find_workloads(args: Namespace, inputs: Inputs) -> dict[str, list[str]]:
    paths, replay = args.job + args.trace, flags(args, TRACE_FLAGS)
    if not paths:
        raise Failure("give a fio job file or --trace FILE; see --help")
    if replay and not args.trace:
        raise Failure(f"{replay[0].partition('=')[0]} needs --trace")
    names = [one_line(Path(path).name) for path in paths]
    if len(set(names)) < len(names):
        names = [one_line(path) for path in paths]
    if len(set(names)) < len(names):
        raise Failure(f"{max(names, key=names.count)} is given twice")
    words = [[inputs.add_job(path)] for path in args.job]
    words += [[*replay, "--trace", inputs.add(path)] for path in args.trace]
    return dict(zip(names, words))


def find_axes(args: Namespace, inputs: Inputs) -> dict[str, list[str]]:
    lists = [("profile", ",".join(args.profiles))] if args.profiles else []
    lists += [("fit", args.fits)] if args.fits is not None else []
    lists += [assignment("--vary", text) for text in args.vary]
    if args.seeds is not None:
        lists.append(("seed", ",".join(map(str, range(1, count("--seeds", args.seeds) + 1)))))
    words = simulator.setting_words()
    axes: dict[str, list[str]] = {}
    for name, text in lists:
        if name in inputs.spent:
            raise Failure(f"{name} is in a read_iolog, and cannot vary; give each file to --trace")
        if name in inputs.variables and (name in words or name == "workload"):
            raise Failure(f"{name} is the job file's ${{{name}}}, but a sweep has a use for that "
                          "name too; rename the variable")
        if name in inputs.variables:
            values = [value.strip() for value in text.split(",") if value.strip()]
        elif name.lower() in words:
            name = name.lower()
            values = expand(words[name], text)
        else:
            raise Failure(f"'{name}' is neither a setting nor a ${{variable}} of a job file; "
                          "rdssd-sim --list-settings names the settings")
        if name in axes or not values:
            raise Failure(f"{name} is varied {'twice' if values else 'over no values'}")
        axes[name] = list(dict.fromkeys(values))
    order = {"profile": -2, "fit": -1, "seed": 1}
    return dict(sorted(axes.items(), key=lambda axis: order.get(axis[0], 0)))


def product(axes: dict[str, list[str]]) -> list[Run]:
    size = math.prod(map(len, axes.values()))
    if size > MOST_RUNS:
        raise Failure(f"that makes {size} runs; a sweep has at most {MOST_RUNS}")
    return [dict(zip(axes, values)) for values in itertools.product(*axes.values())]


def with_all_fits(sweep: Sweep, options: list[str]) -> list[Run]:
    runs = []
    for _, same in itertools.groupby(sweep.runs, lambda run: (run["workload"], run.get("profile"))):
        alike = list(same)
        profile = [word for word in sweep.settings_of(alike[0]) if word.startswith("profile=")]
        runs += [{**run, "fit": str(fit)} for fit in simulator.fit_numbers(options, profile)
                 for run in alike]
    return runs


def check(sweep: Sweep, options: list[str]) -> None:
    """Refuse a value that no run can have. One that suits only some leaves failed runs."""
    good: set[str] = set()
    tried: dict[tuple[str, ...], str] = {}
    for run in sweep.runs:
        words = tuple(word for word in sweep.settings_of(run) if not word.startswith("seed="))
        if words not in tried and not (tried and good.issuperset(words)):
            tried[words] = simulator.objection(options, list(words))
            good.update([] if tried[words] else words)
    for words, objection in tried.items():
        if objection and not (words and good.issuperset(words)):
            raise Failure(objection)


def make(args: Namespace) -> tuple[Sweep, Inputs]:
    inputs = Inputs()
    inputs.add(simulator.program(), "rdssd-sim")
    workloads = find_workloads(args, inputs)
    axes = find_axes(args, inputs)
    if args.load_state is not None and ("profile" in axes or "fit" in axes):
        raise Failure("a saved drive has its profile and fit, so they cannot be varied")
    if args.load_state is not None and "seed" in axes and "SEED" not in inputs.variables:
        raise Failure("a saved drive has its flash, so every seed would give the same; "
                      "to vary the load, put randseed=${SEED} in a job file")

    files = [("--load-state", args.load_state)] * (args.load_state is not None)
    files += [("--settings", path) for path in args.settings]
    copies = [word for flag, path in files for word in (flag, inputs.add(path))]
    originals = [*itertools.chain(*files), *flags(args, RUN_FLAGS), *flags(args, TRACE_FLAGS),
                 f"--stats-log={os.devnull}", *(f"--trace={path}" for path in args.trace[:1])]
    pairs = [assignment("--set", word) for text in args.set for word in text.split()]
    taken = {*axes, *["SEED"] * ("seed" in axes)}
    sweep = Sweep(inputs.digests, workloads, copies + flags(args, RUN_FLAGS),
                  {name.lower(): value for name, value in pairs if name.lower() not in axes},
                  {name: None if name in taken else os.environ.get(name)
                   for name in sorted(inputs.variables)},
                  product({"workload": list(workloads), **axes}))
    if [fit.lower() for fit in axes.get("fit", [])] == ["all"]:
        sweep.runs = with_all_fits(sweep, originals)
    check(sweep, originals)
    if args.load_state is not None:
        loaded = simulator.ask("--load-state", args.load_state, "--output-format=json")
        sweep.counters = json.loads(loaded)["rdssd"]
    return sweep, inputs
