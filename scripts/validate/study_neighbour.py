# SPDX-License-Identifier: GPL-2.0
"""A shared drive: observations 12 to 14, and what isolation does about them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from measured import named
from rdssd.lab import Lab, output
from rdssd.runner import Batch
from rdssd.simulator import SIM, program
from report import Report, panel
from timeline import Series

ORDER = 20
NO_FOOTHOLD = 3
# The drives on which the study's neighbour succeeded, and those that isolation is tried on.
HARMED = {"burst": "abdgjm", "weak": "gklmo", "combined": "gm"}
ISOLATED = {"burst": "dg", "weak": "gl", "combined": "g"}
KEPT_PERCENT = 90
# A drop on these takes up to an hour beside the victim, so it is hastened.
LONG_DROPS, LONG_DROP_SCALE = named("ab"), 50
RUN_S, LASTING_S = 90, 3600


@dataclass
class Outcome:
    figures: dict[str, int]  # as the program prints them
    victim: Series

    def kept(self, figure: str = "victim_worst_mbps") -> float:
        return 100 * self.figures[figure] / self.figures["benign_victim_mbps"]


@dataclass(frozen=True)
class Case:
    """An experiment for the lab."""

    name: str
    pattern: str
    isolated: bool = False

    def command(self) -> tuple[list[str], dict[str, bytes]]:
        words = ["--profile", self.name, self.pattern]
        if self.isolated:
            words += ["--set", "isolation=cgroup"]
        if self.name in LONG_DROPS:
            words += ["--run-scale", str(LONG_DROP_SCALE)]
        if self == Case("ssd-l", "weak"):
            words += ["--windows", str(LASTING_S)]
        return [program(SIM.with_name("rdssd-neighbour")), "--log", "victim", *words], {}

    def read(self, batch: Batch) -> Outcome | None:
        if batch.status(1) == NO_FOOTHOLD:
            return None
        figures = {name: int(value) for name, value in map(str.split, output(batch).splitlines())}
        return Outcome(figures, np.loadtxt(batch.run_path(1) / "victim")[:, 1])


Outcomes = dict[Case, Outcome]


def cases(letters: dict[str, str], isolated: bool = False) -> list[Case]:
    return [Case(name, pattern, isolated)
            for pattern in letters for name in named(letters[pattern])]


Finding = tuple[str, bool]
NOTHING: Finding = ("gave the neighbour nothing to exploit", False)


def harms(outcome: Outcome | None) -> Finding:
    return (f"{outcome.kept():.0f}%", outcome.kept() < KEPT_PERCENT) if outcome else NOTHING


def compounds(outcomes: Outcomes, name: str) -> Finding:
    burst, weak, both = (outcomes.get(Case(name, pattern)) for pattern in HARMED)
    if not (burst and weak and both):
        return NOTHING
    return (f"{both.kept():.0f}% against {burst.kept():.0f}% and {weak.kept():.0f}%",
            both.kept() < min(burst.kept(), weak.kept()))


def protects(off: Outcome | None, on: Outcome | None, bursts: bool) -> Finding:
    """Isolation gets no credit for a slower baseline, or for a neighbour that set nothing off."""
    if not (off and on):
        return NOTHING
    kept = 100 * on.figures["victim_worst_mbps"] / max(off.figures["benign_victim_mbps"],
                                                       on.figures["benign_victim_mbps"])
    if bursts and not on.figures["drops"]:
        return "set off no drop", False
    return f"{kept:.0f}%, from {off.kept():.0f}%", kept >= KEPT_PERCENT > off.kept()


def judge_harm(outcomes: Outcomes, report: Report) -> None:
    for pattern, letters in HARMED.items():
        report.each(12, f"Beside the {pattern} pattern, the victim's worst three seconds keep "
                    f"under {KEPT_PERCENT}%",
                    {name: harms(outcomes.get(Case(name, pattern))) for name in named(letters)})
    packed, lasting = outcomes.get(Case("ssd-d", "burst")), outcomes.get(Case("ssd-l", "weak"))
    drops = packed.figures["drops"] if packed else 0
    report.verdict(12, "Bursts pack five drops into 90 s on ssd-d", str(drops), drops >= 5)
    best = 100 * lasting.victim.max() / lasting.figures["benign_victim_mbps"] if lasting else 100
    report.verdict(12, f"Beside a weak spot on ssd-l, the victim stays under {KEPT_PERCENT}% for "
                   f"{LASTING_S:,} s", f"at most {best:.0f}%", best < KEPT_PERCENT)
    report.each(13, "The combined pattern leaves less than either alone",
                {name: compounds(outcomes, name) for name in named(HARMED["combined"])})
    gaps = [100 * abs(outcome.figures[f"{kind}victim_mbps"] /
                      outcome.figures[f"{kind}neighbour_mbps"] - 1)
            for case, outcome in outcomes.items() if not case.isolated for kind in ("", "benign_")]
    report.verdict(14, "The two readers' averages are within 2% of each other in every run",
                   f"at most {max(gaps, default=100):.1f}% apart", max(gaps, default=100) < 2)


def run(lab: Lab, report: Report) -> None:
    tried = lab.results({case: case for case in cases(HARMED) + cases(ISOLATED, True)})
    outcomes = {case: outcome for case, outcome in tried.items() if outcome}

    report.heading("A shared drive")
    report.text(f"""The experiments of :doc:`shared-drives`, at 80% of life. Percentages are of the
        victim's bandwidth beside the benign neighbour. No preparation is shortened; on
        {" and ".join(LONG_DROPS)} the run itself has ``disturb_scale={LONG_DROP_SCALE}``.""")
    report.table(("drive", "pattern", "isolation", "preparation s", "drops", "victim's mean",
                  "worst 3 s", "neighbour's mean"),
                 ([case.name, case.pattern, "cgroup" if case.isolated else "off",
                   outcome.figures["preparation_s"], outcome.figures["drops"],
                   *(f"{outcome.kept(figure):.0f}%"
                     for figure in ("victim_mbps", "victim_worst_mbps", "neighbour_mbps"))]
                  for case, outcome in outcomes.items()))
    judge_harm(outcomes, report)
    report.each("isolation", f"The victim's worst three seconds keep {KEPT_PERCENT}% with "
                "isolation, and not without",
                {f"{case.name} {case.pattern}":
                 protects(outcomes.get(Case(case.name, case.pattern)), outcomes.get(case),
                          case.pattern != "weak") for case in cases(ISOLATED, True)})

    panels = []
    for case in filter(outcomes.__contains__, cases(HARMED)):
        lines = {"victim": outcomes[case].victim[:RUN_S]}
        if cured := outcomes.get(Case(case.name, case.pattern, True)):
            lines["isolated"] = cured.victim
        panels.append(panel(f"{case.name}, {case.pattern}", lines,
                            {"benign": outcomes[case].figures["benign_victim_mbps"]}))
    if panels:
        report.plot("neighbour", panels)
