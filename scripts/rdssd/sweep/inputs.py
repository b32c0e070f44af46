# SPDX-License-Identifier: GPL-2.0
"""The files that a sweep reads. Runs use copies, which later edits and builds leave alone."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .. import Failure
from ..runner import digest
from ..text import open_text

INCLUDE = re.compile(r"^[ \t]*include[ \t]+([^;#\n]*[^;#\s]).*$", re.MULTILINE | re.IGNORECASE)
IOLOGS = re.compile(r"^([ \t]*read_iolog[ \t]*=)([^;#\n]*)", re.MULTILINE | re.IGNORECASE)
VARIABLE = re.compile(r"\$\{([^}=\0\n]+)\}")
MOST_NESTED = 8


def regular(path: Path) -> Path:
    if not path.is_file():
        raise Failure(f"{path} is not a regular file" if path.exists() or str(path) == "-"
                      else f"{path} does not exist")
    return path


def job_text(path: Path, depth: int = 0) -> str:
    """A job file as the simulator decodes it, with what it includes put in."""
    if depth > MOST_NESTED:
        raise Failure(f"{path} includes itself")
    with open_text(str(regular(path))) as file:
        text = file.read()

    def included(line: re.Match[str]) -> str:
        beside = path.parent / line[1]
        return job_text(Path(line[1]) if Path(line[1]).exists() else beside, depth + 1)

    return INCLUDE.sub(included, text)


class Inputs:
    def __init__(self) -> None:
        self.sources: dict[str, Path | bytes] = {}  # by their paths under input/
        self.digests: dict[str, str] = {}
        self.variables: set[str] = set()
        self.spent: set[str] = set()  # variables that named a file, and so cannot vary

    def put(self, name: str, source: Path | bytes) -> str:
        self.sources[name] = source
        self.digests[name] = digest(source)
        return f"../../input/{name}"

    def add(self, path: str, name: str = "") -> str:
        """Returns the copy's path, as a run sees it."""
        return self.put(name or f"{len(self.sources)}/{Path(path).name}", regular(Path(path)))

    def add_iologs(self, line: re.Match[str]) -> str:
        self.spent.update(VARIABLE.findall(line[2]))
        paths = VARIABLE.sub(lambda name: os.environ.get(name[1], name[0]), line[2]).strip()
        return line[1] + ":".join(self.add(path, f"{len(self.sources)}/iolog")
                                  for path in paths.split(":"))

    def add_job(self, path: str) -> str:
        text = IOLOGS.sub(self.add_iologs, job_text(Path(path)))
        self.variables.update(VARIABLE.findall(re.sub("[;#].*", "", text)))
        return self.put(f"{len(self.sources)}/{Path(path).name}",
                        text.encode("utf-8", "surrogateescape"))
