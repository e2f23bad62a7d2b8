"""`cumulo check`."""

import json
import re

import pytest

from tests.end_to_end.cases import channel, endless, tunnel, write_cube


def test_it_tells_what_a_run_takes(cumulo):
    ran = cumulo.run(channel()).summary

    checked = json.loads(cumulo("check", "case.yaml", "--json").stdout)

    for key in ["cells", "steps", "time_step", "reference", "reynolds_number"]:
        assert checked[key] == ran[key]
    folder = cumulo.folder / "results" / "case-check"
    assert (folder / "grid.png").read_bytes().startswith(b"\x89PNG")
    assert not (folder / "forces.csv").exists()


def test_it_prints_a_meshs_size_and_leaves_no_job_on_a_server(cumulo):
    cumulo.serve()
    write_cube(cumulo.folder / "cube.obj", 500)
    case = cumulo.write(tunnel(mesh={"file": "cube.obj", "units": "mm"}))

    done = cumulo("check", case, "--set", "time.end=1e6", "-o", "out")

    for row in ["Cells +6,080 ", "Memory +[0-9.]+ .B", "Reynolds number +20", "size +1 x 1 x 1 m"]:
        assert re.search(row, done.stdout)
    assert re.search("triangles +12\n", done.stdout)
    assert "out/grid.png" in done.stderr
    assert cumulo.jobs() == []


def test_a_grid_that_is_too_large_is_a_warning(cumulo):
    case = cumulo.write(tunnel(sphere={"center": [0, 0, 0], "radius": 0.5}))

    done = cumulo("check", case, "--set", "domain.cell_size=0.002")

    assert re.search("warning: .*cell_size", done.stderr)
    assert re.search("Memory +[0-9.]+ [GT]B", done.stdout)


def test_a_bad_mesh_is_bad_input(cumulo):
    (cumulo.folder / "empty.stl").write_text("")

    done = cumulo("check", cumulo.write(tunnel(mesh={"file": "empty.stl"})), status=2)

    assert re.search(r"error: case.yaml:\d+: .*empty.stl", done.stderr)


def test_it_never_replaces_a_runs_results(cumulo):
    results = cumulo.run(channel())

    cumulo("check", cumulo.write(endless()), "-o", results.folder, status=2)

    assert results.summary["time"] == pytest.approx(4)
