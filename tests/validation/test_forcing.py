"""An actuator disc against momentum theory."""

import math

import pytest

from tests.support.programs import Case
from tests.validation.cases import report

WIND = 8
DENSITY = 1.2
RADIUS = 40
AREA = math.pi * RADIUS**2


def turbine(induction: float, cells_a_radius: int, radii_aside: int = 6) -> Case:
    """A disc whose thrust should slow the wind in it by the share `induction`."""
    thrust = 4 * induction * (1 - induction) * DENSITY * WIND**2 / 2 * AREA
    aside = radii_aside * RADIUS
    disc = {"center": [0, 0, 0], "axis": "x", "radius": RADIUS, "thrust": thrust}
    return {
        "domain": {
            "min": [-5 * RADIUS, -aside, -aside],
            "max": [7 * RADIUS, aside, aside],
            "cell_size": RADIUS / cells_a_radius,
        },
        "fluid": {"density": DENSITY, "kinematic_viscosity": 1.5e-5},
        "wind": {"speed": WIND},
        "initial": {"velocity": [WIND, 0, 0]},
        "zones": [{"name": "turbine", "actuator_disc": disc}],
        "time": {"end": 30 * RADIUS / WIND, "average_from": 20 * RADIUS / WIND},
        "output": {"fields": "none"},
    }


def test_an_actuator_disc_follows_momentum_theory(cumulo, gpus):
    if gpus == 0:
        pytest.skip("there is no GPU")
    induction = 0.25
    disc = cumulo.run(turbine(induction, 24)).summary["zones"]["turbine"]
    speed = WIND * (1 - induction)
    power = 4 * induction * (1 - induction) ** 2 * DENSITY * WIND**3 / 2 * AREA
    assert report("speed in the disc", disc["velocity_x"]["mean"], speed) < 0.03
    assert report("flow through the disc", disc["flow_rate"]["mean"], speed * AREA) < 0.03
    assert report("the disc's power", disc["power"]["mean"], power) < 0.03
