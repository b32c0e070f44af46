# SPDX-License-Identifier: GPL-2.0
"""The work of rdssdctl plot, which has the help, checks the numbers, and hands its options on."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from .. import FAILED, Failure, finish
from ..table import Table
from . import grid
from .chart import Chart
from .figure import Figure
from .gnuplot import FORMATS, encoded, is_other_file, render
from .sources import Misuse, read_files


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    for flag in "output", "title", "labels", "stonewall", "log-kind", "script", "force":
        parser.add_argument(f"--{flag}")
    parser.add_argument("--window", type=float, default=0)
    parser.add_argument("--grid", type=int)
    parser.add_argument("--heat-of", default=Figure.heat_column)
    return parser.parse_args()


def make_script(args: argparse.Namespace, ending: str) -> Iterator[str]:
    first = Table(args.files[0])
    if args.grid:
        if args.files[1:]:
            raise Misuse(f"unexpected '{args.files[1]}'")
        if args.window or {args.title, args.labels, args.log_kind, args.stonewall} != {None}:
            raise Misuse("only --output, --force and --script go with --grid")
        return grid.script(grid.read_grid(first), args.grid, ending)
    title = os.path.basename(first.name) if args.title is None else args.title
    figure = read_files(Figure(title, args.window, args.heat_of), args.files, args.labels,
                        args.log_kind, args.stonewall)
    if figure.heat and ending == ".txt":
        raise Misuse("a heat map cannot be drawn as text")
    return Chart(figure, ending).script()


def plot(args: argparse.Namespace) -> int:
    stem = "rdssd" if args.files[0] == "-" else os.path.splitext(args.files[0])[0]
    path = f"{stem}.png" if args.output is None else args.output
    ending = ".txt" if path == "-" else path[-4:].lower()
    if ending not in FORMATS:
        raise Misuse(f"--output is '{path}'; it must end in .png, .svg, .pdf or .txt, or be -")
    for name in args.files:
        given = Path("/dev/stdin" if name == "-" else name)
        if path != "-" and given.is_file() and os.path.exists(path) and given.samefile(path):
            raise Misuse(f"the plot would overwrite its input, {name}")
    script = make_script(args, ending)
    if args.script is not None:
        sys.stdout.buffer.writelines(encoded(script))
    elif path == "-":
        sys.stdout.buffer.write(render(script))
    else:
        # Only then is the output opened, so that a failure leaves an older plot alone.
        picture = render(script)
        if args.force is None and is_other_file(Path(path)):
            raise Failure(f"{path} exists, and is not a plot; --force replaces it")
        try:
            Path(path).write_bytes(picture)
        except OSError as cause:
            raise Failure(f"cannot write {path}: {cause.strerror}", FAILED) from None
        sys.stdout.buffer.write(os.fsencode(f"{path}\n"))
    return 0


def main() -> None:
    finish(lambda: plot(parse()), "rdssdctl")
