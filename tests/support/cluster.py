"""A server and workers as separate processes, for tests that kill them."""

import importlib.util
import json
import os
import re
from pathlib import Path
from typing import Any

from tests.support.programs import Argument, Background, Cumulo, Results, wait_until

# Where the jobs run: cpu or cuda.
DEVICE = os.environ.get("CUMULO_TEST_DEVICE", "cpu")
HARDWARE: list[Argument] = ["--device", DEVICE, "--threads", 1]

# The parts of a summary that tell how a job ran, not what it found.
CIRCUMSTANCES = {
    *("id", "labels", "attempts", "device", "device_bytes", "kernels", "warnings"),
    *("mlups", "setup_seconds", "wall_seconds"),
}


def findings(results: Results) -> dict[str, Any]:
    """All that must not depend on how often a job was interrupted."""
    kinds = ("csv", "vti", "vtp", "pvd", "png")
    files = (p for kind in kinds for p in results.folder.rglob(f"*.{kind}"))
    found = {key: value for key, value in results.summary.items() if key not in CIRCUMSTANCES}
    return found | {str(p.relative_to(results.folder)): hash(p.read_bytes()) for p in files}


def damage(file: Path) -> None:
    """Flips a bit in the middle of a file."""
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


class Cluster:
    """The server of later commands, with leases of a second, and the workers that a test adds."""

    def __init__(self, cumulo: Cumulo, *server_arguments: Argument) -> None:
        self._cumulo = cumulo
        self._server_arguments = server_arguments
        self.address = "127.0.0.1:0"
        self.blobs = cumulo.folder / "data" / "blobs"
        self.start_server()

    def start_server(self) -> None:
        self.server = self._cumulo.start(
            *("--data", "data", "--listen", self.address, "--http", "off", "--lease-seconds", 1),
            *self._server_arguments,
            program="cumulo-server",
        )
        self.address = self.server.await_line("listening on ")
        self._cumulo.environment["CUMULO_SERVER"] = self.address

    def add_worker(self, checkpoint_seconds: float = 0.05) -> Background:
        arguments = [*HARDWARE, "--http", "off", "--checkpoint-seconds", str(checkpoint_seconds)]
        return self._cumulo.start(*arguments, program="cumulo-worker")

    def _shown(self, job: str, pattern: str) -> int:
        """A count in what `cumulo show` prints; 0 if it is not there."""
        found = re.search(pattern, self._cumulo("show", job).stdout)
        return int(found[1].replace(",", "")) if found else 0

    def checkpoint_step(self, job: str) -> int:
        return self._shown(job, r"Checkpoint +at step ([\d,]+)")

    def checkpoint_files(self) -> set[Path]:
        files = filter(Path.is_file, self.blobs.iterdir())
        return {file for file in files if file.read_bytes().startswith(b"CUMULO CHECKPOINT")}

    def await_checkpoint(self, job: str, after: int = 0) -> None:
        wait_until(lambda: self.checkpoint_step(job) > after)

    def await_progress(self, job: str, after: int = 0) -> None:
        wait_until(lambda: self._shown(job, r"So far .* ([\d,]+) steps") > after)

    def finish(self, job: str) -> Results:
        self._cumulo("watch", job)
        return self._cumulo.fetch(job)

    def workers(self) -> Any:
        return json.loads(self._cumulo("workers", "--json").stdout)

    def logs(self, jobs: list[str]) -> list[list[Any]]:
        """The events of jobs that have ended. Empty on a machine without Python's gRPC."""
        if not importlib.util.find_spec("grpc_reflection"):
            return []
        import grpc

        from tests.support.api import DIRECT, Api

        with grpc.insecure_channel(self.address, DIRECT) as channel:
            api = Api(channel)
            return [[e for part in api("WatchJob", id=job) for e in part.events] for job in jobs]
