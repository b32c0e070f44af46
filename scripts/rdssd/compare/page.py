# SPDX-License-Identifier: GPL-2.0
"""index.html: one file, with no script and nothing to fetch."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape

import numpy as np

from .. import simulator
from ..plot import grid
from ..plot.gnuplot import render
from ..table import Table
from ..text import write
from .results import CONTROL, Measured, Results

POINTS = 200
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; max-width: 68rem; margin: auto;
       padding: 0 1rem 2rem }
h1 { font-size: 1.4rem; line-height: 1.35 } h2 { font-size: 1.15rem; margin-top: 2rem }
.wide { overflow-x: auto } .fault { color: #b3261e } small { color: #555 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap;
        font-size: .9rem }
th { white-space: normal; vertical-align: bottom }
th, td { padding: .25rem .5rem; text-align: right; border-bottom: 1px solid #ddd }
tr > :nth-child(-n+2) { text-align: left }
tr > :first-child { position: sticky; left: 0; background: white }
.drives { display: grid; gap: 1.5rem;
          grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)) }
figure { margin: 0 } svg { width: 100%; height: auto }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: .8rem }
"""
LEGEND = ("runtime_s is one run of the command; read_mbps, write_mbps and p99_us are the drive's "
          "during it. sustained_mbps is the mean, and flash_write_gb the total, up to that age. "
          "loss_percent is the bandwidth lost against the control. ± is a 95% interval.")
ANONYMOUS = ("The measured drives are anonymous, so each stands for a kind of behaviour, not for a "
             "product. To compare your own, fit a profile to its fio log, as the manual's "
             "drives.rst shows, and give its settings to --set.")


def bandwidth(run: Measured, ages: list[int], unit_s: int) -> list[tuple[float, ...]]:
    """Rows of time, lowest, mean and highest MB/s. A point has many samples, so drops show."""
    rows: list[tuple[float, ...]] = []
    for start, age in zip((0, *ages), ages):
        log = Table(str(run.path / f"{age}.csv"))
        log.find_start("time_s")
        time_s, moved = np.array([(time, sum(counts)) for time, counts in
                                  log.timed(("host_read_bytes", "host_write_bytes"))]).T
        mbps = np.diff(moved) / np.diff(time_s) / 1e6
        points = max(POINTS * (age - start) // ages[-1], POINTS // 10)
        rows += [((start + times.mean()) / unit_s, part.min(), part.mean(), part.max())
                 for times, part in zip(np.array_split(time_s[1:], points),
                                        np.array_split(mbps, points))]
    return rows


def pictures(results: Results) -> Iterator[str]:
    """One for each drive, all to the same scale."""
    ages = results.plan.ages
    unit, unit_s = ("days", 86400) if ages[-1] > 2 * 86400 else ("hours", 3600)
    pairs = [[grid.Curve("line", label, bandwidth(results.of(profile, control)[0], ages, unit_s))
              for label, control in ((profile, False), ("control", True))]
             for profile in results.profiles]
    top = str(1.05 * max(row[2] for pair in pairs for curve in pair for row in curve.rows) or 1)
    for pair in pairs:
        svg = render(grid.script([grid.Panel("", unit, "MB/s", pair, top=top)], 3, ".svg")).decode()
        # Each picture needs names of its own for its markers.
        yield re.sub(r"gpPt(?=\d)", f"{pair[0].label}-", svg[svg.index("<svg"):])


def table(rows: list[list[str]]) -> Iterator[str]:
    yield '<div class="wide"><table>'
    yield "<tr>" + "".join(f"<th>{escape(name).replace('_', '_<wbr>')}</th>" for name in rows[0])
    for row in rows[1:]:
        yield "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row)
    yield "</table></div>"


def drives(results: Results) -> Iterator[str]:
    kinds = dict(line.split("\t")[:2] for line in simulator.ask("--list-profiles").splitlines())
    yield "<h2>Bandwidth over the whole time</h2>"
    yield '<p><small>The band reaches down to each drop.</small></p><div class="drives">'
    for profile, picture in zip(results.profiles, pictures(results)):
        yield (f"<figure>{picture}<figcaption><b>{escape(profile)}</b>: "
               f"{escape(kinds[profile])}.<br><small>Its figures rest on: "
               f"{escape(results.basis(profile))}.</small></figcaption></figure>")
    yield f"</div><p>{ANONYMOUS}</p>"


def parts(results: Results) -> Iterator[str]:
    yield ('<!doctype html><html lang="en"><meta charset="utf-8"><title>rdssd-compare</title>'
           f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style>')
    yield f"<h1>{escape(results.answer())}</h1><p>{escape(results.size())}</p>"
    for text in results.faults + results.warnings():
        yield f'<p class="fault">{escape(text)}</p>'
    if results.profiles:
        yield from table(results.table())
        yield f"<p><small>{escape(LEGEND)}</small></p>"
        yield from drives(results)
        yield "<h2>The controls</h2><p>The same drives without disturbance. What changes here is "
        yield "the application's own drift, or the age of its data.</p>"
        yield from table(results.table(CONTROL))
    yield f"<h2>The command</h2><pre>{escape(results.plan.command_line())}</pre></html>"


def save(results: Results) -> None:
    write(results.plan.path / "index.html", "\n".join(parts(results)) + "\n")
