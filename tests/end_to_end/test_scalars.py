"""Scalars, as the files and the terminal show them."""

import re

import numpy as np
import pytest
import pyvista

from tests.support.programs import Results

# From 30 at x = 0, the temperature falls by 2 through the plate and by 8 through the fluid.
LAYERS = {
    "parameters": {"hot": 30},
    "domain": {"min": [0, 0], "max": [1, 0.25], "cell_size": 0.03125},
    "fluid": {"density": 2, "kinematic_viscosity": 0.1, "specific_heat": 5},
    "boundaries": dict.fromkeys(("x_min", "x_max", "y_min", "y_max"), "wall"),
    "bodies": [
        {"name": "plate", "box": {"min": [-1, -1], "max": [0.5, 1]}, "solid": {"conductivity": 4}}
    ],
    "scalars": [
        {
            "name": "temperature",
            "diffusivity": 0.1,
            "initial": 20,
            "boundaries": {"x_min": {"value": "hot"}, "x_max": {"value": 20}},
        },
        {"name": "PM2.5", "diffusivity": 0, "initial": 7},
    ],
    "probes": [{"name": "middle", "point": [0.75, 0.1]}],
    "sections": [{"name": "cut", "point": [0.8, 0], "normal": "x"}],
    "time": {"end": 12, "average_from": 10},
}


def exact(x):
    return np.where(x < 0.5, 30 - 4 * x, 36 - 16 * x)


def column(results, file, name):
    return np.array([float(row[name] or "nan") for row in results.rows(file)])


def test_every_result_holds_the_scalars(cumulo):
    output = {
        "slices": [{"name": "row", "y": 0.1, "quantities": "scalars"}],
        "means": {"uncertainty": True, "phases": {"period": 0.2, "count": 2}},
        "lines": [{"name": "line", "from": [0.5, 0.1], "to": [1, 0.1]}],
        "profiles": "x",
        "surfaces": ["plate", "x_max"],
    }
    done = cumulo("run", cumulo.write({**LAYERS, "output": output}), "-o", "out")
    results = Results(cumulo.folder / "out")

    summary = results.summary
    plate, faces = summary["bodies"]["plate"], summary["boundaries"]
    assert plate["heat_flow"]["mean"] == pytest.approx(-4, 1e-3)
    assert plate["surface_value"]["temperature"]["mean"] == pytest.approx(28, 1e-3)
    assert plate["solid"]["average"]["mean"] == pytest.approx(29, 1e-3)
    assert faces["cut"]["scalar_flux"]["temperature"]["mean"] == pytest.approx(0.4, 1e-3)
    assert summary["scalars"]["PM2.5"]["total"]["last"] == pytest.approx(7 / 8)
    assert re.search(r"out through x_max \(W/m\) +(4\.000|3\.999)", done.stdout)

    assert list(results.rows("probes.csv")[0])[-3:] == ["pressure", "temperature", "PM2.5"]
    assert column(results, "probes.csv", "temperature")[-1] == pytest.approx(24, 1e-3)
    assert column(results, "forces.csv", "scalar_flux.PM2.5")[-1] == 0
    for file in ("lines/line.csv", "profiles/x.csv"):
        x, found = (column(results, file, name) for name in ("x", "mean_temperature"))
        assert found[x >= 0.5] == pytest.approx(exact(x[x >= 0.5]), 1e-3)

    for file in ("fields/0000.vti", "slices/row/0000.vti", "mean.vti", "phases/0001.vti"):
        image = pyvista.read(results.folder / file)
        x = image.cell_centers().points[:, 0]
        known = (image["solid"] == 0) | ("temperature_variance" not in image.array_names)
        assert image["temperature"][known] == pytest.approx(exact(x)[known], 1e-3)
        assert set(image["PM2.5"][image["solid"] == 0]) == {7}
    assert pyvista.read(results.folder / "mean.vti")["temperature_variance"].max() < 1e-5

    wall = pyvista.read(results.folder / "surfaces/x_max.vtp")
    assert wall["mean_heat_flux"] == pytest.approx(16, 1e-3)
    assert wall["temperature_flux"] == pytest.approx(1.6, 1e-3)
    plate = pyvista.read(results.folder / "surfaces/plate.vtp")
    assert np.nanmax(np.abs(plate["temperature"] - 28)) < 0.01


def test_a_mean_field_has_the_variance_of_a_passing_wave(cumulo):
    wave = {
        "domain": {"min": [0, 0], "max": [1, 0.125], "cell_size": 1 / 64, "periodic": ["x", "y"]},
        "fluid": {"density": 1, "kinematic_viscosity": 0.01},
        "initial": {"velocity": [1, 0]},
        "scalars": [{"name": "dye", "diffusivity": 0, "initial": "300 + 2 * sin(2 * pi * x)"}],
        "time": {"end": 4},
        "output": {"means": {"every_steps": 3}},
    }
    mean = pyvista.read(cumulo.run(wave).folder / "mean.vti")
    assert mean["dye"] == pytest.approx(300, abs=0.02)
    assert mean["dye_variance"] == pytest.approx(2, 0.01)


def test_a_sweep_tabulates_them(cumulo):
    cumulo("sweep", cumulo.write(LAYERS), "--vary", "parameters.hot=30,40", "-o", "out")
    results = Results(cumulo.folder / "out")
    assert column(results, "sweep.csv", "x_max.heat_flow") == pytest.approx([4, 8], 1e-3)
    assert column(results, "sweep.csv", "plate.solid.average") == pytest.approx([29, 38], 1e-3)
    assert column(results, "sweep.csv", "middle.scalars.PM2.5") == pytest.approx([7, 7])
