# SPDX-License-Identifier: GPL-2.0
"""Making runs. A batch is a folder of numbered commands, and may be stopped at any moment.

input/       the files that the commands read, and run.sh, which makes one run; appears whole
runs/N/      a run that has ended; appears whole, unless it comes from another machine

GNU parallel spreads a batch over CPUs and machines, and sees nothing but the runs' numbers.
"""

from __future__ import annotations

import hashlib
import os
import pkgutil
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import Failure, say
from .text import write

# The statuses that leave a whole report.
DONE, IO_ERROR = 0, 3


def digest(source: Path | bytes) -> str:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    total = hashlib.sha256()
    with source.open("rb") as file:
        while block := file.read(1 << 20):
            total.update(block)
    return total.hexdigest()


@dataclass
class Batch:
    path: Path
    stamp: str = ""  # of all that decides the results; each run bears it
    count: int = 1
    # What a finished run leaves. The first is its standard output, compressed.
    products: tuple[str, ...] = ("output.gz",)

    def prepare(self, commands: list[list[str]], files: Mapping[str, Path | bytes]) -> None:
        """A command is the arguments of env. It runs in runs/N/, and has files in ../../input/."""
        if (self.path / "input").exists():
            return
        new = self.path / "input.new"
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir(parents=True)
        for name, source in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, Path):
                shutil.copy(source, new / name)
            else:
                (new / name).write_bytes(source)
        cases = "".join(f"{number}) set -- {shlex.join(words)} ;;\n"
                        for number, words in enumerate(commands, 1))
        script = (pkgutil.get_data(__package__, "run.sh") or b"").decode()
        script = script.replace("STAMP", self.stamp).replace("OUTPUT", self.products[0])
        write(new / "run.sh", script.replace("RUNS) ;;\n", cases))
        (new / "run.sh").chmod(0o755)
        new.rename(self.path / "input")

    def command(self, number: int) -> list[str]:
        return [str(self.path.absolute() / "input" / "run.sh"), str(number)]

    def numbers(self) -> range:
        return range(1, self.count + 1)

    def run_path(self, number: int) -> Path:
        return self.path / "runs" / str(number)

    def status(self, number: int) -> int | None:
        """The command's exit status, if the run has ended and all its files have come."""
        path = self.run_path(number)
        try:
            status, stamp = (path / "status").read_text().split()
            code = int(status)
        except (FileNotFoundError, ValueError):
            return None
        if stamp != self.stamp:
            raise Failure(f"{path} is a run of another sweep; remove it")
        wanted = ("errors", *self.products * (code in (DONE, IO_ERROR)))
        return code if all((path / name).exists() for name in wanted) else None

    def finished(self, number: int) -> bool:
        return self.status(number) in (DONE, IO_ERROR)

    def errors(self, number: int) -> str:
        return (self.run_path(number) / "errors").read_text("utf-8", "replace")

    def unfinished(self) -> list[int]:
        """What is left of each goes, so that it cannot pass for the result of the next try."""
        numbers = [number for number in self.numbers() if not self.finished(number)]
        for number in numbers:
            shutil.rmtree(self.run_path(number), ignore_errors=True)
        return numbers

    def parallel(self, words: list[str], numbers: list[int]) -> None:
        """Its status only counts the failed runs, and each of those has its own."""
        with tempfile.TemporaryFile("w+") as lines:
            lines.writelines(f"{number}\n" for number in numbers)
            lines.seek(0)
            with subprocess.Popen(["parallel", "--plain", *words], cwd=self.path, stdin=lines,
                                  stdout=sys.stderr) as child:
                try:
                    child.wait()
                except KeyboardInterrupt:
                    child.send_signal(signal.SIGTERM)
                    child.wait()
                    raise

    def run_on(self, logins: list[str], words: list[str], numbers: list[int]) -> None:
        """Each machine gets input/ in a folder under its home. Here that is a link to our own."""
        ours = ascii((os.uname().nodename, self.path.resolve(), self.stamp))
        work = self.path / f".rdssd-sweep-{digest(ours.encode())[:16]}"
        machines = [word for login in logins for word in ("--sshlogin", login)]
        work.unlink(missing_ok=True)
        work.symlink_to(".")
        try:
            self.parallel([*machines, "--workdir", work.name, "--basefile", "input",
                           "--return", "runs/{}", *words], numbers)
            self.parallel([*machines, "--nonall", "rm", "-rf", work.name], [])
        finally:
            work.unlink(missing_ok=True)

    def run(self, numbers: list[int], jobs: str | None, logins: list[str]) -> None:
        for program in ["parallel"] + ["rsync"] * any(login != ":" for login in logins):
            if not shutil.which(program):
                raise Failure(f"{program} is missing; install the package {program}")
        if len(numbers) < self.count:
            say(f"{self.count - len(numbers)} of {self.count} runs are finished already")
        for left in self.path.glob("runs/*.??????"):
            shutil.rmtree(left, ignore_errors=True)
        words = ["--joblog", "+joblog", *["--bar"] * sys.stderr.isatty(),
                 *(["--jobs", jobs.strip()] if jobs else []), "input/run.sh", "{}"]
        if logins:
            self.run_on(logins, words, numbers)
        else:
            self.parallel(words, numbers)
