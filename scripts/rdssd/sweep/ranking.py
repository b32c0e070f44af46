# SPDX-License-Identifier: GPL-2.0
"""Which value of an axis is best, and whether that depends on how a drive was fitted."""

import itertools
import math
from dataclasses import dataclass

from ..chance import difference
from ..text import one_line
from .points import Point, basis, grouped, label


@dataclass(frozen=True)
class Goal:
    name: str
    figure: str
    sign: int  # 1 if more is better
    margin: float  # the simulator's own error
    exact_margin: float


GOALS = (Goal("most MB/s", "mbps", 1, 0.03, 0.01),
         Goal("lowest P99", "p99_us", -1, 0.1, 0.04),
         Goal("fewest writes", "flash_write_bytes", -1, 0.03, 0.01),
         Goal("fewest erases", "erases", -1, 0.03, 0.01))


class Ranking:
    def __init__(self, axis: str, goal: Goal, exact: bool) -> None:
        self.axis, self.goal = axis, goal
        self.margin = goal.exact_margin if exact else goal.margin

    def mean(self, point: Point) -> float:
        return point.estimate(self.goal.figure)[1]

    def verdict(self, one: Point, other: Point) -> int:
        """1 if the first is better, -1 if worse, and 0 if chance or the margin explains it."""
        gap, half = difference(one.values(self.goal.figure), other.values(self.goal.figure))
        if abs(gap) <= half or not abs(gap) > self.margin * max(self.mean(one), self.mean(other)):
            return 0
        return self.goal.sign if gap > 0 else -self.goal.sign

    def order(self, points: list[Point]) -> str:
        """Best first. Before a '>', each one is better than every one after it."""
        points = sorted(points, key=lambda point: -self.goal.sign * self.mean(point))
        text = points[0].axes[self.axis]
        for cut in range(1, len(points)):
            apart = all(self.verdict(one, other) > 0
                        for one, other in itertools.product(points[:cut], points[cut:]))
            text += f" {'>' if apart else '~'} {points[cut].axes[self.axis]}"
        return one_line(text)

    def on_fits(self, points: list[Point]) -> str:
        """Each pair that differs on some fit must differ the same way on all."""
        turned, lost = [], []
        for ours, theirs in itertools.combinations(grouped(points, [self.axis]), 2):
            # Fit 2 of one drive has nothing to do with fit 2 of another.
            verdicts = {self.verdict(one, other) for one, other in itertools.product(ours, theirs)
                        if self.axis == "profile" or one.axes["fit"] == other.axes["fit"]}
            pair = one_line(f"{ours[0].axes[self.axis]} and {theirs[0].axes[self.axis]}")
            if verdicts >= {1, -1}:
                turned.append(pair)
            elif len(verdicts) > 1:
                lost.append(pair)
        faults = [f"{'; '.join(pairs)} {what}" for pairs, what in
                  ((turned, "change places"), (lost, "differ on some fits only")) if pairs]
        return f"does not hold on all fits: {'. '.join(faults)}" if faults else \
            "holds on all fits that each drive has" if self.axis == "profile" else \
            f"holds on all {len(grouped(points, ['fit']))} fits"

    def lines(self, points: list[Point]) -> list[str]:
        known = [point for point in points if not math.isnan(self.mean(point))]
        if len(grouped(known, [self.axis])) < 2:
            return ["too few runs have it"]
        if "fit" not in points[0].axes:
            return [self.order(known)]
        fits = grouped(known, ["fit"])
        orders = {fit[0].axes["fit"]: self.order(fit) for fit in fits}
        lines = [f"fit {fit}: {order}" for fit, order in orders.items()]
        if len(set(orders.values())) == 1 or self.axis == "profile":
            lines = [self.order(fits[0])]
        if len(known) < len(points):
            return [*lines, "not known on all fits: runs are missing"]
        return [*lines, self.on_fits(known) if len(fits) > 1 else "not tried on another fit"]


def rankings(points: list[Point], varied: list[str], axis: str, exact: bool) -> list[str]:
    others = [name for name in varied if name not in (axis, "fit")]
    lines = [f"Ranking of {axis}, best first: '>' is better than, and '~' is too close to tell"]
    for group in grouped(points, others):
        lines += ["", label(group[0].axes, others)] if others else [""]
        for goal in GOALS:
            for number, line in enumerate(Ranking(axis, goal, exact).lines(group)):
                lines.append(f"  {'' if number else goal.name:14} {line}")
        if doubts := basis(group, [axis], fitted=False):
            lines.append(f"  {'turns on':14} {doubts}")
    return lines
