# SPDX-License-Identifier: GPL-2.0
"""The runs of a comparison, as a batch. Its input has the guest runner, for any machine."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from .. import Failure, simulator
from ..runner import Batch, digest
from ..sweep.plan import count, expand
from ..text import write

# The options that measure.sh takes as they are.
PASSED_ON = ("--setup", "--service", "--stands-for", "--memory", "--user", "--watch")
# A drive that borrows its disturbance from this one has none.
UNDISTURBED = "disturbance=980pro-1t"
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
FIGURES = ("sustained_mbps", "loss_percent", "runtime_s", "read_mbps", "write_mbps", "p99_us",
           "flash_write_gb")


@dataclass(frozen=True)
class Run:
    profile: str
    control: bool
    flash: str  # the settings of its fit and seed


def percent(flag: str, text: str) -> float:
    if not re.fullmatch(r"\s*\d+(\.\d*)?\s*%?\s*", text):
        raise Failure(f"{flag} is '{text}'; it must be a percentage, such as 5%")
    return float(text.replace("%", ""))


def age_seconds(text: str) -> int:
    found = re.fullmatch(r"(\d{1,8}(?:\.\d+)?)([smhd]?)", text.lower())
    if not found or not (seconds := round(float(found[1]) * SECONDS[found[2] or "s"])):
        raise Failure(f"--after has '{text}'; an age is a time such as 90m, 8h or 30d")
    return seconds


def age_text(seconds: int) -> str:
    unit = next(unit for unit in "dhms" if not seconds % SECONDS[unit])
    return f"{seconds // SECONDS[unit]}{unit}" if seconds else "new"


def metric(text: str) -> tuple[str, re.Pattern[str]]:
    name, _, pattern = text.partition("=")
    if not re.fullmatch(r"\w[\w ./-]*", name) or not pattern or name in FIGURES:
        raise Failure(f"--metric is '{text}'; it must be NAME=REGEX, with a name of its own")
    try:
        return name, re.compile(pattern, re.MULTILINE)
    except re.error as cause:
        raise Failure(f"--metric {name}: {cause}") from None


def runner_files() -> dict[str, Path | bytes]:
    """What a run needs of an installation, or of a checkout, laid out as in the second."""
    top = simulator.PROGRAMS.parent
    top = top if (top / "Kbuild").exists() else top / "share/rdssd/runner"
    names = (top / "scripts/guest/runner.txt").read_text().split()
    found = (path for name in names for path in (top / name, *sorted((top / name).rglob("*"))))
    return {"build/rdssdctl": Path(simulator.program(simulator.PROGRAMS / "rdssdctl")),
            **{str(path.relative_to(top)): path for path in found if path.is_file()}}


def plan_runs(args: Namespace) -> list[Run]:
    profiles = expand(simulator.setting_words()["profile"], ",".join(args.profiles) or "generic")
    seeds = range(1, count("--seeds", args.seeds or "1") + 1)
    runs = []
    for profile in dict.fromkeys(profiles):
        settings = [f"profile={profile}", *args.set]
        fits = (args.fits or "1").replace(",", " ").split()
        for fit in simulator.fit_numbers([], settings) if fits == ["all"] else fits:
            if objection := simulator.objection([], [*settings, f"fit={fit}"]):
                raise Failure(objection)
            runs += [Run(profile, control, f"fit={fit} seed={seed}")
                     for seed in seeds for control in (False, True)]
    if not runs:
        raise Failure("--profiles and --fits must each name at least one")
    return runs


class Comparison(Batch):
    def __init__(self, path: Path, args: Namespace) -> None:
        super().__init__(path)
        self.args, self.runs = args, plan_runs(args)
        self.ages = sorted(set(map(age_seconds, expand([], ",".join(args.after)) or ["1d"])))
        self.metrics = dict(map(metric, args.metric))
        self.repeats = count("--runs", args.runs)
        for flag in "--memory", "--guest-memory", "--stands-for":
            if not re.fullmatch(r"(?i)\d+[KMGT](i?B)?", self.option(flag) or "1G"):
                raise Failure(f"{flag} is '{self.option(flag)}'; it must be a size such as 128M")
        if any(re.match(r"(?i)(profile|fit|seed)=", word) for word in args.set):
            raise Failure("give the profile, fit and seed with --profiles, --fits and --seeds")
        if args.native and (os.geteuid() or not Path("/sys/module/rdssd").exists()):
            raise Failure("--native needs root, and the module loaded")
        if not Path(args.share).is_dir():
            raise Failure(f"--share is '{args.share}'; it must be a folder")
        self.files, self.commands = runner_files(), list(map(self.words, self.runs))
        # A program of the user's that has changed makes another comparison.
        program = Path(args.command[0])
        own = "/" in args.command[0] and program.is_file()
        sources = [*self.files.values(), *[program] * own]
        self.stamp = digest(json.dumps([self.commands, list(map(digest, sources))]).encode())
        self.count = len(self.runs)

    def option(self, flag: str) -> str:
        return (getattr(self.args, flag[2:].replace("-", "_")) or "").strip()

    def visible(self, word: str) -> str:
        """The command runs on the drive, so a path such as ./program becomes a whole one."""
        if not word.startswith(("./", "../")) or not Path(word).exists():
            return word
        path, share = Path(word).resolve(), Path(self.args.share).resolve()
        if self.args.native:
            return str(path)
        if not path.is_relative_to(share):
            raise Failure(f"{word} is outside {share}, which is all that the guest can read; "
                          "name another folder with --share")
        return str("/host" / path.relative_to(share))

    def words(self, run: Run) -> list[str]:
        """The arguments of env that make a run."""
        args = self.args
        settings = [f"profile={run.profile}", run.flash, *args.set, *[UNDISTURBED] * run.control]
        measure = ["--settings", " ".join(settings), "--runs", str(self.repeats),
                   *(f"--after={age}" for age in self.ages),
                   *(f"{flag}={self.option(flag)}" for flag in PASSED_ON if self.option(flag)),
                   "--", *map(self.visible, args.command)]
        timeout = str(count("--timeout", args.timeout))
        share = Path(args.share).resolve()
        if args.native:
            return ["RDSSD_NATIVE=1", f"HOST_DIR={share}", "timeout", timeout,
                    "../../input/scripts/guest/measure.sh", *measure]
        # The same command has to give the same figures, in whichever folder it is typed.
        place = [] if Path(args.share).is_absolute() else ["--one-place"]
        return ["../../input/scripts/guest/compare.sh", "--memory", args.guest_memory, "--timeout",
                timeout, "--share", str(share), *place, "--env", "HOST_DIR=/host", "--",
                "scripts/guest/measure.sh", *measure]

    def command_line(self) -> str:
        return shlex.join(["rdssd-compare", *self.args.words])

    def claim(self) -> None:
        """Begin or resume. One of which no run finished, say for a typing error, gives way."""
        mark = self.path / "compare.stamp"
        if mark.exists() and mark.read_text() != self.stamp:
            if any(Batch(self.path, mark.read_text()).finished(int(run.name))
                   for run in self.path.glob("runs/*") if run.name.isdigit()):
                raise Failure(f"{self.path} holds another comparison; remove it, or name another "
                              "folder with -o")
            for name in "input", "runs":
                shutil.rmtree(self.path / name, ignore_errors=True)
        elif not mark.exists() and self.path.exists() and (
                not self.path.is_dir() or
                any(entry.name != "compare.stamp.new" for entry in self.path.iterdir())):
            raise Failure(f"{self.path} is neither an empty folder nor that of a comparison; "
                          "name a new one with -o")
        self.path.mkdir(parents=True, exist_ok=True)
        write(mark, self.stamp)
        self.prepare(self.commands, self.files)
