"""The commands that use a server, against `cumulo serve`."""

import json
import os
import signal

import pytest

from tests.end_to_end.cases import channel, endless, tunnel, unstable, write_cube
from tests.support.programs import Results, is_alive


def test_submit_watch_show_list_and_fetch(cumulo):
    cumulo.serve()
    job = cumulo.submit(channel(), "--label", "team=aero")

    watched = cumulo("watch", job)
    cumulo("fetch", job)

    summary = Results(cumulo.folder / "results" / job).summary
    assert (summary["id"], summary["state"]) == (job, "SUCCEEDED")
    assert (cumulo.folder / "results" / job / "fields.pvd").exists()
    assert "drag coefficient" in watched.stdout
    assert cumulo("show", job).stdout == watched.stdout
    assert json.loads(cumulo("show", job, "--json").stdout) == summary
    assert [listed["id"] for listed in json.loads(cumulo("list", "--json").stdout)] == [job]
    row = cumulo("list").stdout.splitlines()[1].split()
    assert row[:2] + row[-2:] == [job, "SUCCEEDED", "channel", "team=aero"]


def test_run_uploads_its_mesh_to_a_named_server(cumulo):
    service = cumulo.serve("--workers", 2, "--device", "cpu")
    write_cube(cumulo.folder / "cube.obj", 0.5)

    summary = cumulo.run(tunnel(mesh={"file": "cube.obj"})).summary

    assert summary["bodies"]["block"]["volume"] == pytest.approx(1, rel=0.05)
    assert summary["id"] in cumulo("list").stdout
    assert service.await_line("worker 2 on ").startswith("cpu")


def test_watch_has_the_exit_status_of_run(cumulo):
    cumulo.serve()
    (cumulo.folder / "empty.stl").write_text("")
    diverged = cumulo.submit(unstable())
    invalid = cumulo.submit(tunnel(mesh={"file": "empty.stl"}))

    cumulo("watch", diverged, status=1)
    assert "empty.stl" in cumulo("watch", invalid, status=2).stderr
    cumulo("watch", cumulo.submit(channel()))
    assert "FAILED" in cumulo("show", diverged).stdout


@pytest.mark.parametrize("command", ["watch", "show", "fetch"])
def test_an_unknown_job(cumulo, command):
    cumulo.serve("--workers", 0)

    assert "absent" in cumulo(command, "absent", status=2).stderr


def test_a_request_id_makes_a_retry_harmless_and_lists_have_a_limit(cumulo):
    cumulo.serve("--workers", 0)
    assert json.loads(cumulo("list", "--json").stdout) == []

    first = cumulo.submit(channel(), "--request-id", "night-1")
    assert cumulo.submit(channel(), "--request-id", "night-1") == first
    second = cumulo.submit(channel(), "--priority", -3)

    assert [job["id"] for job in json.loads(cumulo("list", "--json").stdout)] == [second, first]
    newest = cumulo("list", "--limit", 1)
    assert (second in newest.stdout, first in newest.stdout) == (True, False)
    assert "--limit" in newest.stderr


def test_an_interrupted_watch_leaves_the_job_running_and_fetchable(cumulo):
    cumulo.serve("--threads", 1)
    job = cumulo.submit(endless())
    watch = cumulo.start("watch", job)
    watch.await_line("Running on ")

    watch.process.send_signal(signal.SIGINT)

    assert watch.wait() == -signal.SIGINT
    assert job in watch.await_line("The job goes on")
    assert "RUNNING" in cumulo("fetch", job, "-o", "out").stderr
    assert Results(cumulo.folder / "out").summary["state"] == "RUNNING"


def test_watch_reattaches_to_a_restarted_server(cumulo):
    service = cumulo.serve("--workers", 0, listen="unix:socket")
    watch = cumulo.start("watch", cumulo.submit(channel()))
    watch.await_line("Job ")

    assert service.stop() == 0
    watch.await_line("Lost the server")
    cumulo.serve(listen="unix:socket")

    assert watch.wait() == 0
    assert "drag coefficient" in watch.stdout.read_text()


def test_serve_replaces_a_worker_and_ends_with_its_server(cumulo):
    service = cumulo.serve()
    os.kill(service.children()["cumulo-worker"], signal.SIGKILL)
    service.await_line("Replacing worker 1")
    cumulo("watch", cumulo.submit(channel()))
    children = service.children()

    os.kill(children["cumulo-server"], signal.SIGKILL)

    assert service.wait() == 1
    assert not is_alive(children["cumulo-worker"])


def test_names_cannot_send_control_codes_to_the_terminal(cumulo):
    cumulo.serve("--workers", 0)
    label = "\x1b[2J\x9b2J\x07"
    job = cumulo.submit(channel(), "--label", f"note={label}")

    for command in (["list"], ["list", "--json"], ["show", job], ["show", job, "--json"]):
        printed = cumulo(*command).stdout
        assert "2J" in printed
        assert printed.replace("\n", "").isprintable()
    assert json.loads(printed)["labels"] == {"note": label}
    assert cumulo("show", label, status=2).stderr.strip().isprintable()
