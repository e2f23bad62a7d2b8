"""Runs the built programs as a user would, each test in a folder of its own."""

import csv
import itertools
import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

REPOSITORY = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CUMULO_BIN", REPOSITORY / "build" / "bin")).resolve()

# Only a hang takes this long, in seconds.
PATIENCE = 120.0
# Also runs the tests, and the full versions of tests, that take minutes.
LONG_TESTS = bool(os.environ.get("CUMULO_LONG_TESTS"))

Argument = str | int | Path
Case = dict[str, Any]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.02)


def is_alive(pid: int) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@dataclass
class Results:
    """A folder of results."""

    folder: Path

    @property
    def summary(self) -> Any:
        return json.loads((self.folder / "summary.json").read_text())

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def fields(self) -> Any:
        """The last field, as one pyvista grid without hidden cells."""
        import pyvista  # It takes a second to load.

        reader = pyvista.PVDReader(self.folder / "fields.pvd")
        reader.set_active_time_value(reader.time_values[-1])
        return reader.read().combine()


@dataclass
class Background:
    """A program that runs while the test goes on. Its output goes to files."""

    process: subprocess.Popen[bytes]
    stdout: Path
    stderr: Path

    def await_line(self, prefix: str) -> str:
        """Waits for a line, on either stream, that starts with `prefix`, and returns its rest."""

        def found() -> list[str]:
            ended = self.process.poll() is not None
            text = self.stdout.read_text() + self.stderr.read_text()
            lines = [line for line in text.splitlines() if line.startswith(prefix)]
            if ended and not lines:
                raise ChildProcessError(f"it ended without printing {prefix!r}:\n{text}")
            return lines

        wait_until(found)
        return found()[0].removeprefix(prefix)

    def wait(self) -> int:
        return self.process.wait(PATIENCE)

    def stop(self) -> int:
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        return self.wait()

    def kill(self) -> None:
        self.process.kill()
        self.wait()

    def children(self) -> dict[str, int]:
        """The process id of each child, by the name of its program."""
        children = {}
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                lines = status.read_text().splitlines()
            except OSError:
                continue
            if f"PPid:\t{self.process.pid}" in lines:
                children[lines[0].removeprefix("Name:\t")] = int(status.parent.name)
        return children


class Cumulo:
    """The three programs, with their own working and temporary folders."""

    def __init__(self, root: Path) -> None:
        self.folder = root / "home"
        self.temporary = root / "tmp"
        self._logs = root / "logs"
        for folder in (self.folder, self.temporary, self._logs):
            folder.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "CUMULO_SERVER": ""}
        self._started: list[Background] = []
        self._numbers = itertools.count()

    def start(self, *arguments: Argument, program: str = "cumulo") -> Background:
        stem = self._logs / str(next(self._numbers))
        stdout, stderr = stem.with_suffix(".out"), stem.with_suffix(".err")
        with stdout.open("wb") as out, stderr.open("wb") as err:
            process = subprocess.Popen(
                [BIN / program, *map(str, arguments)],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        started = Background(process, stdout, stderr)
        self._started.append(started)
        return started

    def __call__(
        self, *arguments: Argument, status: int = 0, timeout: float = PATIENCE
    ) -> subprocess.CompletedProcess[str]:
        """Runs `cumulo`, and checks its exit status."""
        started = self.start(*arguments)
        actual = started.process.wait(timeout)
        stdout, stderr = (path.read_bytes().decode() for path in (started.stdout, started.stderr))
        if actual != status:
            raise AssertionError(f"exit status {actual}, not {status}:\n{stdout}{stderr}")
        return subprocess.CompletedProcess(started.process.args, actual, stdout, stderr)

    def write(self, case: Case, name: str = "case.yaml") -> str:
        """Writes a case file, with a line for each key, and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(case, sort_keys=False, default_flow_style=None))
        return name

    def run(
        self, case: Case | Path, *arguments: Argument, status: int = 0, timeout: float = PATIENCE
    ) -> Results:
        """Runs a case, or a case file, into a new folder."""
        results = Results(self.folder / f"results-{len(self._started)}")
        file = case if isinstance(case, Path) else self.write(case)
        self("run", file, "-o", results.folder, *arguments, status=status, timeout=timeout)
        return results

    def serve(self, *arguments: Argument, listen: str = "127.0.0.1:0") -> Background:
        """Starts `cumulo serve`, and makes it the server of later commands."""
        service = self.start("serve", "--data", "data", "--listen", listen, *arguments)
        self.environment["CUMULO_SERVER"] = service.await_line("listening on ")
        return service

    def submit(self, case: Case, *arguments: Argument) -> str:
        """Queues a case, and returns the job's id."""
        (job,) = self("submit", self.write(case), *arguments).stdout.splitlines()
        return job

    def show(self, job: str) -> Any:
        """A job's summary."""
        return json.loads(self("show", job, "--json").stdout)

    def jobs(self, *filters: Argument) -> Any:
        """The summaries of the jobs, newest first."""
        return json.loads(self("list", "--json", *filters).stdout)

    def fetch(self, job: str) -> Results:
        """Saves a job's results in a new folder."""
        results = Results(self.folder / f"results-{len(self._started)}")
        self("fetch", job, "-o", results.folder)
        return results

    def close(self) -> None:
        for started in reversed(self._started):
            started.stop()
        # A server or a worker may die of such a fault and leave the test's own checks intact.
        for started in self._started:
            log = started.stderr.read_text(errors="replace")
            if re.search("ERROR: (Address|Leak)Sanitizer|: runtime error: ", log):
                raise AssertionError(log)
