"""`cumulo run` on its private server and worker."""

import json
import os
import re
import signal
import stat
from pathlib import Path

import numpy as np
import pytest

from tests.end_to_end.cases import channel, endless, tunnel, unstable, write_cube
from tests.support.programs import Results, is_alive, wait_until


def test_prints_the_numbers_and_saves_the_results(cumulo):
    done = cumulo("run", cumulo.write(channel()), "--device", "cpu", "--label", "a=b=c")

    results = Results(cumulo.folder / "results" / "case")
    summary = results.summary
    assert (summary["state"], summary["labels"]) == ("SUCCEEDED", {"a": "b=c"})
    drag = summary["bodies"]["rod"]["drag_coefficient"]
    assert 2 < drag["mean"] < 8
    assert re.search(rf"drag coefficient +{drag['mean']:.4f}", done.stdout)
    assert "wake" in done.stdout
    assert float(results.rows("forces.csv")[-1]["drag_coefficient"]) == pytest.approx(drag["last"])
    assert results.rows("probes.csv")[-1]["probe"] == "wake"
    assert (results.folder / "flow.png").read_bytes().startswith(b"\x89PNG")
    assert "Running on cpu" in done.stderr
    assert "results/case/flow.png" in done.stderr
    assert not re.search("[\r\x1b]", done.stderr)
    assert not list(cumulo.temporary.iterdir())


def test_json_is_the_summary_and_set_changes_the_case(cumulo):
    done = cumulo("run", "--set", "time.end=0.5", cumulo.write(channel()), "--json", "-o", "out")

    summary = json.loads(done.stdout)
    assert summary == Results(cumulo.folder / "out").summary
    assert summary["time"] == pytest.approx(0.5, abs=summary["time_step"])


def test_a_run_without_a_folder_keeps_the_one_before(cumulo):
    for _ in range(2):
        cumulo("run", cumulo.write(channel(time={"end": 0.1})))

    assert sorted(p.name for p in (cumulo.folder / "results").iterdir()) == ["case", "case-2"]


def test_a_second_run_leaves_no_stale_result_and_all_own_files(cumulo):
    case = cumulo.write(channel(output={"fields": {"every": 1}}))
    cumulo("run", case, "-o", ".")
    assert list(cumulo.folder.rglob("*.vti"))

    cumulo("run", case, "-o", ".", "--set", "output.fields=none")

    assert not list(cumulo.folder.glob("fields*"))
    assert (cumulo.folder / case).exists()


def test_pyvista_reads_the_fields(cumulo):
    grid = cumulo.run(channel(bodies=[], initial={"velocity": [1, 0]})).fields()

    assert grid.bounds[:4] == pytest.approx((0, 2.4, 0, 1.2))
    np.testing.assert_allclose(grid["velocity"], np.tile([1, 0, 0], (48 * 24, 1)), atol=1e-3)
    np.testing.assert_allclose(grid["pressure"], 0, atol=1e-2)


def test_a_mesh_beside_the_case_gives_the_drag_of_its_shape(cumulo):
    case = cumulo.write(tunnel(mesh={"file": "my cube.obj", "units": "mm"}), "study/case.yaml")
    write_cube(cumulo.folder / "study" / "my cube.obj", 550)

    mesh = cumulo.run(cumulo.folder / case)
    box = cumulo.run(tunnel(box={"min": [-0.55] * 3, "max": [0.55] * 3}))

    mesh_force, box_force = (r.summary["bodies"]["block"]["force_x"]["last"] for r in (mesh, box))
    assert box_force > 0
    assert mesh_force == pytest.approx(box_force, rel=1e-3)


def test_a_diverged_flow_fails_and_writes_no_nan(cumulo):
    done = cumulo("run", cumulo.write(unstable()), "-o", "out", status=1)

    results = Results(cumulo.folder / "out")
    assert (results.summary["state"], results.summary["error"]["code"]) == ("FAILED", "DIVERGED")
    assert done.stderr.count(results.summary["error"]["message"]) == 1
    assert done.stdout == ""
    for file in [*results.folder.glob("*.csv"), results.folder / "summary.json"]:
        assert not re.search(r"\b(nan|inf|infinity|null)\b", file.read_text(), re.I), file
    if (results.folder / "fields.pvd").exists():
        grid = results.fields()
        assert np.isfinite(grid["velocity"]).all()
        assert np.isfinite(grid["pressure"]).all()


def test_a_deep_temporary_folder_will_do(cumulo):
    deep = cumulo.temporary / ("deep" * 30)
    deep.mkdir()
    cumulo.environment["TMPDIR"] = str(deep)

    assert cumulo.run(channel(time={"end": 0.1})).summary["state"] == "SUCCEEDED"
    assert not list(deep.iterdir())


@pytest.fixture
def running(cumulo):
    run = cumulo.start("run", cumulo.write(endless()), "-o", "out", "--threads", 1)
    run.await_line("Running on ")
    assert set(run.children()) == {"cumulo-server", "cumulo-worker"}
    return run


def test_other_users_cannot_reach_the_private_server(cumulo, running):
    folders = [*cumulo.temporary.iterdir(), *(cumulo.folder / "out").iterdir()]
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700, 0o700]
    for pid in running.children().values():
        own = {str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()}
        for table in Path(f"/proc/{pid}/net").glob("tcp*"):
            sockets = {f"socket:[{row.split()[9]}]" for row in table.read_text().splitlines()[1:]}
            assert not own & sockets


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_only_a_checkpoint_behind(cumulo, running, number):
    children = running.children().values()

    running.process.send_signal(number)

    assert running.wait() == -number
    assert not any(map(is_alive, children))
    assert not list(cumulo.temporary.iterdir())
    assert [path.name for path in (cumulo.folder / "out").iterdir()] == ["cumulo-checkpoint"]
    assert running.await_line("To continue").endswith("-o out --resume")


def test_a_wall_time_limit_ends_a_run_with_its_results_so_far_and_a_checkpoint(cumulo):
    done = cumulo("run", cumulo.write(endless()), "-o", "my out", "--wall-time", "2s", status=1)

    results = Results(cumulo.folder / "my out")
    assert results.summary["error"]["code"] == "WALL_TIME_LIMIT"
    assert results.rows("forces.csv")
    assert (results.folder / "cumulo-checkpoint").exists()
    assert "-o 'my out' --resume" in done.stderr


def test_killing_the_cli_ends_its_children(running):
    children = running.children().values()

    running.process.kill()

    wait_until(lambda: not any(map(is_alive, children)))


def test_a_lost_worker_fails_the_job(cumulo, running):
    os.kill(running.children()["cumulo-worker"], signal.SIGKILL)

    assert running.wait() == 1
    assert running.await_line("error: ").startswith("cumulo-worker ended by signal 9")
    assert Results(cumulo.folder / "out").summary["error"]["code"] == "WORKER_LOST"
    assert not list(cumulo.temporary.iterdir())


def test_a_lost_server_fails_the_run(cumulo, running):
    children = running.children()

    os.kill(children["cumulo-server"], signal.SIGKILL)

    assert running.wait() == 1
    assert running.await_line("error: ").startswith("cumulo-server ended by signal 9")
    assert not is_alive(children["cumulo-worker"])
    assert not list(cumulo.temporary.iterdir())
