# SPDX-License-Identifier: GPL-2.0
"""The other fits of a profile: the checks of study_sequential.py, and how far the fits differ."""

from itertools import combinations

from measured import Drive, named, protocol, read_drives
from rdssd.lab import Lab
from rdssd.simulator import fit_numbers, setting_values
from report import Report, panel
from study_sequential import (MOST_WRITTEN_GB, half_slow, judge_table, no_wear, none_slow, recovery,
                              region_speeds, seeded_runs, wear)

ORDER = 9
LEAST_RATIO = 1.5
LEAST_APART = 3


def other_fits(profile: str) -> list[str]:
    """Each as the words that follow profile=."""
    return [f"{profile} fit={fit}" for fit in fit_numbers([], [f"profile={profile}"])[1:]]


def fitted_drives() -> dict[str, Drive]:
    return {name: drive for drive in read_drives().values() for name in other_fits(drive.name)}


def apart(profile: str) -> tuple[str, bool]:
    """In how many settings the two most similar fits are far apart."""
    fits = [{key: int(value) for key, value in setting_values(f"profile={name}").items()
             if value.isdigit() and key != "fit"} for name in (profile, *other_fits(profile))]
    least = min(sum(a[key] != b[key] and max(a[key], b[key]) >= LEAST_RATIO * min(a[key], b[key])
                    for key in a) for a, b in combinations(fits, 2))
    return str(least), least >= LEAST_APART


def run(lab: Lab, report: Report) -> None:
    def fits_of(letters: str) -> list[str]:
        return [name for name, drive in drives.items() if drive.name in named(letters)]

    drives = fitted_drives()
    profiles = list(dict.fromkeys(drive.name for drive in drives.values()))
    results = lab.results(seeded_runs(drives))
    first = {name: results[name, 1] for name in drives}
    report.heading("Other fits")
    judge_table(report, drives, results, "every figure of the other fits")
    report.each("table", f"Any two fits of a profile differ {LEAST_RATIO}-fold or more in at least "
                f"{LEAST_APART} settings", {profile: apart(profile) for profile in profiles})
    report.each(3, "The other fits of e, g and j get back over 90% of their peak, and those of l "
                "and m do not", {name: recovery(drives[name], first[name]) for name in drives})
    report.each(3, f"Those of e and j write up to {MOST_WRITTEN_GB} GB, and those of l and m "
                "nothing", {name: wear(drives[name], first[name]) for name in fits_of("ej")}
                | {name: no_wear(first[name]) for name in fits_of("lm")})
    before, after = region_speeds(lab, fits_of("jm"))
    report.each(4, "Those of j and m leave their regions as the first fits must",
                {name: none_slow(before[name], after[name]) for name in fits_of("j")}
                | {name: half_slow(after[name]) for name in fits_of("m")})

    originals = lab.results({profile: protocol(f"profile={profile}") for profile in profiles})
    report.plot("fits", [
        panel(name, {"": (originals | first)[name].reads})
        for profile in profiles for name in (profile, *other_fits(profile))])
