# SPDX-License-Identifier: GPL-2.0
"""Which of the files to plot are of one run of fio, what to call each source, and its reader."""

from __future__ import annotations

import re
from collections.abc import Container

from .. import Failure, say
from ..table import Table
from .figure import KINDS, MOST_JOBS, PATROL, Figure, Source
from .recording import read_heat, read_recording

# fio writes PREFIX_KIND.JOB.log or PREFIX_KIND.log, and the prefix may look like a kind.
LOG_NAME = re.compile(rf"(.*)_({'|'.join(KINDS)}|clat_hist)\.(\d*)", re.I | re.S | re.A)


class Misuse(Failure):
    def __init__(self, fault: str) -> None:
        super().__init__(f"{fault}; see 'rdssdctl plot --help'")


def count(option: str, text: str, most: int) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or not 1 <= int(text) <= most:
        raise Misuse(f"{option} is '{text}'; it must be a number from 1 to {most}")
    return int(text)


class Input:
    """A file to draw, and what its name tells."""

    def __init__(self, path: str, kind: str | None) -> None:
        self.path, name = path, path.rpartition("/")[2]
        self.folder, parts = path.removesuffix(name), LOG_NAME.match(name)
        self.kind = parts[2].lower() if parts else ""
        self.job = min(int(parts[3][:9] or 0), MOST_JOBS) if parts else 0  # 0 if it has no number
        # A recording may have such a name too. Any file but a log is a source of its own.
        self.is_log = bool(parts) and not name.lower().endswith(f"_{self.kind}.csv")
        self.name = parts[1] if parts and self.is_log else Table(name).name
        if kind and self.kind not in ("", kind):
            raise Failure(f"{path} is not a {'bandwidth' if kind == 'bw' else kind} log: its name "
                          f"says _{self.kind}")
        self.kind = kind or self.kind


def grouped(files: list[Input]) -> list[list[Input]]:
    """The files of each recording and run, in the order of their first."""
    # One run numbers its jobs once, whatever their prefixes.
    prefixes: dict[tuple[str, str, int], set[str]] = {}
    for file in files:
        if file.is_log:
            prefixes.setdefault((file.folder, file.kind, file.job), set()).add(file.name)
    several = {folder for (folder, _, _), names in prefixes.items() if len(names) > 1}
    groups: dict[object, list[Input]] = {}
    for file in files:
        run = (file.folder, file.name if file.folder in several else "")
        group = groups.setdefault(run if file.is_log else file, [])
        if any(other.path == file.path for other in group):
            raise Misuse(f"{file.path} is named twice")
        group.append(file)
    return list(groups.values())


def labelled(groups: list[list[Input]], labels: str | None) -> list[tuple[Source, list[Input]]]:
    """Runs of one name are joined, and come after the recordings."""
    given = re.split(", *", labels) if labels else []
    if len(given) > len(groups):
        raise Misuse(f"--labels has too many: the runs and recordings number {len(groups)}")
    recordings, runs = [], dict[str, list[Input]]()
    for group, label in zip(groups, given + [""] * len(groups)):
        first = group[0]
        taken = any(file.name == first.name for each in groups if each != group for file in each)
        only_run = first.is_log and sum(each[0].is_log for each in groups) == 1
        label = label or ("fio" if only_run else first.folder * taken + first.name)
        if first.is_log:
            runs.setdefault(label, []).extend(group)
        else:
            recordings.append((label, group))
    return [(Source(label), group) for label, group in (*recordings, *runs.items())]


def waiting_jobs(text: str) -> Container[int]:
    if text.lower() in ("all", "none"):
        return range(MOST_JOBS + 1 if text.lower() == "all" else 0)
    return {count("a job of --stonewall", word.lstrip(), MOST_JOBS) for word in text.split(",")}


def read_source(figure: Figure, files: list[Input], source: Source,
                stonewall: Container[int] | None) -> None:
    run = None
    for file in sorted(files, key=lambda file: file.job):
        table = Table(file.path)
        if file.kind == "clat_hist":
            say(f"warning: {file.path} is left out, as it holds histograms")
        elif not table.find_start("time_s", or_numbers=True):
            if table.line:
                raise Failure(f"{table.name} is neither a recording nor a fio log: it starts with "
                              "no time_s and no numbers")
            if not file.kind:
                raise Failure(f"{table.name} is empty")
            # fio leaves a log empty if it has nothing to say, as of slat with a psync job.
            say(f"warning: {table.name} is empty")
        elif "offset_bytes" in table.heading:
            read_heat(figure, table)
        elif table.heading:
            read_recording(figure, table, source)
        elif file.kind:
            # Only here, so that recordings are drawn without loading NumPy.
            from .fio_run import FioRun
            run = run or FioRun(figure, stonewall)
            run.add(table, file.kind, file.job or 1)
        else:
            table.blame("no heading, and not named as fio names logs (NAME_bw.1.log, _iops, "
                        "_lat); give --log-kind")
    if run:
        run.finish(source)


def read_files(figure: Figure, paths: list[str], labels: str | None = None,
               kind: str | None = None, stonewall: str | None = None) -> Figure:
    """The last three are options of rdssdctl plot. Series that are zero throughout are dropped."""
    if kind is not None and kind.lower() not in KINDS:
        raise Misuse(f"--log-kind is '{kind}'; it must be bw, iops, lat, clat or slat")
    waiting = None if stonewall is None else waiting_jobs(stonewall)
    files = [Input(path, kind and kind.lower()) for path in paths]
    for source, group in labelled(grouped(files), labels):
        read_source(figure, group, source, waiting)
    figure.series = [series for series in figure.series if any(series.values)]
    if not figure.heat and all(series.role == PATROL for series in figure.series):
        raise Failure("there is nothing to plot: no read or write was recorded")
    return figure
