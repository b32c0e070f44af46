# SPDX-License-Identifier: GPL-2.0
"""A data sheet for every profile."""

from datasheet import STAGES, read_sheet
from measured import read_drives
from rdssd.lab import Lab
from rdssd.simulator import ask, setting_values
from report import Report
from timeline import Figures

ORDER = 24
# What is plausible for a 500 GB consumer drive: TLC with DRAM, TLC without, and QLC.
RANGES = {
    "read_us": ((45, 80), (50, 200), (50, 200)),
    "slc_mbps": ((3000, 5700), (1600, 1900), (1600, 1900)),
    "slc_gb": ((50, 160), (60, 125), (60, 125)),
    "after_mbps": ((450, 1400), (450, 1400), (40, 260)),
    "write_us": ((12, 25), (12, 30), (12, 30)),
    "burst_kiops": ((600, 1000), (300, 540), (300, 540)),
    "steady_kiops": ((40, 130), (40, 130), (5, 20)),
}


def cell(profile: str, name: str, value: float) -> str:
    if profile not in read_drives() or name not in RANGES:
        return f"{value:.0f}"
    values = setting_values(f"profile={profile}")
    low, high = RANGES[name][2 if values["bits_per_cell"] == "4" else values["map_cache"] != "0"]
    return f"{value:.0f}" + ("" if low <= round(value) <= high else " (!)")


def run(lab: Lab, report: Report) -> None:
    sheets: dict[str, Figures] = {line.split()[0]: {}
                                  for line in ask("--list-profiles").splitlines()}
    runs = {(name, stage): stage.run(f"profile={name}") for name in sheets for stage in STAGES}
    for (name, stage), result in lab.results(runs).items():
        sheets[name] |= read_sheet(result.jobs, stage.figures)

    report.heading("Data sheets")
    report.text("""The sections of ``scripts/validate/jobs/datasheet.fio``, at full capacity: reads
        of a full drive, in order and at random; sequential writes into the SLC buffer of an empty
        one, its size, and the speed after it; random writes at depth 1 and in a burst; and in
        steady state, random writes alone and a 70/30 mix. (!) marks a figure of the fifteen that
        is outside what is plausible for such a drive.""")
    report.table(("drive", *sheets["generic"]),
                 ([profile, *(cell(profile, *item) for item in sheet.items())]
                  for profile, sheet in sheets.items()))
