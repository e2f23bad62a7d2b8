"""Under random kills, every acknowledged job ends exactly once, with the right result."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from tests.end_to_end.cases import shedding
from tests.support.cluster import HARDWARE, Cluster, findings
from tests.support.programs import LONG_TESTS, PATIENCE

JOBS = 200 if LONG_TESTS else 20
SEED = 3
NO_SERVER = 3
SUCCEEDED, FAILED, CANCELLED = 4, 5, 6


def submit_all(cumulo, files):
    """Submits as a careful script would: again, with the same request id, if no server answers."""
    jobs = []
    for index, file in enumerate(files):
        while (submit := cumulo.start("submit", file, "--request-id", index)).wait() == NO_SERVER:
            pass
        (job,) = submit.stdout.read_text().splitlines()
        jobs.append(job)
    return jobs


def strike(cluster, workers, chance):
    """Kills the server or a worker, or stops a worker, and starts another in its place."""
    if chance.random() < 0.3:
        cluster.server.kill()
        time.sleep(chance.uniform(0, 0.2))
        cluster.start_server()
        return
    victim = workers.pop(chance.randrange(len(workers)))
    victim.process.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
    workers.append(cluster.add_worker())


def test_every_job_ends_once_with_the_right_result(cumulo):
    chance = random.Random(SEED)
    files = [cumulo.write(shedding(end), f"{end}.yaml") for end in (2, 5, 10, 20, 40)]
    right = {file: findings(cumulo.run(cumulo.folder / file, *HARDWARE)) for file in files}
    chosen = chance.choices(files, k=JOBS)
    cluster = Cluster(cumulo, "--max-lost-workers", 1000)
    workers = [cluster.add_worker() for _ in range(2)]

    deadline = time.monotonic() + PATIENCE + 5 * JOBS
    with ThreadPoolExecutor() as pool:
        submitted = pool.submit(submit_all, cumulo, chosen)
        while not submitted.done() or cumulo.jobs("--state", "queued"):
            assert time.monotonic() < deadline
            time.sleep(chance.uniform(0, 0.6))
            strike(cluster, workers, chance)
    jobs = submitted.result()

    for job, file in zip(jobs, chosen, strict=True):
        assert findings(cluster.finish(job)) == right[file], job
    listed = cumulo.jobs("--limit", 2 * JOBS)
    assert [job["id"] for job in reversed(listed)] == jobs
    for log in cluster.logs(jobs):
        ends = [event for event in log if event.state in (SUCCEEDED, FAILED, CANCELLED)]
        assert ends == log[-1:]
        steps = [event.sample.step for event in log if event.HasField("sample")]
        assert steps == sorted(set(steps))
    print(f"{JOBS} jobs took {sum(job['attempts'] for job in listed)} attempts")
