"""An actuator disc against momentum theory."""

import math

import pytest

from tests.support.programs import Case
from tests.validation.cases import report

WIND = 8
DENSITY = 1.2
RADIUS = 40
# Two planes of symmetry leave a quarter of the disc.
AREA = math.pi * RADIUS**2 / 4


def turbine(induction: float, cells_a_radius: int) -> Case:
    """A disc whose thrust should slow the wind in it by the share `induction`."""
    thrust = 4 * induction * (1 - induction) * DENSITY * WIND**2 / 2 * AREA
    disc = {"center": [0, 0, 0], "axis": "x", "radius": RADIUS, "thrust": thrust}
    return {
        "domain": {
            "min": [-10 * RADIUS, 0, 0],
            "max": [12 * RADIUS, 8 * RADIUS, 8 * RADIUS],
            "cell_size": RADIUS / cells_a_radius,
        },
        "fluid": {"density": DENSITY, "kinematic_viscosity": 1.5e-5},
        "wind": {"speed": WIND},
        "boundaries": {"y_min": "slip", "z_min": "slip"},
        "initial": {"velocity": [WIND, 0, 0]},
        "zones": [{"name": "turbine", "actuator_disc": disc}],
        "time": {"end": 35 * RADIUS / WIND, "average_from": 25 * RADIUS / WIND},
        "output": {"fields": "none"},
    }


@pytest.mark.usefixtures("gpu")
def test_an_actuator_disc_follows_momentum_theory(cumulo):
    induction = 0.2
    disc = cumulo.run(turbine(induction, 20)).summary["zones"]["turbine"]
    speed = WIND * (1 - induction)
    power = 4 * induction * (1 - induction) ** 2 * DENSITY * WIND**3 / 2 * AREA
    assert report("speed in the disc", disc["velocity_x"]["mean"], speed) < 0.03
    assert report("flow through the disc", disc["flow_rate"]["mean"], speed * AREA) < 0.03
    assert report("the disc's power", disc["power"]["mean"], power) < 0.03
