# SPDX-License-Identifier: GPL-2.0
"""Finding rdssd-sim, and asking it what it accepts."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from . import Failure

# The checkout; or, where this package is packed into a program, the folder of that.
TOP = Path(__file__).resolve().parents[2]
PROGRAMS = TOP if Path(__file__).parents[1].is_file() else TOP / "build"
SIM = Path(os.path.abspath(shutil.which(os.environ.get("RDSSD_SIM", "")) or
                           os.environ.get("RDSSD_SIM") or PROGRAMS / "rdssd-sim"))


class Refusal(Failure):
    """The simulator's own message."""


def program(path: Path = SIM) -> str:
    if not os.access(path, os.X_OK):
        raise Failure(f"{path} is missing; run make tools, or set RDSSD_SIM")
    return str(path)


def ask(*words: str) -> str:
    done = subprocess.run([program(), *words], capture_output=True, stdin=subprocess.DEVNULL,
                          text=True, errors="replace")
    if done.returncode:
        raise Refusal(done.stderr.strip().removeprefix("rdssd-sim: ") or f"{SIM} failed")
    return done.stdout


def objection(options: list[str], settings: list[str]) -> str:
    """Why there can be no drive with these, or nothing if there can."""
    try:
        ask(*options, *(f"--set={word}" for word in settings), "--list-settings")
    except Refusal as refusal:
        return str(refusal)
    return ""


@functools.cache
def listed_settings(*words: str) -> list[list[str]]:
    rows = [line.split("\t") for line in ask(*words, "--list-settings").splitlines()]
    if not rows or min(map(len, rows)) < 6:
        raise Failure(f"{SIM} does not list its settings")
    return rows


def setting_words() -> dict[str, list[str]]:
    """By setting, the words that it takes; none if it takes numbers."""
    return {row[0]: [] if " to " in row[3] else row[3].split(", ") for row in listed_settings()}


def setting_values(settings: str) -> dict[str, str]:
    """The value of every setting on the drive that these make."""
    return {row[0]: row[5] for row in listed_settings("--set", settings)}


def fit_numbers(options: list[str], settings: list[str]) -> range:
    """The fits of a profile have the numbers from 1 on. The simulator refuses the next."""
    return range(1, next((fit for fit in range(2, 100)
                          if objection(options, [*settings, f"fit={fit}"])), 100))
