# SPDX-License-Identifier: GPL-2.0
"""From a script, which holds its data and draws to standard output, to a picture."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from .. import ABSENT, FAILED, Failure

COLOURS = ("#1f5fa8", "#2e7d32", "#c77700", "#b3261e", "#555555", "#7b3fa0", "#17a2b8", "#e377c2",
           "#8c564b", "#a6b01e")
# By the ending of its name, how a plot starts. Of PDF and SVG that tells the program too, and
# a plot in text has lines of 100 letters.
FORMATS = {".png": rb"\x89PNG", ".svg": rb"(?s)<\?xml.*Produced by GNUPLOT",
           ".pdf": rb"%PDF-...\n%\xb5\xed\xae\xfb", ".txt": rb"(.{100,}\n){3}(?s:.*) \+-{20}"}


def quoted(text: str) -> str:
    """gnuplot expands nothing between single quotes, so the text stays text."""
    return "'" + re.sub("[\0-\x1f\x7f]", " ", text).replace("'", "''") + "'"


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def block(name: str, rows: Iterable[tuple[float, ...]]) -> Iterator[str]:
    """Named data. An empty row keeps gnuplot from drawing a line across it."""
    yield f"${name} << END"
    for row in rows:
        yield ("%.9g " * len(row) % row)[:-1]
    yield "END"


def begin(ending: str, width: int, height: int) -> Iterator[str]:
    """The size is in pixels."""
    canvas = f"noenhanced background 'white' size {width},{height}"
    yield "set terminal " + {
        ".txt": f"dumb noenhanced nofeed size 100,{height // 16}",
        ".pdf": f"pdfcairo noenhanced font 'sans,14' size {width / 96:g},{height / 96:g}",
        ".svg": f"svg font 'sans,14' {canvas}",
        ".png": f"pngcairo font 'sans,11' {canvas}"}[ending]
    yield "set encoding utf8\nset border 3\nset tics nomirror out scale 0.5"
    yield "set tics scale 0" if ending == ".txt" else \
        "set grid ytics linetype 1 linecolor '#e4e4e4'"


def encoded(script: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode("utf-8", "surrogateescape") for line in script)


def render(script: Iterable[str]) -> bytes:
    with tempfile.TemporaryFile() as commands:
        commands.writelines(encoded(script))
        commands.seek(0)
        try:
            # The script is in UTF-8, of which gnuplot complains in a locale that is not.
            done = subprocess.run(["gnuplot", "--default-settings", "/dev/stdin"], stdin=commands,
                                  stdout=subprocess.PIPE, env={**os.environ, "LC_ALL": "C.UTF-8"})
        except OSError as cause:
            raise Failure(f"cannot run gnuplot: {cause.strerror}; install it (on Debian: "
                          "gnuplot-nox)", ABSENT) from None
    if done.returncode:
        raise Failure("gnuplot failed; rdssdctl plot --script shows what it is given", FAILED)
    return done.stdout


def is_other_file(path: Path) -> bool:
    """Whether a plot of that name would replace something that is not a plot."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file:
        return not re.match(FORMATS[path.name[-4:].lower()], file.read(8192))
