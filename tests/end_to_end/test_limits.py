"""Each limit is refused with its name, and by the CLI before it calls any server."""

import os
import shutil

import grpc
import pytest

from tests.end_to_end.cases import channel, tunnel
from tests.end_to_end.test_isolation import periodic_box
from tests.support.api import DIRECT, Api
from tests.support.cluster import Cluster

GIB = 1 << 30


def probes(count, name_length=1):
    return [{"name": f"{i:0{name_length}}", "point": [1, 0.6]} for i in range(count)]


def refusal(cumulo, file, *flags):
    """With no server to call, exit status 2 shows that nothing was sent."""
    return cumulo("submit", file, "--server", "unix:absent", *flags, status=2).stderr


def write_sparse(path, size):
    path.touch()
    os.truncate(path, size)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"probes": probes(10_001)}, "past the limit of 10000"),
        ({"probes": probes(5000, name_length=250)}, "larger than 1 MiB"),
        ({"domain": {"min": [0, 0], "max": [2.4, 1.2], "cell_size": 1e-7}}, "use larger cells"),
        ({"time": {"end": 1e12}}, "past the limit of 1e+11"),
        ({"time": {"end": 1e4}, "output": {"fields": {"every": 0.01}}}, "output.fields.every"),
    ],
    ids=["probes", "case", "cells", "steps", "output"],
)
def test_a_case_that_is_too_large(cumulo, changes, advice):
    assert advice in refusal(cumulo, cumulo.write(channel(**changes)))


def test_yaml_that_is_too_large(cumulo):
    file = cumulo.folder / "case.yaml"
    doubling = [f"k{i + 1}: &k{i + 1} [*k{i}, *k{i}]" for i in range(28)]

    for text, advice in [
        ("name: " + "[" * 100_000, "nested too deeply"),
        ("\n".join(["k0: &k0 [1]", *doubling]), "over 128 MiB"),
        ("# \n" * (3 << 20), "at most 8 MiB"),
    ]:
        file.write_text(text)
        assert advice in refusal(cumulo, file)


def test_labels_and_request_ids_that_are_too_large(cumulo):
    file = cumulo.write(channel())

    assert "at most 64 labels" in refusal(cumulo, file, *(f"--label=k{i}=v" for i in range(65)))
    assert "at most 1024 bytes" in refusal(cumulo, file, "--label", "k=" + "v" * 1024)
    assert "at most 1024 bytes" in refusal(cumulo, file, "--request-id", "r" * 1025)


def test_files_that_are_too_large(cumulo):
    write_sparse(cumulo.folder / "car.stl", 2 * GIB + 1)
    write_sparse(cumulo.folder / "flow.vti", 1024 * GIB + 1)

    mesh = refusal(cumulo, cumulo.write(tunnel(mesh={"file": "car.stl"})))
    field = refusal(cumulo, cumulo.write(channel(initial={"from": "flow.vti"})))

    assert "bodies[0].mesh.file: the file is larger than the limit of 2 GiB" in mesh
    assert "limit of 1024 GiB" in field


def test_output_that_cannot_fit_the_servers_disk(cumulo):
    free_mib = shutil.disk_usage(cumulo.folder).free >> 20
    Cluster(cumulo, "--reserve-mib", max(free_mib - 10_000, 0))
    # Each field is 5 MB.
    domain = {"min": [0, 0], "max": [2.4, 1.2], "cell_size": 0.003125}
    case = channel(domain=domain, output={"fields": {"every": 0.1}})
    job = cumulo.submit(case)
    cumulo("pause", job)

    longer = cumulo("submit", "case.yaml", "--set", "time.end=1900", status=1).stderr
    extended = cumulo("resume", job, "--end", 1900, status=1).stderr

    assert "take at least 95.3 GB, and the server's disk has" in longer
    assert "take at least 95.1 GB" in extended
    assert [summary["state"] for summary in cumulo.jobs()] == ["PAUSED"]


def test_the_server_has_the_same_limits(cumulo):
    cumulo.serve("--workers", 0)
    digest = "a" * 64
    write_sparse(cumulo.folder / "data" / "blobs" / digest, 2 * GIB + 1)
    car = {"name": "car", "mesh": {"file": "car.stl", "digest": digest}}

    with grpc.insecure_channel(cumulo.environment["CUMULO_SERVER"], DIRECT) as connection:
        api = Api(connection)
        for request, advice in [
            ({"case": periodic_box(bodies=[car])}, "limit of 2 GiB"),
            ({"case": periodic_box(probes=probes(10_001))}, "limit of 10000"),
            ({"case": periodic_box(initial={"pressure": "x+" * 2048 + "x"})}, "4096 bytes"),
            ({"case": periodic_box(name="n" * (1 << 20))}, "larger than 1 MiB"),
            ({"labels": {f"k{i}": "v" for i in range(65)}}, "at most 64 labels"),
            ({"request_id": "r" * (64 << 20)}, "larger than max"),
        ]:
            with pytest.raises(grpc.RpcError, match=advice):
                api("SubmitJob", **request)
        assert not api("ListJobs").jobs
