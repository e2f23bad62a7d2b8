"""A job reaches no file but its own, its names stay text, and a private run stays private."""

import os
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import grpc
import pytest

from tests.end_to_end.cases import channel, endless, tunnel, write_cube
from tests.end_to_end.test_operations import free_address, metrics
from tests.support.api import DIRECT, Api
from tests.support.programs import wait_until

NOBODY = 65534


@pytest.fixture
def api(cumulo):
    cumulo.serve("--workers", 1)
    with grpc.insecure_channel(cumulo.environment["CUMULO_SERVER"], DIRECT) as connection:
        yield Api(connection)


def periodic_box(**changes):
    """A case as the API takes it."""
    axes = ["AXIS_X", "AXIS_Y", "AXIS_Z"]
    return {
        "domain": {"min": [-2] * 3, "max": [2] * 3, "cell_size": 0.25, "periodic": axes},
        "fluid": {"density": 1, "kinematic_viscosity": 0.05},
        "initial": {"velocity": [1, 0, 0]},
        "time": {"end": 0.1},
        **changes,
    }


def test_a_case_names_no_file_on_the_server_or_worker(cumulo, api):
    cube = cumulo.folder / "cube.obj"
    write_cube(cube, 0.5)

    for digest in ("", str(cube), "../../cube.obj", "0" * 64):
        body = {"name": "cube", "mesh": {"file": str(cube), "digest": digest}}
        with pytest.raises(grpc.RpcError, match=r"bodies\[0\].mesh.digest"):
            api("SubmitJob", case=periodic_box(bodies=[body]))
    with pytest.raises(grpc.RpcError, match="is no digest"):
        api("FindMissingBlobs", digests=["../jobs.sqlite"])
    assert not api("ListJobs").jobs


def test_a_mesh_opens_no_other_file(cumulo):
    # To open a pipe that has no writer is to wait for ever.
    pipe = cumulo.folder / "pipe.mtl"
    os.mkfifo(pipe)
    cube = cumulo.folder / "cube.obj"
    write_cube(cube, 0.5)
    cube.write_text(f"mtllib {pipe}\nmtllib pipe.mtl\ncall {pipe}\n{cube.read_text()}")

    summary = cumulo.run(tunnel(mesh={"file": "cube.obj"})).summary

    assert summary["bodies"]["block"]["volume"] == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize(
    "name",
    ["../../MARK", "{root}/MARK", '=1+1,"MARK"', "\"/><MARK a='&'>]]>", '%s"} 1 MARK\\n'],
    ids=["relative", "absolute", "csv", "xml", "metrics"],
)
def test_names_stay_text(cumulo, tmp_path, name):
    name = name.replace("{root}", str(tmp_path))
    worker_http = free_address()
    service = cumulo.serve("--workers", 1, "--worker-http", worker_http)
    case = channel(name=name)
    case["bodies"][0]["name"] = case["probes"][0]["name"] = name

    results = cumulo.run(case, "--label", f"key={name}\nMARK", "--request-id", name)

    assert results.summary["name"] == name
    assert name in results.summary["bodies"]
    assert name in results.summary["probes"]
    assert not list(tmp_path.parent.glob("*MARK*"))
    assert not list(tmp_path.rglob("*MARK*"))
    cell = "'" + name if name.startswith("=") else name
    assert results.rows("forces.csv")[0]["body"] == cell
    assert results.rows("probes.csv")[0]["probe"] == cell
    assert ElementTree.parse(results.folder / "fields.pvd").find(".//MARK") is None
    assert results.fields().n_cells > 0
    for address in (worker_http, service.await_line("http on ")):
        assert "MARK" not in "".join(metrics(address))
    assert not any(line.startswith("MARK") for line in service.stderr.read_text().splitlines())


def test_a_meshs_name_and_contents_forge_no_line_of_the_log(cumulo):
    service = cumulo.serve("--workers", 1)
    (cumulo.folder / "a\u2028MARK.obj").write_text("v 1 \x1b[2J\rMARK 3\n")

    cumulo.run(tunnel(mesh={"file": "a\u2028MARK.obj"}), status=2)

    wait_until(lambda: "FAILED" in service.stderr.read_text())
    log = service.stderr.read_bytes()
    assert b"MARK" in log
    assert b"\nMARK" not in log
    assert b"\x1b" not in log
    assert b"\r" not in log


def network_sockets(pid):
    """The inodes of a process's TCP sockets."""
    tables = [path.read_text() for path in Path(f"/proc/{pid}/net").glob("tcp*")]
    inodes = {line.split()[9] for table in tables for line in table.splitlines()[1:]}
    links = {str(path.resolve().name) for path in Path(f"/proc/{pid}/fd").iterdir()}
    return {inode for inode in inodes if f"socket:[{inode}]" in links}


def another_user_can(test, path):
    command = ["test", test, path]
    return subprocess.run(command, user=NOBODY, group=NOBODY, extra_groups=[]).returncode == 0


def test_a_private_run_is_closed_to_other_users(cumulo):
    with tempfile.TemporaryDirectory(dir="/tmp") as shared:
        Path(shared).chmod(0o1777)
        cumulo.environment["TMPDIR"] = shared
        earlier_mask = os.umask(0)
        run = cumulo.start("run", cumulo.write(endless()))
        os.umask(earlier_mask)
        wait_until(lambda: "cumulo-worker" in run.children())

        (socket,) = (path for path in Path(shared).rglob("*") if path.is_socket())
        for path in [socket, *Path(shared).iterdir()]:
            assert path.stat().st_mode & 0o077 == 0
        for pid in [run.process.pid, *run.children().values()]:
            assert not network_sockets(pid)
        if os.geteuid() == 0:
            assert another_user_can("-w", shared)
            assert not another_user_can("-w", socket)
            assert not another_user_can("-e", socket)
        run.stop()
