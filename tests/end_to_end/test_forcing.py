"""Zones, rotors and held flow rates, as the CLI shows them."""

import re

import pytest

from tests.support.programs import Results

FILTER = {
    "domain": {"min": [0, 0], "max": [1, 0.25], "cell_size": 0.03125, "periodic": ["x", "y"]},
    "fluid": {"density": 2, "kinematic_viscosity": 0.01},
    "flow_control": {"bulk_velocity": 1},
    "zones": [
        {"name": "foam", "box": {"min": [0.25, 0], "max": [0.75, 1]}, "porous": {"darcy": 100}}
    ],
    "time": {"end": 2, "average_from": 1.5},
}


def test_a_run_prints_its_zones_and_its_flow_control(cumulo):
    done = cumulo("run", cumulo.write(FILTER), "-o", "out")

    results = Results(cumulo.folder / "out")
    assert results.summary["flow_control"]["acceleration"]["mean"] == pytest.approx(0.5, 0.01)
    assert float(results.rows("zones.csv")[-1]["force_x"]) == pytest.approx(0.25, 0.01)
    assert re.search(r"foam .*\n +force x \(N/m\) +0\.2[45]", done.stdout)
    assert re.search(r"acceleration \(m/s\^2\) +0\.(49|50)", done.stdout)


def test_a_check_prints_a_zones_volume(cumulo):
    assert re.search(r"foam +a zone of 0\.125 m\^3", cumulo("check", cumulo.write(FILTER)).stdout)


def test_a_sweep_lists_a_rotors_power(cumulo):
    mixer = {
        "domain": {"min": [-1, -1], "max": [1, 1], "cell_size": 0.1},
        "fluid": {"density": 1, "kinematic_viscosity": 0.5},
        "rotating_frame": {"rpm": 1},
        "bodies": [
            {"name": "paddle", "box": {"min": [-0.5, -0.1], "max": [0.5, 0.1]}},
            {
                "name": "tank",
                "cylinder": {"center": [0, 0], "radius": 0.95},
                "fluid": "inside",
                "surface": {"wall": {"velocity": [0, 0]}},
            },
        ],
        "time": {"end": 2},
    }
    cumulo("sweep", cumulo.write(mixer), "--vary", "rotating_frame.rpm=1,2", "-o", "out")

    rows = Results(cumulo.folder / "out").rows("sweep.csv")
    slow, fast = (float(row["paddle.power"]) for row in rows)
    assert slow < 0
    # In creeping flow it goes as the square of the speed.
    assert fast / slow == pytest.approx(4, 0.02)
