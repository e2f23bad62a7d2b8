"""Grids with several levels, as a user meets them."""

import numpy as np
import pytest
import pyvista

from tests.support.programs import Results

STREAM = {
    "domain": {"min": [0, 0, 0], "max": [2, 1, 0.75], "cell_size": 0.0625, "periodic": ["x"]},
    "fluid": {"density": 1, "kinematic_viscosity": 0.01},
    "boundaries": dict.fromkeys(["y_min", "y_max", "z_min", "z_max"], "slip"),
    "refinement": [{"level": 2, "box": {"min": [0.8, 0.4, 0], "max": [1.1, 0.6, 0.2]}}],
    "initial": {"velocity": ["1 + 0.3 * cos(pi * y)", 0, 0]},
    "time": {"end": 0.1},
    "output": {"means": {}, "slices": [{"name": "low", "z": 0.1}]},
}

BALL = {
    "wind_tunnel": "draft",
    "fluid": {"density": 1.2, "kinematic_viscosity": 0.01},
    "wind": {"speed": 1},
    "bodies": [{"name": "ball", "sphere": {"center": [0, 0, 0], "radius": 0.5}}],
    "time": {"end": 0.5},
}


def integrals(blocks):
    """By VTK's own filter, which ParaView's Integrate Variables is."""
    return blocks.combine().integrate_data().cell_data


def test_each_point_counts_once_in_fields_means_and_slices(cumulo):
    results = cumulo.run(STREAM)
    (fields,) = pyvista.read(results.folder / "fields.pvd")
    for blocks in (fields, pyvista.read(results.folder / "mean.vtm")):
        assert {round(0.0625 / block.spacing[0]) for block in blocks} == {1, 2, 4}
        total = integrals(blocks)
        assert total["Volume"][0] == pytest.approx(1.5)
        assert total["velocity"][0, 0] == pytest.approx(1.5, rel=1e-3)
    (plane,) = pyvista.read(results.folder / "slices/low.pvd")
    assert integrals(plane)["Area"][0] == pytest.approx(2)
    levels = results.summary["levels"]
    assert sum(level["cells"] for level in levels) == results.summary["cells"]


def test_a_surface_across_levels_keeps_its_area(cumulo):
    ball = {"name": "ball", "sphere": {"center": [0.8, 0.5, 0.3], "radius": 0.2}}
    results = cumulo.run({**STREAM, "bodies": [ball], "output": {"surfaces": ["ball", "z_min"]}})
    for name, area in [("ball", 0.16 * np.pi), ("z_min", 2)]:
        surface = pyvista.read(results.folder / f"surfaces/{name}.vtp")
        assert surface.area == pytest.approx(area, rel=5e-3)
        assert np.isfinite(surface["pressure"]).all()


def test_a_sheet_that_grazes_a_seam_has_the_lift_of_one_grid(cumulo):
    corners = [(0.5, 0.1, -1), (1.5, 0.24, -1), (1.5, 0.24, 1), (0.5, 0.1, 1)]
    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
    (cumulo.folder / "sheet.obj").write_text(vertices + "f 1 2 3 4\n")
    case = {
        "domain": {"min": [0, 0], "max": [2, 0.4], "cell_size": 0.025},
        "fluid": {"density": 1, "kinematic_viscosity": 0.01},
        "boundaries": {
            "x_min": {"inlet": {"flow_rate": 0.1}},
            "x_max": "outlet",
            **dict.fromkeys(["y_min", "y_max"], "wall"),
        },
        "bodies": [{"name": "sheet", "mesh": {"file": "sheet.obj"}}],
        "time": {"end": 10},
    }
    below = [{"level": 1, "box": {"min": [0, 0], "max": [2, 0.175]}}]
    plain, refined = (
        cumulo.run(grid).summary["bodies"]["sheet"]["force_y"]["last"]
        for grid in (case, {**case, "refinement": below})
    )
    assert refined == pytest.approx(plain, rel=0.06)


def test_a_tunnel_takes_a_disc_and_an_absorbing_layer(cumulo):
    disc = {"center": [1.2, 0, 0], "axis": "x", "radius": 0.4, "thrust": 0.1}
    case = {**BALL, "zones": [{"name": "rotor", "actuator_disc": disc}]}
    case["absorbing_layers"] = [{"faces": ["x_max"], "thickness": 2}]
    assert "rotor" in cumulo("check", cumulo.write(case)).stdout
    thin = "zones[0].actuator_disc.thickness=0.1"
    assert "two cells, 0.166667 m" in cumulo("check", "case.yaml", "--set", thin, status=2).stderr


def test_a_run_starts_from_a_refined_one(cumulo):
    first = cumulo.run(STREAM)
    second = cumulo.run({**STREAM, "initial": {"from": str(first.folder)}})
    energies = [
        float(rows["kinetic_energy"])
        for rows in (first.rows("monitors.csv")[-1], second.rows("monitors.csv")[0])
    ]
    np.testing.assert_allclose(*energies, rtol=3e-3)


def test_a_wind_tunnel_resolves_to_a_case_that_gives_the_same_run(cumulo):
    report = cumulo("check", cumulo.write(BALL), "-o", "checked").stdout
    assert "level 3" in report.lower()
    short = cumulo.run(BALL)
    spelt_out = cumulo.run(Results(cumulo.folder / "checked").folder / "case.resolved.yaml")
    assert short.summary["levels"][-1]["cell_size"] == pytest.approx(1 / 24)
    assert short.summary["bodies"]["ball"]["drag_coefficient"]["mean"] > 1
    assert spelt_out.rows("forces.csv") == short.rows("forces.csv")


def test_no_cell_runs_away_at_a_wings_tip(cumulo, outside_data):
    case = {
        **BALL,
        "fluid": {"density": 1.2, "kinematic_viscosity": 1.5e-5},
        "wind": {"speed": 50, "angle_of_attack": 5},
        "bodies": [
            {"name": "wing", "mesh": {"file": str(outside_data / "meshes/wing_c172_ascii.stl")}}
        ],
        "time": {"end": 0.04},
    }
    assert float(cumulo.run(case).rows("monitors.csv")[-1]["max_speed"]) < 100
