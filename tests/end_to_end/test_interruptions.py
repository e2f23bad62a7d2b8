"""However a job is interrupted, its results are those of an unbroken run, bit for bit."""

import json
import os
import re
import signal

import pytest

from tests.end_to_end.cases import channel, shedding
from tests.support.cluster import DEVICE, HARDWARE, Cluster, damage, findings
from tests.support.programs import Cumulo, Results, is_alive, wait_until

# About two seconds of work.
END = 300 if DEVICE == "cpu" else 1200
# The time step divides time.end. With this cap it is the same for END and for half of it, and both
# are times of samples, so a run that ends half way measures nothing that the whole run does not.
CASE = shedding(END) | {"solver": {"mach": 0.0963}}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    results = Cumulo(tmp_path_factory.mktemp("unbroken")).run(CASE, *HARDWARE)
    assert results.summary["bodies"]["rod"]["lift_coefficient"]["rms"] > 0.01
    assert len(list(results.folder.rglob("*.vti"))) > 10
    return results


@pytest.fixture
def cluster(cumulo):
    return Cluster(cumulo)


@pytest.fixture
def finish(cluster, unbroken):
    """Waits for a job, and compares its results and its stream of samples with the unbroken run."""

    def compare(job):
        results = cluster.finish(job)
        assert findings(results) == findings(unbroken)
        rows = [row for row in unbroken.rows("forces.csv") if row["body"] == "rod"]
        for log in cluster.logs([job]):
            assert [event.sequence for event in log] == list(range(1, len(log) + 1))
            samples = [event.sample for event in log if event.HasField("sample")]
            assert len(samples) == len(unbroken.rows("monitors.csv"))
            streamed = [sample.bodies[0].force_y for sample in samples if sample.bodies]
            assert streamed == [float(row["force_y"]) for row in rows]
        return results.summary

    return compare


def steps_done(summary):
    """The steps of a job's last attempt."""
    return summary["kernels"]["sweep"]["launches"]


def warning_codes(summary):
    return [warning["code"] for warning in summary["warnings"]]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_another_worker_finishes_the_job_of_one_that_ends(cumulo, cluster, finish, number):
    # After SIGTERM, only the checkpoint that it prompts can be there.
    first = cluster.add_worker(0.05 if number == signal.SIGKILL else 1000)
    job = cumulo.submit(CASE)
    cluster.await_progress(job)
    if number == signal.SIGKILL:
        cluster.await_checkpoint(job)

    first.process.send_signal(number)
    first.wait()
    assert cluster.checkpoint_step(job) > 0
    cluster.add_worker()

    summary = finish(job)
    assert summary["attempts"] == 2
    assert steps_done(summary) < summary["steps"]


def test_a_worker_is_killed_with_its_last_checkpoint_on_an_odd_step(cumulo, cluster):
    worker = cluster.add_worker(1000)
    plan = json.loads(cumulo("check", cumulo.write(CASE), "--json").stdout)
    # A run stops for each file, and these are on odd steps from a fifth to three fifths of it.
    steps_apart = 500 + 500 / (0.4 * plan["steps"])
    output = {
        "fields": {"every": steps_apart * plan["time_step"], "stride": 4},
        "means": {"quantities": ["velocity", "pressure", "reynolds_stress"], "uncertainty": True},
        "lines": [{"name": "wake", "from": [1, 0.6], "to": [2, 0.6]}],
        "profiles": ["y"],
        "surfaces": ["rod"],
    }
    case = CASE | {"output": output}
    job = cumulo.submit(case)
    step = 0
    while step % 2 == 0:
        cumulo("resume", job)
        cluster.await_progress(job, after=max(step, plan["steps"] // 5))
        cumulo("pause", job)
        step = cluster.checkpoint_step(job)
    cumulo("resume", job)
    cluster.await_progress(job, after=step)

    worker.kill()
    assert cluster.checkpoint_step(job) == step
    cluster.add_worker(1000)

    results = cluster.finish(job)
    assert steps_done(results.summary) == plan["steps"] - step
    expected = findings(cluster.finish(cumulo.submit(case)))
    assert {"forces.csv", "mean.vti", "fields.pvd", "surfaces/rod.vtp"} <= expected.keys()
    assert findings(results) == expected


def test_pause_and_resume(cumulo, cluster, finish):
    cluster.add_worker(1000)
    job = cumulo.submit(CASE)
    watch = cumulo.start("watch", job)
    cluster.await_progress(job)

    assert "PAUSED" in cumulo("pause", job).stderr
    watch.await_line("The job is paused")
    partial = cumulo.fetch(job).summary
    assert (partial["state"], partial["steps"]) == ("PAUSED", cluster.checkpoint_step(job))
    assert [worker["job_id"] for worker in cluster.workers()] == [""]
    cumulo("resume", job)

    summary = finish(job)
    assert steps_done(summary) == summary["steps"] - partial["steps"]
    assert watch.wait() == 0


def test_a_cancelled_job_and_one_out_of_time_can_go_on(cumulo, cluster, finish):
    cluster.add_worker()
    job = cumulo.submit(CASE, "--wall-time", "0.2s")
    assert "wall-time limit" in cumulo("watch", job, status=1).stderr
    step = cluster.checkpoint_step(job)

    cumulo("resume", job, "--wall-time", "1h")
    cluster.await_checkpoint(job, after=step)
    cumulo("cancel", job)
    assert "cancelled" in cumulo("watch", job, status=1).stderr
    cumulo("resume", job)

    assert finish(job)["attempts"] == 3


@pytest.mark.parametrize("with_its_worker", [False, True])
def test_the_server_is_killed(cumulo, cluster, finish, with_its_worker):
    worker = cluster.add_worker()
    job = cumulo.submit(CASE)
    watch = cumulo.start("watch", job)
    cluster.await_checkpoint(job)
    watch.await_line("Running on")

    cluster.server.kill()
    if with_its_worker:
        worker.kill()
        cluster.add_worker()
    watch.await_line("Lost the server")
    cluster.start_server()

    finish(job)
    assert watch.wait() == 0


@pytest.mark.parametrize("wakes", ["while another runs the job", "after the job's end"])
def test_a_frozen_worker_that_wakes_changes_nothing(cumulo, cluster, finish, wakes):
    frozen = cluster.add_worker()
    job = cumulo.submit(CASE)
    cluster.await_checkpoint(job)

    frozen.process.send_signal(signal.SIGSTOP)
    other = cluster.add_worker()
    wait_until(lambda: cumulo.show(job)["attempts"] == 2)
    ended = finish(job) if wakes == "after the job's end" else None
    frozen.process.send_signal(signal.SIGCONT)

    summary = finish(job)
    other.stop()
    cumulo("watch", cumulo.submit(channel()))
    assert cumulo.show(job) == summary == (ended or summary)
    assert summary["attempts"] == 2


@pytest.mark.parametrize("damaged", [1, 2])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(cumulo, cluster, finish, damaged):
    cluster.add_worker(1000)
    job = cumulo.submit(CASE)
    cluster.await_progress(job)
    cumulo("pause", job)
    earlier_step, (earlier,) = cluster.checkpoint_step(job), cluster.checkpoint_files()
    cumulo("resume", job)
    cluster.await_progress(job, after=earlier_step)
    cumulo("pause", job)
    (newer,) = cluster.checkpoint_files() - {earlier}

    for file in [newer, earlier][:damaged]:
        damage(file)
    cumulo("resume", job)

    summary = finish(job)
    assert steps_done(summary) == summary["steps"] - (earlier_step if damaged == 1 else 0)
    assert "bad_checkpoint" in warning_codes(summary)


@pytest.mark.parametrize("flags", [["--end", END], ["--set", f"time.end={END}"]])
def test_a_finished_job_is_extended(cumulo, cluster, unbroken, finish, flags):
    cluster.add_worker(1000)
    job = cumulo.submit(CASE, "--set", f"time.end={END / 2}")
    first = cluster.finish(job).summary
    assert str(END // 2) in [row["time"] for row in unbroken.rows("monitors.csv")]
    assert "later end" in cumulo("resume", job, status=2).stderr

    cumulo("resume", job, *flags)

    summary = finish(job)
    assert steps_done(summary) == summary["steps"] - first["steps"]


def test_watch_forgets_a_drift_that_more_steps_have_ended(cumulo, cluster):
    cluster.add_worker()
    job = cumulo.submit(channel(time={"end": 2}))
    before = cumulo("watch", job).stderr

    cumulo("resume", job, "--end", 60)

    after = cumulo("watch", job).stderr
    assert "still drifts" in before
    assert "still drifts" not in after
    assert after.count("cells across") == 1


def start_privately(cumulo, *arguments):
    """Returns once the run has taken some steps."""
    run = cumulo.start("run", cumulo.write(CASE), "-o", "out", *HARDWARE, *arguments)
    blobs = cumulo.folder / "out" / "cumulo-checkpoint" / "blobs"
    wait_until(lambda: len(list(blobs.glob("*"))) > 5)
    return run


def resume_privately(cumulo, unbroken, folder="out"):
    done = cumulo("run", cumulo.write(CASE), "-o", folder, "--resume", *HARDWARE)

    results = Results(cumulo.folder / folder)
    assert findings(results) == findings(unbroken)
    assert re.search("Resuming from step [1-9]", done.stderr)
    assert steps_done(results.summary) < results.summary["steps"]
    assert not (results.folder / "cumulo-checkpoint").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_private_run_is_resumed(cumulo, unbroken, number):
    periodic = ["--checkpoint-every", "10ms"] if number == signal.SIGKILL else []
    run = start_privately(cumulo, *periodic)
    children = run.children().values()

    run.process.send_signal(number)

    assert run.wait() == -number
    wait_until(lambda: not any(map(is_alive, children)))
    resume_privately(cumulo, unbroken)
    assert "has ended" in cumulo("run", "case.yaml", "-o", "out", "--resume", status=2).stderr


def test_a_private_run_that_lost_its_worker_is_resumed(cumulo, unbroken):
    run = start_privately(cumulo, "--checkpoint-every", "10ms")

    os.kill(run.children()["cumulo-worker"], signal.SIGKILL)

    assert run.wait() == 1
    run.await_line("To continue")
    resume_privately(cumulo, unbroken)


def test_a_private_run_resumes_only_its_own_case_but_to_a_later_end(cumulo, unbroken):
    run = ["run", cumulo.write(CASE), "-o", "out", *HARDWARE]
    assert start_privately(cumulo, "--set", f"time.end={END / 2}").stop() == -signal.SIGTERM

    changed = cumulo(*run, "--resume", "--set", "bodies[0].cylinder.radius=0.1", status=2)
    earlier = cumulo(*run, "--resume", "--set", f"time.end={END / 3}", status=2)

    assert re.search(r"bodies\[0\].cylinder.radius: this has changed", changed.stderr)
    assert "a later end" in earlier.stderr
    resume_privately(cumulo, unbroken)


def test_a_new_run_keeps_an_interrupted_one_and_leaves_a_running_one_alone(cumulo, unbroken):
    run = start_privately(cumulo)
    other = ["run", cumulo.write(channel(), "other.yaml"), "-o", "out"]
    assert "under way" in cumulo(*other, status=2).stderr
    assert run.stop() == -signal.SIGTERM

    assert "moved to out/interrupted" in cumulo(*other).stderr

    resume_privately(cumulo, unbroken, "out/interrupted")
