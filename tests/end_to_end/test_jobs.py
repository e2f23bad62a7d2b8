"""The commands that control a server's jobs."""

import json

import pytest

from tests.end_to_end.cases import channel, endless
from tests.support.cluster import Cluster
from tests.support.programs import wait_until


def test_cancel_keeps_the_results_and_frees_the_worker_and_delete_removes_the_job(cumulo):
    cumulo.serve("--device", "cpu", "--threads", 1)
    job = cumulo.submit(endless())
    wait_until(lambda: "So far" in cumulo("show", job).stdout)
    assert job in cumulo("workers").stdout
    assert "cancel it" in cumulo("delete", job, status=2).stderr

    assert "CANCELLED" in cumulo("cancel", job).stderr

    assert cumulo.fetch(job).rows("forces.csv")
    cumulo("watch", job, status=1)
    cumulo("pause", job, status=2)
    (worker,) = json.loads(cumulo("workers", "--json").stdout)
    assert (worker["worker"]["kind"], worker["job_id"]) == ("DEVICE_KIND_CPU", "")
    cumulo("delete", job)
    cumulo("show", job, status=2)
    assert cumulo.jobs() == []


def test_list_filters(cumulo):
    cumulo.serve("--workers", 0)
    van = cumulo.submit(channel(name="van"), "--label", "team=aero", "--label", "night=1")
    wing = cumulo.submit(channel(name="wing"), "--label", "team=aero")
    cumulo("pause", wing)

    def listed(*filters):
        return [job["id"] for job in cumulo.jobs(*filters)]

    assert listed("--label", "team=aero") == [wing, van]
    assert listed("--label", "team=aero", "--label", "night=1") == [van]
    assert listed("--state", "Paused") == listed("--name", "wing") == [wing]
    assert listed("--state", "queued", "--name", "wing") == []


def test_a_job_waits_for_its_kind_of_device_and_says_so(cumulo):
    cumulo.serve("--device", "cpu")
    run = cumulo.start("run", cumulo.write(channel()), "--device", "cuda")
    job = run.await_line("Submitted job ")

    cumulo("watch", cumulo.submit(channel(), "--device", "cpu"))

    reason = run.await_line("Waiting: ")
    assert "GPU" in reason
    assert reason in cumulo("show", job).stdout
    run.stop()
    assert f"cumulo watch {job}" in run.await_line("The job goes on")
    assert cumulo.show(job)["state"] == "QUEUED"


def test_submit_outlasts_a_server_that_dies_under_it(cumulo):
    cluster = Cluster(cumulo)
    with (cumulo.folder / "large.stl").open("wb") as mesh:
        mesh.truncate(200 << 20)
    case = cumulo.write(channel(bodies=[{"name": "large", "mesh": {"file": "large.stl"}}]))
    submit = cumulo.start("submit", case)
    wait_until(lambda: any(path.is_file() for path in cluster.blobs.rglob("*")))

    cluster.server.kill()
    cluster.start_server()

    assert submit.wait() == 0
    assert [job["id"] for job in cumulo.jobs()] == submit.stdout.read_text().split()


@pytest.mark.parametrize("source", ["folder", "file", "job"])
def test_a_run_starts_from_another(cumulo, source):
    if source == "job":
        cumulo.serve()
    coarse = cumulo.run(channel(output={"fields": {"every": 4}}, time={"end": 20}))
    origin = {
        "folder": coarse.folder.name,
        "file": str(max(coarse.folder.rglob("*.vti"))),
        "job": coarse.summary["id"],
    }[source]

    fine = cumulo.run(
        channel(initial={"from": origin}, time={"end": 0.05}), "--set", "domain.cell_size=0.025"
    )

    before, after = (r.summary["probes"]["wake"]["velocity_x"]["last"] for r in (coarse, fine))
    assert before > 0.1
    assert after == pytest.approx(before, rel=0.05)
