# SPDX-License-Identifier: GPL-2.0
"""rdssd-sweep: what its parts have in common."""

import os
import shutil
import sys
from pathlib import Path


class Failure(Exception):
    """Something that the user can put right; the message names the cause."""


def say(text: str) -> None:
    print(f"rdssd-sweep: {text}", file=sys.stderr)


def tool(name: str, variable: str) -> str:
    """One of the programs that are built and installed beside this one."""
    path = os.environ.get(variable) or str(Path(sys.argv[0]).resolve().with_name(name))
    found = shutil.which(path)
    if not found:
        raise Failure(f"{path} is missing; run make tools, or set {variable}")
    return os.path.abspath(found)


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def write(path: Path, text: str) -> None:
    """Nobody sees the file half written."""
    new = path.with_name(f"{path.name}.new")
    new.write_text(text, encoding="utf-8", errors="surrogateescape")
    new.replace(path)
