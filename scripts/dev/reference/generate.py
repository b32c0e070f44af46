#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: generate.py reference|jobs [RDSSD-SIM]

Print Documentation/reference.rst, or jobs.rst with the list at its end as the simulator has it.
The tools in build/ supply the model's tables of settings, profiles and counters, the options of
jobs, and rdssdctl's commands.
"""

import re
import sys
from itertools import groupby
from pathlib import Path
from subprocess import check_output
from textwrap import fill

TOP = Path(__file__).resolve().parents[3]
SIM = sys.argv[2] if sys.argv[2:] else f"{TOP}/build/rdssd-sim"
PAGE_WIDTH = 100

REFERENCE = """\
.. SPDX-License-Identifier: GPL-2.0
.. "make reference" writes this page from the tables in the source. Do not edit it.

=========
Reference
=========

The commands, profiles, settings and counters. ``ABI/`` describes the files in sysfs and debugfs.

Commands of rdssdctl
====================

``rdssdctl COMMAND --help`` and ``man rdssdctl`` give options, examples and exit statuses.

{commands}

Profiles
========

{profiles}

Settings
========

A setting is a ``KEY=VALUE`` word for ``rdssdctl create``, ``rdssd-sim --set`` and
``/sys/kernel/rdssd/add``; a module parameter for ``rdssd0``; and a file in
``/sys/block/rdssdN/rdssd/``. A *live* one can change while the drive runs, through that file or
``rdssdctl set``.

The first four groups are the settings that users set. The *fit parameters* after them describe a
drive, and a profile has its own values of them. Change those to fit a drive of yours (see
:doc:`drives`), or to ask what another design would do.

Sizes take K, M, G or T (powers of 1,024), with or without ``iB`` or ``B``. Values ignore case. A
bad value is refused, with a message that says what is allowed. The exception is a misspelt *name*
given to ``insmod`` or ``modprobe``: the kernel logs "unknown parameter" and loads the module
anyway.

The defaults are those of ``generic``; ``rdssd-sim --profile NAME --list-settings`` prints another
profile's. ``capacity`` is ``native`` in the simulator. In the module it is 8G, or what
``ram_limit`` has not yet promised to other drives if that is less.
{settings}
Counters
========

These are the lines of ``rdssdctl stats``, and the columns of ``rdssdctl record`` and of
``rdssd-sim --stats-log``.

{counters}"""


def listed(what: str) -> list[list[str]]:
    lines = check_output([SIM, f"--list-{what}"], text=True).splitlines()
    return [line.split("\t") for line in lines]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def section(title: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n"


def table(heading: list[str], rows: list[list[str]]) -> str:
    """The first cell of a row is a name, and the last column wraps."""
    cells = [heading, *([f"``{name}``", *rest] for name, *rest in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for *firsts, last in cells:
        start = "".join(cell.ljust(width + 1) for cell, width in zip(firsts, widths))
        lines.append(fill(last, PAGE_WIDTH, initial_indent=start,
                          subsequent_indent=" " * len(start), break_on_hyphens=False))
    rule = " ".join("=" * width for width in widths)[:PAGE_WIDTH]
    return "\n".join([rule, lines[0], rule, *lines[1:], rule])


def setting_row(name: str, group: str, when: str, allowed: str, unit: str, default: str,
                meaning: str) -> list[str]:
    unit = {"-": "", "bytes": "", "%": "%"}.get(unit, f" {unit}")
    # The simulator has a default of its own for this one.
    if name == "capacity":
        default = "see above"
    return [name, default, "yes" if when == "live" else "no",
            f"{meaning} Allowed: {allowed}{unit}."]


def print_reference() -> None:
    usage = check_output([TOP / "build/rdssdctl", "--help"], text=True)
    commands = re.split("Commands:\n|Examples:\n", usage)[1].strip().splitlines()
    settings = ""
    for group, members in groupby(listed("settings"), lambda row: row[1]):
        rows = [setting_row(*row) for row in members]
        settings += f"{section(group)}\n{table(['Setting', 'Default', 'Live', 'Meaning'], rows)}\n"
    print(REFERENCE.format(
        commands=table(["Command", "What it does"], [line.split(None, 1) for line in commands]),
        profiles=table(["Profile", "Behaviour"], listed("profiles")), settings=settings,
        counters=table(["Counter", "Meaning"], listed("counters"))))


def print_jobs() -> None:
    page = (TOP / "Documentation/jobs.rst").read_text()
    print(re.sub(r'(\n\.\. "make reference" writes the rest[^\n]*).*', r"\1", page, flags=re.S))
    for status, rows in groupby(listed("job-options"), lambda row: row[1]):
        print(section(capital(status)), end="")
        for note, options in groupby(rows, lambda row: row[2]):
            names = " ".join(f"``{name}``" for name, *_ in options)
            print(f"\n{capital(note)}")
            print(fill(names, PAGE_WIDTH - 1, initial_indent="    ", subsequent_indent="    ",
                       break_on_hyphens=False))


{"reference": print_reference, "jobs": print_jobs}[sys.argv[1]]()
