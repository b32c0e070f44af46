#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Generate drives and jobs from seeds, and hold rdssd-sim --skip against --exact on each.

It fails if a figure of any run breaks the promise of Documentation/skipping.rst, if under half of
the runs skip most of their time, or if under nine intervals in ten contain the exact figure.
"""

import argparse
import itertools
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SIM = os.environ.get("RDSSD_SIM") or str(Path(__file__).resolve().parents[2] / "build/rdssd-sim")
# The work of an exact run, counted in requests: about a second of CPU time.
WORK = 5e6
PROMISE = {"bw_bytes": 0.03, "mean": 0.1, "p99": 0.1}
COUNTERS = ("nand_write_bytes", "nand_page_reads", "read_retries", "map_reads", "patrol_page_reads",
            "padding_write_bytes", "unmapped_read_bytes")


def listed(*flags):
    lines = subprocess.check_output([SIM, *flags], text=True).splitlines()
    return [line.split("\t") for line in lines]


PROFILES = [row[0] for row in listed("--list-profiles")]
WORDS = {row[0]: row[3].split(", ") for row in listed("--list-settings")}


class Dice(random.Random):
    def one(self, *choices):
        return self.choice(choices)

    def maybe(self, chance, *choices):
        """A list with one of the choices, or an empty one."""
        return [self.choice(choices)] if self.random() < chance else []


def make_drive(dice):
    """Its settings, and the GiB that are prefilled."""
    capacity, prefill = dice.one(*[400] * 7, 64, 16, 8), dice.one(50, 90, 90, 100)
    settings = [f"profile={dice.choice(PROFILES)}", f"prefill={prefill}",
                f"seed={dice.randrange(99)}"]
    if capacity < 400:
        settings += [f"capacity={capacity}G", *dice.maybe(0.5, "pages_per_block=192")]
        settings += dice.maybe(0.5 * (capacity == 8), "prefill_pattern=random")
    for chance, name, values in (
            (0.4, "reclaim_policy", WORDS["reclaim_policy"]),
            (0.6, "disturb_scale", (3, 10, 30, 100)),
            (0.3, "lifetime_used", (20, 50, 80, 100)), (0.25, "retention_days", (7, 30, 180, 365)),
            (0.1, "retry_scheme", WORDS["retry_scheme"]), (0.1, "isolation", WORDS["isolation"]),
            (0.05, "gc_policy", WORDS["gc_policy"]), (0.05, "voltage_reuse", ("on",)),
            (0.05, "temperature", (50, 70)), (0.05, "retention_scale", (1000, 30000)),
            (0.03, "refresh_days", (10, 200)), (0.03, "time_scale", (3,)),
            (0.03, "protection", ("off",))):
        settings += [f"{name}={value}" for value in dice.maybe(chance, *values)]
    return settings, capacity * prefill // 100


def make_pattern(dice, rw):
    size = dice.one(*["bs=4k"] * 4, "bs=8k", "bs=16k", "bs=64k", "bs=128k", "bs=1m", "bs=2k",
                    "bssplit=4k/60:16k/30:128k/10", "bsrange=4k-256k")
    lines = [f"rw={rw}", size]
    if rw.endswith("rw"):
        lines += dice.maybe(0.9, "rwmixread=70", "rwmixread=90", "rwmixread=95", "rwmixwrite=1")
    if rw.startswith("rand"):
        lines += dice.maybe(0.4 if size.startswith("bs=") else 0.9, "norandommap")
        lines += dice.maybe(0.4, *(f"random_distribution={shape}" for shape in (
            "zipf:0.8", "zipf:1.1", "zipf:1.3", "pareto:0.9", "normal:10", "zoned:80/20:20/80")))
        lines += dice.maybe(0.15, "percentage_random=50", "blockalign=4k", "random_generator=lfsr",
                            "randrepeat=0", f"randseed={dice.randrange(99)}")
    return lines


def make_pace(dice, rw):
    rates = [f"rate={mb}m" for mb in (10, 50, 200, 800)]
    rates += [f"rate_iops={iops}" for iops in (200, 1000, 5000, 30000)]
    lines = dice.maybe(0.35, *rates)
    if lines:
        lines += dice.maybe(0.3, "rate_process=poisson") + dice.maybe(0.2, "io_submit_mode=offload")
        lines += dice.maybe(0.5, "rate_ignore_thinktime=1")
    lines += dice.maybe(0.18, "thinktime=100", "thinktime=1ms\nthinktime_blocks=16",
                        "thinktime=20ms\nthinktime_blocks=500\nthinktime_blocks_type=issue",
                        "thinktime=1s\nthinktime_blocks=2000",
                        "thinktime=2s\nthinktime_blocks=99999")
    if rw.endswith(("write", "rw")):
        lines += dice.maybe(0.35, "fsync=1", "fdatasync=1", "fsync=32", "fdatasync=1000", "sync=1",
                            "writefua=1", "end_fsync=1", "fsync_on_close=1")
    return lines


def make_job(dice, number, gib):
    rw = dice.one(*["randread"] * 7, *["read"] * 4, *["randrw"] * 3, "rw", "write", "write",
                  "randwrite", "randwrite", "randtrim", "trim")
    mib = min(dice.one(64, 256, 1024, 1024, 4096, 16384), gib * 256)
    lines = [f"[j{number}]", *make_pattern(dice, rw), *make_pace(dice, rw)]
    lines += dice.maybe(0.1, "ioengine=psync", "ioengine=io_uring")
    lines += [f"iodepth={dice.one(1, 1, 4, 8, 16, 32, 32, 64, 128)}"]
    lines += dice.maybe(0.05, "iodepth_low=1",
                        "iodepth_batch_complete_min=1\niodepth_batch_submit=1",
                        "iodepth_batch_complete_max=4")
    lines += dice.maybe(0.2, "numjobs=2", "numjobs=4\noffset_increment=64m",
                        "numjobs=8\ngroup_reporting\nnew_group")
    if dice.random() < 0.05:
        return lines + [f"filename=f{number}", "nrfiles=4", f"filesize={mib // 4}m", *dice.maybe(
            0.5, "file_service_type=random", "file_service_type=sequential", "openfiles=2")]
    return lines + ["filename=/dev/rdssd0", f"size={mib}m",
                    f"offset={dice.one(0, number) * gib // 4}g"]


def simulate(folder, settings, text, flag):
    """The report, with each job's bytes by second in "series"; or None if the input is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "job.fio").write_text(f"# --set {' '.join(settings)}\n{text}\n")
    done = subprocess.run([SIM, flag, "--set", *settings, "--output-format=json", "job.fio"],
                          cwd=folder, capture_output=True, text=True)
    if done.returncode < 0 or (not done.stdout and done.returncode != 2):
        sys.exit(f"{folder}: status {done.returncode}: {done.stderr}")
    report = json.loads(done.stdout or "null")
    for log in sorted(folder.glob("*_bw.*.log")):
        for line in log.read_text().splitlines():
            end_ms, kib, direction = map(int, line.split(",")[:3])
            series = report.setdefault("series", {}).setdefault(f"{log.name} {direction}", [])
            series += [0] * (end_ms // 1000 - 1 - len(series)) + [kib]
        log.unlink()
    return report


def work_of(report):
    count = report["rdssd"]
    return (count["host_reads"] + count["host_writes"] + count["host_flushes"] +
            sum(job["trim"]["total_ios"] for job in report["jobs"]) +
            (count["nand_page_reads"] + count["read_retries"]) / 6 +
            count["nand_write_bytes"] / 2e4)


def make_case(dice, folder):
    """Settings and a job file that the simulator takes. A short run tells their length."""
    while True:
        settings, gib = make_drive(dice)
        jobs = [make_job(dice, number, gib) for number in range(dice.one(1, 1, 1, 2, 2, 3))]
        head = ["[global]", "ioengine=libaio", "direct=1"]
        text = "\n".join(itertools.chain(head, ["time_based", "runtime=500ms"], *jobs))
        pilot = simulate(folder, settings, text.replace("group_reporting", ""), "--exact")
        if pilot and not any(job["error"] for job in pilot["jobs"]):
            break
    seconds = round(min(max(WORK / (2 * work_of(pilot) + 1), 4), 3000))
    head += ["write_bw_log=bw", "log_avg_msec=1000", f"runtime={seconds}"]
    for job in jobs:
        first = next(entry for entry in pilot["jobs"] if f"[{entry['jobname']}]" == job[0])
        mib = sum(first[way]["io_bytes"] for way in ("read", "write", "trim")) * seconds * 3 >> 21
        size = next(int(line[5:-1]) for line in [*job, "size=1024m"] if line.startswith("size="))
        job += [dice.one(*["time_based"] * 8, f"loops={mib // size + 1}", f"io_size={mib + 1}m")]
        job += dice.maybe(0.2, f"startdelay={seconds // 3}", f"ramp_time={seconds // 4}",
                          "stonewall", f"runtime={seconds // 2}", "exitall")
    return settings, "\n".join(itertools.chain(head, *jobs))


def figures(side):
    """The one flush at a job's end finds the buffer empty or not, and has no mean to speak of."""
    if side["total_ios"] < (1 if "bw_bytes" in side else 100):
        return {}
    latency = side.get("clat_ns") or side["lat_ns"]
    return {"bw_bytes": side.get("bw_bytes"), "mean": latency["mean"],
            "p99": latency["percentile"]["99.000000"]}


def job_errors(skipped, exact, covered):
    """Yield (name, error, what is allowed), and note in covered whether each interval holds."""
    for number, (ours, theirs) in enumerate(zip(skipped["jobs"], exact["jobs"])):
        yield f"job {number} error", abs(ours["error"] - theirs["error"]), 0
        for direction in ("read", "write", "trim", "sync"):
            for name, truth in figures(theirs[direction]).items():
                if not truth:
                    continue
                found = figures(ours[direction]).get(name, 0)
                yield f"job {number} {direction} {name}", found / truth - 1, PROMISE[name]
                low, high = ours[direction].get("interval", {}).get(name, (None, None))
                if low is not None:
                    covered.append((name, low <= truth <= high))


def other_errors(skipped, exact):
    """The flash's unmarked counters, and how far each series gets ahead or behind."""
    for name in COUNTERS:
        if name == "nand_write_bytes" or name not in skipped["simulation"].get("unsupported", []):
            yield name, (skipped["rdssd"][name] + 1) / (exact["rdssd"][name] + 1) - 1, 0.1
    for name, theirs in exact.get("series", {}).items():
        series = skipped["series"].get(name, [])
        # A log lacks its last part of a second, so a job that ends a moment sooner can lack a row.
        rows = max(len(series), len(theirs)) - (len(series) != len(theirs))
        pairs = itertools.islice(itertools.zip_longest(series, theirs, fillvalue=0), rows or 1)
        lead = max(itertools.accumulate(ours - truth for ours, truth in pairs), key=abs)
        yield f"series {name}", lead / (sum(theirs) or 1), 0.03


def compare(seed, keep):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(keep or scratch) / str(seed)
        dice = Dice(seed)
        while not (folder / "exact.json").exists():
            case = make_case(dice, folder)
            if exact := simulate(folder, *case, "--exact"):
                (folder / "exact.json").write_text(json.dumps([case, exact]))
        case, exact = json.loads((folder / "exact.json").read_text())
        skipped = simulate(folder, *case, "--skip")
    covered = []
    errors = [*job_errors(skipped, exact, covered), *other_errors(skipped, exact)]
    share = skipped["simulation"]["skipped_ns"] / (skipped["simulation"]["time_ns"] or 1)
    broken = [f"{name} {error:+.1%}" for name, error, most in errors if abs(error) > most]
    return seed, share, broken, covered


def falls_short(part, target, count):
    """A thousand samples have to reach the target. Fewer fail only if chance cannot explain it."""
    return part < target - (count < 1000) * 1.645 * math.sqrt(target * (1 - target) / count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=1, help="seed")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument("--keep", help="a folder for each seed's job file and exact run")
    args = parser.parse_args()
    wrong, most, held = 0, 0, {name: [] for name in PROMISE}
    with ProcessPoolExecutor(args.jobs) as pool:
        for seed, share, broken, covered in pool.map(
                compare, range(args.first, args.first + args.count), itertools.repeat(args.keep)):
            if broken:
                print(f"seed {seed}, {share:.0%} skipped: {', '.join(broken[:8])}", flush=True)
            wrong += bool(broken)
            most += share > 0.5
            for name, holds in covered:
                held[name].append(holds)
    coverage = {name: sum(holds) / (len(holds) or 1) for name, holds in held.items()}
    print(f"{args.count} runs: {wrong} wrong, {most} skipped most of their time;",
          "the intervals hold for",
          ", ".join(f"{part:.1%} of {len(held[name])} {name}" for name, part in coverage.items()))
    return (wrong > 0 or falls_short(most / args.count, 0.5, args.count) or
            any(falls_short(part, 0.9, args.count) for part in coverage.values()))


if __name__ == "__main__":
    sys.exit(main())
