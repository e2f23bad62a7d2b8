"""Bad input gives one message that names the place, and exit status 2."""

import re
import socket

import pytest

from tests.end_to_end.cases import channel, endless, tunnel
from tests.support.programs import Results


def refusal(cumulo, *arguments, status=2):
    """The one line that a command prints."""
    done = cumulo(*arguments, status=status)
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: ")
    return line


def place_of(cumulo, text):
    lines = (cumulo.folder / "case.yaml").read_text().splitlines()
    return f"case.yaml:{next(n for n, line in enumerate(lines, 1) if text in line)}: "


@pytest.fixture
def nobody():
    """An address that is ours, and at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize(
    ("case", "line", "advice"),
    [
        (channel(fluid={"densty": 1, "kinematic_viscosity": 1}), "densty", "density"),
        (channel(time={"end": [1]}), "end:", "number"),
        (channel(time={"end": -1}), "end:", "time.end"),
        (channel(boundaries={"x_min": "wall"}), "boundaries:", "y_max"),
        (tunnel(mesh={"file": "absent.stl"}), "absent.stl", "No such file"),
        (tunnel(mesh={"file": "folder.stl"}), "folder.stl", "not a file"),
    ],
)
def test_a_wrong_case(cumulo, case, line, advice):
    (cumulo.folder / "folder.stl").mkdir()

    message = refusal(cumulo, "run", cumulo.write(case))

    assert place_of(cumulo, line) in message
    assert advice in message
    assert not (cumulo.folder / "results").exists()


def test_a_mesh_that_only_the_worker_can_judge(cumulo):
    (cumulo.folder / "page.stl").write_text("<!DOCTYPE html><html>Sign in</html>")

    done = cumulo("run", cumulo.write(tunnel(mesh={"file": "page.stl"})), "-o", "out", status=2)

    (message,) = (line for line in done.stderr.splitlines() if "page.stl" in line)
    assert message.startswith("error: " + place_of(cumulo, "page.stl"))
    assert "HTML" in message
    assert Results(cumulo.folder / "out").summary["error"]["code"] == "INVALID_CASE"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--set", "domain.cel_size=1"], "--set domain.cel_size.*cell_size"),
        (["--set", "time.end"], "PATH=VALUE"),
        (["--label", "alone"], "KEY=VALUE"),
        (["--label", "a=1", "--label", "a=2"], "twice"),
        (["--device", "gpu"], "cuda"),
        (["--threads", "0"], "--threads"),
        (["--priority", "1"], "--priority cannot apply"),
        (["--server", "http://nowhere"], "HOST:PORT"),
        (["-o", "case.yaml/out"], "another folder"),
        (["-o", ""], "empty"),
        (["--token-file", "token"], "--token-file cannot apply"),
        (["--wall-time", "1:30"], "1h30m"),
        (["--wall-time", "0"], "1h30m"),
        (["--resume"], "add -o DIR"),
        (["--resume", "-o", "out"], "nothing to resume in out"),
        (["--set", "initial.from=j0123"], "no folder j0123.*--server"),
        (["--set", "initial.from=old/run"], "old/run.*No such file"),
        (["--set", "initial.from=."], "holds no fields"),
        (["--fast"], "'--fast'.*cumulo run --help"),
    ],
)
def test_a_wrong_flag(cumulo, arguments, advice):
    assert re.search(advice, refusal(cumulo, "run", cumulo.write(endless()), *arguments))


def test_a_wrong_command_or_file(cumulo):
    assert "'rnu' is no command" in refusal(cumulo, "rnu", "case.yaml")
    assert "CASE" in refusal(cumulo, "run")
    assert "absent.yaml" in refusal(cumulo, "run", "absent.yaml")
    assert "ahmed" in refusal(cumulo, "example", "absent")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--threads", "2"], "--threads cannot apply.*CUMULO_SERVER"),
        (["--device", "cuda:1"], "the server picks the worker"),
        (["--resume", "-o", "out"], "cumulo resume ID"),
    ],
)
def test_a_private_flag_for_a_named_server(cumulo, nobody, arguments, advice):
    cumulo.environment["CUMULO_SERVER"] = nobody

    assert re.search(advice, refusal(cumulo, "run", cumulo.write(channel()), *arguments))


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("list --state done", "succeeded"),
        ("resume j1 --end 2,5", "such as 2.5"),
        ("resume j1 --set fluid.density=2", "only time.end"),
        ("resume j1 --end 2 --set time.end=3", "leave one out"),
    ],
)
def test_a_wrong_flag_for_a_job(cumulo, nobody, command, advice):
    assert advice in refusal(cumulo, *command.split(), "--server", nobody)


@pytest.mark.parametrize("command", [["run", "case.yaml"], ["serve", "--listen", "127.0.0.1:0"]])
def test_cuda_without_a_gpu(cumulo, command):
    cumulo.environment["CUDA_VISIBLE_DEVICES"] = ""
    cumulo.write(channel())

    done = cumulo(*command, "--device", "cuda", status=2)

    assert done.stdout == ""
    assert re.search("GPU|CUDA", done.stderr.splitlines()[-1])
    assert not list(cumulo.temporary.iterdir())


@pytest.mark.parametrize(
    "command", ["run case.yaml", "submit case.yaml", "watch 1", "show 1", "fetch 1", "list"]
)
def test_no_server(cumulo, nobody, command):
    cumulo.write(channel())

    message = refusal(cumulo, *command.split(), "--server", nobody, status=3)

    assert nobody in message
    assert "cumulo serve" in message
