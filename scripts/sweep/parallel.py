# SPDX-License-Identifier: GPL-2.0
"""Handing the unfinished runs to GNU parallel, which sees nothing of them but their numbers."""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile

from . import Failure, say
from .folder import Folder


def parallel(folder: Folder, words: list[str], numbers: list[int]) -> None:
    """Its status only counts the failed runs, and each of those has its own."""
    with tempfile.TemporaryFile("w+") as lines:
        lines.writelines(f"{number}\n" for number in numbers)
        lines.seek(0)
        with subprocess.Popen(["parallel", "--plain", *words], cwd=folder.path, stdin=lines,
                              stdout=sys.stderr) as child:
            try:
                child.wait()
            except KeyboardInterrupt:
                child.send_signal(signal.SIGTERM)
                child.wait()
                raise


def run_on(folder: Folder, logins: list[str], words: list[str], numbers: list[int]) -> None:
    """Each machine gets input/ in a folder under its home. Here that is a link to our own."""
    ours = ascii((os.uname().nodename, folder.path.resolve(), folder.stamp))
    work = folder.path / f".rdssd-sweep-{hashlib.sha256(ours.encode()).hexdigest()[:16]}"
    machines = [word for login in logins for word in ("--sshlogin", login)]
    work.unlink(missing_ok=True)
    work.symlink_to(".")
    try:
        parallel(folder, [*machines, "--workdir", work.name, "--basefile", "input",
                          "--return", "runs/{}", *words], numbers)
        parallel(folder, [*machines, "--nonall", "rm", "-rf", work.name], [])
    finally:
        work.unlink(missing_ok=True)


def run_all(folder: Folder, jobs: str | None, logins: list[str]) -> None:
    numbers, total = folder.unfinished(), len(folder.sweep.runs)
    if not numbers:
        return
    for program in ["parallel"] + ["rsync"] * any(login != ":" for login in logins):
        if not shutil.which(program):
            raise Failure(f"{program} is missing; install the package {program}")
    if len(numbers) < total:
        say(f"{total - len(numbers)} of {total} runs are finished already")
    folder.remove_results()
    for left in folder.path.glob("runs/*.??????"):
        shutil.rmtree(left, ignore_errors=True)
    words = ["--joblog", "+joblog", *["--bar"] * sys.stderr.isatty(),
             *(["--jobs", jobs.strip()] if jobs else []), "input/run.sh", "{}"]
    if logins:
        run_on(folder, logins, words, numbers)
    else:
        parallel(folder, words, numbers)
