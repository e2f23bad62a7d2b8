"""What a new user tries first."""

import re
import shlex

from tests.support.programs import REPOSITORY, Results


def test_version(cumulo):
    assert re.fullmatch(r"cumulo \d+\.\d+\.\d+\n", cumulo("--version").stdout)


def test_the_manual_has_every_command_and_flag(cumulo):
    manual = (REPOSITORY / "docs" / "cli.md").read_text()
    commands = re.findall(r"^  (\w+) ", cumulo("--help").stdout, re.M)

    assert "run" in commands
    for command in commands:
        assert f"`{command}" in manual
        for flag in re.findall(r"--[a-z-]+", cumulo(command, "--help").stdout):
            assert flag in manual


def test_every_example_is_listed_and_copied_whole(cumulo):
    folders = sorted(case.parent for case in REPOSITORY.glob("examples/*/*.yaml"))

    listed = [line.split()[0] for line in cumulo("example").stdout.splitlines()]

    assert listed == [folder.name for folder in folders]
    for folder in folders:
        cumulo("example", folder.name, "-o", folder.name)
        for file in folder.iterdir():
            assert (cumulo.folder / folder.name / file.name).read_bytes() == file.read_bytes()


def test_a_copied_example_runs_as_it_says(cumulo):
    advice = cumulo("example", "ahmed").stderr.partition("To run it: cumulo ")[2]

    cumulo(*shlex.split(advice), "--set", "time.end=0.002")

    assert Results(cumulo.folder / "results" / "ahmed").summary["bodies"]["car"]["volume"] > 0
