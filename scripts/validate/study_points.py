# SPDX-License-Identifier: GPL-2.0
"""Commits, larger reads and mixed loads of the two named drives: the table in points.csv."""

import csv
import statistics
from collections.abc import Iterator

from measured import HERE
from rdssd.lab import Lab, Run
from rdssd.simulator import setting_values
from report import Report
from study_writes import STEADY, jobs, mean_us, percentile_us

ORDER = 23.5
SHARED = "direct=1 time_based group_reporting new_group"
Row = dict[str, str]


def settings(row: Row) -> str:
    profile = f"profile={row['profile']}"
    if row["start"] == "empty":
        return f"{profile} prefill=0"
    if row["start"] == "steady":
        return f"{profile} {STEADY}" + " capacity=64G" * (row["group"] == "larger reads")
    values = setting_values(profile)
    capacity, pages, erase_ns = (int(values[name]) // 16
                                 for name in ("capacity", "pages_per_block", "erase_ns"))
    return (f"{profile} {STEADY} capacity={capacity - capacity % 4096} pages_per_block={pages} "
            f"erase_ns={erase_ns}")


def sections(row: Row) -> dict[str, str]:
    """By name, the options of each job in a row's command line. The first waits for any before."""
    common, *named = row["options"].replace("--", "").split("name=")
    return {name: " ".join(f"{'stonewall' * (not i)} {SHARED} {common} {options}".split())
            for i, (name, options) in enumerate(text.split(" ", 1) for text in named)}


def figures(lab: Lab, rows: list[Row]) -> Iterator[float]:
    """A steady drive takes long to fill, and stays steady, so its loads run one after the other."""
    keys = [(settings(row), row["options"] * (row["start"] != "steady")) for row in rows]
    files: dict[tuple[str, str], dict[tuple[str, str], str]] = {key: {} for key in keys}
    for key, row in zip(keys, rows):
        files[key] |= {(row["options"], name): text for name, text in sections(row).items()}
    results = lab.results({key: Run(key[0], jobs(*files[key].values()), "--exact")
                           for key in files})
    for key, row in zip(keys, rows):
        name, direction, kind = row["figure"].split(".")
        found = results[key].jobs[list(files[key]).index((row["options"], name))][direction]
        yield (found["iops"] if kind == "iops" else mean_us(found) if kind == "mean" else
               percentile_us(found, float(kind.removeprefix("p"))))


def run(lab: Lab, report: Report) -> None:
    lines = (HERE / "points.csv").read_text().splitlines()
    rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    found = list(figures(lab, rows))
    ratios = [got / float(row["measured"]) for row, got in zip(rows, found)]
    errors = [100 * (max(ratio, 1 / ratio) - 1) for ratio in ratios]
    median, near = statistics.median(errors), sum(error <= 50 for error in errors)
    commits = max(error for row, error in zip(rows, errors) if row["group"] == "commits")

    report.heading("Commits, larger reads and mixed loads")
    report.text("""The rows of ``scripts/validate/points.csv``, in order, with no skipping.
        Latencies are in us. An error is the factor between the two figures, less one.""")
    report.table(("drive", "group", "figure", "measured", "emulated", "error"),
                 ((row["profile"], row["group"], row["figure"], row["measured"], f"{got:.0f}",
                   f"{error:.0f}%") for row, got, error in zip(rows, found, errors)))
    report.verdict("points", "The median error is at most 15%",
                   f"{median:.0f}%, and the worst {max(errors):.0f}%", median <= 15)
    report.verdict("points", "85% of the figures are within 1.5 times", f"{near} of {len(rows)}",
                   near >= 0.85 * len(rows))
    report.verdict("points", "Commits are within 10%", f"{commits:.1f}% at most", commits <= 10)
