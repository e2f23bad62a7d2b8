"""A fault fails the job that met it, and harms nothing else."""

import os
import re
import resource
import signal
import time

import pytest

from tests.end_to_end.cases import channel, tunnel, write_cube
from tests.support.cluster import Cluster, damage
from tests.support.programs import LONG_TESTS


@pytest.fixture
def cluster(cumulo):
    return Cluster(cumulo)


def signal_a_parser(cumulo, worker, number):
    """Returns a job whose mesh's parser got the signal."""
    write_cube(cumulo.folder / "slow.obj", 0.5)
    with (cumulo.folder / "slow.obj").open("a") as mesh:
        mesh.write("v 0 0 0\n" * 1_000_000)
    case = cumulo.write(tunnel(mesh={"file": "slow.obj"}))
    for _ in range(10):
        submit = cumulo.start("submit", case)
        deadline = time.monotonic() + 5
        while time.monotonic() < deadline:
            if parsers := worker.children().values():
                os.kill(*parsers, number)
                assert submit.wait() == 0
                return submit.stdout.read_text().strip()
    raise TimeoutError("no parser was seen")


@pytest.mark.parametrize(
    ("number", "advice"),
    [
        (signal.SIGSEGV, "crashed"),
        pytest.param(
            signal.SIGSTOP,
            "took too long",
            marks=pytest.mark.skipif(not LONG_TESTS, reason="CUMULO_LONG_TESTS is not set"),
        ),
    ],
)
def test_a_parser_that_crashes_or_hangs(cumulo, cluster, number, advice):
    worker = cluster.add_worker()
    worker.await_line("device ")

    job = signal_a_parser(cumulo, worker, number)
    following = cumulo.submit(channel())

    assert advice in cumulo("watch", job, status=2).stderr
    assert cumulo.show(job)["attempts"] == 1
    cumulo("watch", following)
    assert not worker.children()


@pytest.mark.parametrize("program", ["worker", "server"])
def test_a_full_disk(cumulo, cluster, program):
    worker = cluster.add_worker(1000)
    before = cumulo.submit(channel())
    results = cluster.finish(before)
    full = (worker if program == "worker" else cluster.server).process
    resource.prlimit(full.pid, resource.RLIMIT_FSIZE, (4 << 20, resource.RLIM_INFINITY))

    large = cumulo.submit(channel(time={"end": 0.001}), "--set", "domain.cell_size=0.002")

    assert "No space left" in cumulo("watch", large, status=1).stderr
    assert cumulo.show(large)["error"]["code"] == "DISK_FULL"
    assert cluster.finish(cumulo.submit(channel())).summary["bodies"] == results.summary["bodies"]
    assert cumulo.fetch(before).summary == results.summary
    resource.prlimit(full.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    cumulo("resume", large)
    cumulo("watch", large)


def blob_like(cluster, file):
    (blob,) = (p for p in cluster.blobs.glob("*") if p.is_file() and p.read_bytes() == file)
    return blob


def test_a_damaged_mesh_fails_its_job_and_can_be_sent_again(cumulo, cluster):
    write_cube(cumulo.folder / "cube.obj", 0.5)
    case = tunnel(mesh={"file": "cube.obj"})
    job = cumulo.submit(case)
    damage(blob_like(cluster, (cumulo.folder / "cube.obj").read_bytes()))

    cluster.add_worker()

    assert "damaged" in cumulo("watch", job, status=1).stderr
    cumulo("watch", cumulo.submit(case))


def test_a_damaged_result_is_never_saved(cumulo, cluster):
    cluster.add_worker()
    job = cumulo.submit(channel())
    damage(blob_like(cluster, (cluster.finish(job).folder / "forces.csv").read_bytes()))

    done = cumulo("fetch", job, "-o", "out", status=1)

    assert re.search("forces.csv: .*damaged", done.stderr)
    assert not list((cumulo.folder / "out").iterdir())
