"""Particles, as ParaView and the terminal show them."""

import re

import numpy as np
import pytest
import pyvista

from tests.support.programs import Results

# Grit falls at 0.1 m/s through a stream of 1 m/s, so what enters below 0.2 m lands on the floor.
SETTLER = {
    "domain": {"min": [0, 0], "max": [2, 0.5], "cell_size": 0.025},
    "fluid": {"density": 1, "kinematic_viscosity": 0.01},
    "boundaries": {
        "x_min": {"inlet": {"velocity": [1, 0]}},
        "x_max": "outlet",
        "y_max": "slip",
    },
    "bodies": [{"name": "=floor, wet", "box": {"min": [-1, -1], "max": [3, 0]}, "surface": "slip"}],
    "initial": {"velocity": [1, 0]},
    "particles": [
        {
            "name": "grit",
            "inlet": "x_min",
            "count": 4000,
            "diameter": 1e-3,
            "density": 1001,
            "gravity": [0, -18],
            "drag": "stokes",
        },
        {"name": "late", "points": [[1, 0.25]], "start": 2.2},
    ],
    "time": {"end": 2.5},
}


@pytest.mark.parametrize("compression", ["none", "zlib"])
def test_a_run_writes_a_series_a_table_and_counts(cumulo, compression):
    output = {"particles": {"every": 0.5}, "compression": compression}
    done = cumulo("run", cumulo.write({**SETTLER, "output": output}), "-o", "out")

    results = Results(cumulo.folder / "out")
    grit = results.summary["particles"]["grit"]
    landed = grit["deposited_on"]["=floor, wet"]["count"]
    assert landed == pytest.approx(1600, abs=100)
    assert (grit["released"], grit["inside"], grit["gone"]) == (4000, 0, 4000 - landed)
    assert grit["gone_through"]["x_max"]["residence_time"]["mean"] == pytest.approx(2, 0.01)
    assert re.search(r"gone through x_max +2,\d{3} +(1\.99|2\.00)", done.stdout)
    assert "particles/grit.pvd" in done.stderr

    rows = results.rows("particles/grit.csv")
    assert {(row["fate"], row["surface"]) for row in rows} == {
        ("deposited", "'=floor, wet"),
        ("gone", "x_max"),
    }
    series = pyvista.PVDReader(results.folder / "particles/grit.pvd")
    assert series.time_values == [0.5, 1, 1.5, 2, 2.5]
    first = series.read()[0]
    flying = first["deposited"] == 0
    assert first.n_verts == 4000
    assert np.allclose(first.points[flying, 0], 0.5, atol=0.01)
    assert np.allclose(first["velocity"][flying], [1, -0.1, 0], atol=0.01)
    assert np.allclose(first["age"][flying], 0.5)
    series.set_active_time_value(2.5)
    assert list(series.read()[0]["id"]) == [int(r["id"]) for r in rows if r["fate"] == "deposited"]

    late = [pyvista.read(results.folder / f"particles/late/000{i}.vtp") for i in (0, 4)]
    assert [cloud.n_points for cloud in late] == [0, 1]
