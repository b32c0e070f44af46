# SPDX-License-Identifier: GPL-2.0
"""Run every reclaim policy on three loads, and write the manual's comparison of them.

That is Documentation/policy-comparison.rst, from page.txt, and images/policies.png. The sweeps
stay under build/policies/, and go on from there while the simulator and the loads are the same.
"""

import itertools
import json
import math
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from rdssd import finish, say
from rdssd.chance import difference
from rdssd.runner import digest
from rdssd.simulator import SIM, TOP, ask, setting_words
from rdssd.sweep.main import sweep
from rdssd.sweep.points import Point, grouped
from rdssd.text import rst_table

HERE, MANUAL = Path(__file__).resolve().parent, TOP / "Documentation"
JOBS = {"sequential": TOP / "scripts/validate/jobs/sequential.fio", "zipf": HERE / "zipf.fio"}
REAL_S = {"sequential": 10000, "zipf": 3000, "trace": 3000}
SCALED_S = {"sequential": 10, "zipf": 10, "trace": 60}
SEEDS, SCALED = 3, "disturb_scale=20 page_type_percent=100"
MARGIN = 0.03
EXTREMES = {"Best speed": ("speed", max), "Worst speed": ("speed", min),
            "Fewest writes": ("writes", min), "Most writes": ("writes", max)}

# By policy and kind, each change against the baseline: its ratio, and its text and place.
changes: dict[tuple[str, str], list[tuple[float, str]]] = {}


def file_server() -> Iterator[str]:
    """A made-up trace, in MSR's format. Each visit reads one whole file, the lower numbers more
    often. Visits come at random, faster in every other tenth of a second. A log is appended to."""
    length_s, files, visits_a_second, visits_a_write = 4, 8192, 2500, 100
    page, start, log = 16384, 200 << 30, 300 << 30
    # Park and Miller's generator, which is the same everywhere.
    uniform = (pow(16807, draw, 2147483647) / 2147483647 for draw in itertools.count(1))
    first = [0, *itertools.accumulate(page << int(6 * next(uniform)) for _ in range(files))]
    seconds, visits = 0.0, 0
    while seconds < length_s:
        # The time is in ticks of 100 ns since 1601.
        head, file = f"1283000000{seconds * 1e7:08.0f},files,0", int(files * next(uniform) ** 3)
        yield f"{head},Read,{start + first[file]},{first[file + 1] - first[file]},0\n"
        if (visits := visits + 1) % visits_a_write == 0:
            yield f"{head},Write,{log + page * visits // visits_a_write},{page},0\n"
        seconds -= math.log(next(uniform)) / visits_a_second / (0.5 + int(10 * seconds) % 2)


def can_skip(policy: str) -> bool:
    """Whether the simulator can skip ahead under it, and so run for hours."""
    os.environ["RUNTIME"] = "3"
    report = ask("--set", f"prefill=90 reclaim_policy={policy}", "--output-format=json",
                 str(JOBS["sequential"]))
    return bool(json.loads(report)["simulation"]["skipped_ns"])


def run(name: str, load: str, seconds: int, *words: str) -> list[Point]:
    say(f"running {name}-{load}")
    os.environ["RUNTIME"] = str(seconds)
    job = [str(JOBS[load])] if load in JOBS else ["--trace=files.csv", f"--repeat-for={seconds}"]
    return sweep("--set=prefill=90", f"--seeds={SEEDS}", f"--output={name}-{load}", *words,
                 *job).whole()


def shown(point: Point, figure: str, unit: float = 1, interval: bool = False) -> str:
    _, mean, half = (each / unit for each in point.estimate(figure))
    places = 0 if mean >= 99.5 or not mean else 1 if mean >= 9.95 else 2 if mean >= 0.1 else 3
    return f"{mean:.{places}f}" + f" +-{half:.{places}f}" * interval


def change(point: Point, base: Point, load: str, kind: str, figure: str) -> str:
    """Against the baseline, as text. It is also kept in changes."""
    ours, theirs = point.estimate(figure)[1], base.estimate(figure)[1]
    if point is base or not theirs:
        return "" if point is base else "from 0" if ours else "~"
    times = theirs / ours if figure == "mean_us" else ours / theirs
    if abs(times - 1) < MARGIN:
        return "~"
    gap, half = difference(point.values(figure), base.values(figure))
    text = f"{times - 1:+.{times < 0.01:d}%}" if times < 2 else f"{times:.{times < 9.95:d}f}x"
    text += "" if abs(gap) > half else "?"
    changes.setdefault((point.axes["reclaim_policy"], kind), []).append(
        (times, f"{text} {point.axes['profile']} {load}"))
    return text


def load_rows(points: list[Point], load: str, seconds: int) -> Iterator[list[str]]:
    speed, unit = ("mean_us", "mean us") if load == "trace" else ("mbps", "MB/s")
    base = next(point for point in points if point.axes["reclaim_policy"] == "baseline")
    yield [f"*{load}, {seconds} s*", unit, *[""] * 7]
    for point in points:
        yield [f"``{point.axes['reclaim_policy']}``", shown(point, speed, interval=True),
               change(point, base, load, "speed", speed), shown(point, "p99_us"),
               shown(point, "read_retries", point.estimate("host_read_bytes")[1] / 1e6),
               shown(point, "reclaim_write_bytes", 1e9),
               shown(point, "flash_write_bytes", 1e9, interval=True),
               change(point, base, load, "writes", "flash_write_bytes"), shown(point, "erases")]


def main() -> int:
    sources = (SIM, *JOBS.values(), Path(__file__).resolve())
    work = TOP / "build" / "policies" / digest("".join(map(digest, sources)).encode())[:8]
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    os.environ["RANGE"] = "1G"
    Path("files.csv").write_text("".join(file_server()))
    policies = setting_words()["reclaim_policy"]
    skipping = list(filter(can_skip, policies))
    drives: dict[str, list[list[str]]] = {}
    for load in REAL_S:
        real = run("real", load, REAL_S[load], "--profiles=ssd-e,ssd-l",
                   f"--vary=reclaim_policy={','.join(skipping)}")
        scaled = run("scaled", load, SCALED_S[load], "--profiles=generic", "--exact",
                     "--vary=reclaim_policy=all", f"--set={SCALED}", "--stats-interval=100ms")
        for points in grouped(real + scaled, ["profile"]):
            seconds = (SCALED_S if points[0] is scaled[0] else REAL_S)[load]
            drives.setdefault(points[0].axes["profile"], []).extend(
                load_rows(points, load, seconds))

    heading = "Policy,Speed,Change,P99 us,Retries,Reclaim GB,Flash GB,Change,Erases".split(",")
    exact = ", ".join(f"``{policy}``" for policy in policies if policy not in skipping)
    extremes = [[f"``{policy}``", *(pick([(1.0, "none"), *changes.get((policy, kind), [])])[1]
                                    for kind, pick in EXTREMES.values())]
                for policy in policies if policy != "baseline"]
    (MANUAL / "policy-comparison.rst").write_text((HERE / "page.txt").read_text().format(
        seeds=SEEDS, scaled=SCALED, left_out=exact and f", which leaves out {exact}",
        extremes=rst_table(["Policy", *EXTREMES], extremes, " ")) + "".join(
        f"\n**{drive}**\n\n{rst_table(heading, rows, ' ')}" for drive, rows in drives.items()))
    shutil.copyfile("real-sequential/bandwidth.png", MANUAL / "images" / "policies.png")
    say(f"wrote Documentation/policy-comparison.rst; the sweeps are in {work}")
    return 0


if __name__ == "__main__":
    finish(main)
