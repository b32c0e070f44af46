# SPDX-License-Identifier: GPL-2.0
"""Text files, and columns of text for people to read."""

import codecs
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import Failure


def open_text(path: str) -> io.TextIOWrapper:
    """A file, or for '-' standard input, as the simulator would decode it."""
    try:
        file = open(0 if path == "-" else path, "rb", closefd=path != "-")
    except OSError as cause:
        raise Failure(f"cannot read {path}: {cause.strerror}") from None
    if file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return io.TextIOWrapper(file, "utf-16", "replace")
    return io.TextIOWrapper(file, "utf-8-sig", "surrogateescape")


def write(path: Path, text: str) -> None:
    """Nobody sees the file half written."""
    new = path.with_name(f"{path.name}.new")
    new.write_text(text, encoding="utf-8", errors="surrogateescape")
    new.replace(path)


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def aligned(rows: Sequence[Sequence[str]], left: int, gap: str = "  ") -> list[str]:
    """A line for each row. So many columns are flush left, and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [gap.join(text.ljust(width) if column < left else text.rjust(width)
                     for column, (text, width) in enumerate(zip(row, widths))).rstrip()
            for row in rows]


def rst_table(heading: Sequence[str], rows: Iterable[Sequence[str]], gap: str = "  ") -> str:
    cells = [heading, *rows]
    rules = ["=" * max(map(len, column)) for column in zip(*cells)]
    return "\n".join(aligned([rules, heading, rules, *cells[1:], rules], len(rules), gap)) + "\n"
