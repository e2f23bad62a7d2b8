"""`cumulo sweep`."""

import os
import re
import signal

import pytest

from tests.end_to_end.cases import channel, endless, tunnel, write_cube
from tests.support.programs import Results, wait_until

RADIUS = "bodies[0].cylinder.radius"


def test_every_combination_gets_a_folder_and_a_row(cumulo):
    case = cumulo.write(channel())
    centre = "bodies[0].cylinder.center"
    varied = ["--vary", f"{RADIUS}=0.15, 0.2", "--vary", f"{centre}=[0.8, 0.6],[0.8,0.5]"]

    done = cumulo("sweep", case, *varied, "-o", "out")

    out = cumulo.folder / "out"
    rows = Results(out).rows("sweep.csv")
    assert [(row[RADIUS], row[centre]) for row in rows] == [
        (radius, point) for radius in ["0.15", "0.2"] for point in ["[0.8, 0.6]", "[0.8,0.5]"]
    ]
    for row in rows:
        summary = Results(out / row["folder"]).summary
        drag = summary["bodies"]["rod"]["drag_coefficient"]
        assert (row["id"], row["state"]) == (summary["id"], "SUCCEEDED")
        assert float(row["rod.drag_coefficient"]) == drag["mean"]
        assert float(row["rod.drag_coefficient.uncertainty"]) == drag["uncertainty"]
        assert summary["reference"]["area"] == pytest.approx(0.3, rel=0.02)
        assert f"{drag['mean']:#.5g}" in done.stdout
    assert len({row["rod.force_x"] for row in rows}) == 4
    assert (out / "sweep.png").read_bytes().startswith(b"\x89PNG")
    assert not list(cumulo.temporary.iterdir())
    assert Results(out / "job-1").summary["bodies"] == cumulo.run(channel()).summary["bodies"]


def test_a_job_that_fails_loses_no_other(cumulo):
    write_cube(cumulo.folder / "cube.obj", 0.5)
    (cumulo.folder / "=empty.stl").write_text("")
    case = cumulo.write(tunnel(mesh={"file": "cube.obj"}))

    done = cumulo("sweep", case, "--vary", "bodies[0].mesh.file==empty.stl,./cube.obj", status=1)

    out = cumulo.folder / "results" / "case"
    failed, passed = Results(out).rows("sweep.csv")
    assert (failed["state"], failed["block.drag_coefficient"]) == ("FAILED", "")
    assert failed["bodies[0].mesh.file"] == "'=empty.stl"
    assert "empty.stl" in failed["error"]
    assert float(passed["block.drag_coefficient"]) > 0
    assert sorted(p.name for p in out.glob("[!.]*")) == ["job-1", "job-2", "sweep.csv", "sweep.png"]
    assert "1 of 2 jobs did not succeed" in done.stderr


def test_a_varied_speed_warns_unless_the_reference_follows_it(cumulo):
    case = cumulo.write(channel(parameters={"u": 1}, time={"end": 0.5}))
    sweep = ["sweep", case, "--set", "boundaries.x_min.inlet.velocity=[u, 0]", "-o", "out"]
    sweep += ["--vary", "parameters.u=1,2"]
    second = Results(cumulo.folder / "out" / "job-2")

    assert "inlet speed varies" in cumulo(*sweep).stderr
    assert second.summary["reference"]["velocity"] == pytest.approx(1)
    assert "inlet speed varies" not in cumulo(*sweep, "--set", "reference.velocity=u").stderr
    assert second.summary["reference"]["velocity"] == 2


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "--vary PATH=A,B,C"),
        (["--vary", "time.end"], "PATH=A,B,C"),
        (["--vary", "time.end=1,,2"], "PATH=A,B,C"),
        (["--vary", "time.end=0,5,0,6"], "take a point"),
        (["--vary", "time.end=1,-2"], r"--vary time.end.*\(with time.end=-2\)"),
        (["--vary", "time.ned=1,2"], "--vary time.ned.*end"),
        (["--vary", "parameters.alpah=1,2"], "did you mean alpha"),
        (["--vary", "time.end=1,2", "--set", "time.end=3"], "leave one out"),
        (["--vary", "time.end=1,2", "--vary", "time.end=3"], "twice"),
    ],
)
def test_a_wrong_sweep_queues_nothing(cumulo, arguments, advice):
    cumulo.serve("--workers", 0)

    done = cumulo("sweep", cumulo.write(channel(parameters={"alpha": 0})), *arguments, status=2)

    assert re.search(advice, done.stderr)
    assert cumulo.jobs() == []


def test_an_interrupted_sweep_on_a_server_is_collected_later(cumulo):
    cumulo.serve()
    sweep = ["sweep", cumulo.write(channel()), "--vary", "time.end=1,1e5", "-o", "out"]
    first = cumulo.start(*sweep)
    wait_until((cumulo.folder / "out" / "sweep.csv").exists)

    first.process.send_signal(signal.SIGINT)

    assert first.wait() == -signal.SIGINT
    request = first.await_line("The jobs go on").split()[-1]
    endless_job, short_job = (job["id"] for job in cumulo.jobs("--label", f"sweep={request}"))
    cumulo("cancel", endless_job)
    cumulo(*sweep, "--request-id", request, status=1)
    assert [(r["id"], r["state"]) for r in Results(cumulo.folder / "out").rows("sweep.csv")] == [
        (short_job, "SUCCEEDED"),
        (endless_job, "CANCELLED"),
    ]
    assert len(cumulo.jobs()) == 2


def test_a_private_sweep_replaces_a_worker_and_ends_with_its_server(cumulo):
    sweep = cumulo.start("sweep", cumulo.write(endless()), "--vary", f"{RADIUS}=0.1,0.2")
    sweep.await_line("Submitted 2 jobs")

    os.kill(sweep.children()["cumulo-worker"], signal.SIGKILL)
    sweep.await_line("Replacing worker")
    os.kill(sweep.children()["cumulo-server"], signal.SIGKILL)

    assert sweep.wait() == 1
    assert sweep.await_line("error: ").startswith("cumulo-server ended by signal 9")
    assert not list(cumulo.temporary.iterdir())
