"""Cases that take a moment to run."""

import itertools
from pathlib import Path

from tests.support.programs import Case


def channel(**changes: object) -> Case:
    """A rod in a channel of 48 by 24 cells."""
    return {
        "name": "channel",
        "domain": {"min": [0, 0], "max": [2.4, 1.2], "cell_size": 0.05},
        "fluid": {"density": 1.2, "kinematic_viscosity": 0.02},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [1, 0]}},
            "x_max": "outlet",
            "y_min": "slip",
            "y_max": "slip",
        },
        "bodies": [{"name": "rod", "cylinder": {"center": [0.8, 0.6], "radius": 0.15}}],
        "probes": [{"name": "wake", "point": [1.6, 0.6]}],
        "time": {"end": 4},
        **changes,
    }


def endless() -> Case:
    return channel(time={"end": 1e5})


def shedding(end: float) -> Case:
    """A flow that never settles, so that any slip shows, with fields along the way."""
    return channel(
        fluid={"density": 1.2, "kinematic_viscosity": 0.002},
        bodies=[{"name": "rod", "cylinder": {"center": [0.6, 0.57], "radius": 0.15}}],
        time={"end": end, "average_from": 1},
        output={"fields": {"every": end / 20}},
    )


def unstable() -> Case:
    """A flow that is forced sideways through a slot, far faster than the planner expects."""
    return channel(
        fluid={"density": 1, "kinematic_viscosity": 1e-7},
        bodies=[
            {"name": "lower", "box": {"min": [0.8, -1], "max": [1, 0.7]}},
            {"name": "upper", "box": {"min": [1.05, 0.5], "max": [1.25, 2]}},
        ],
        solver={"mach": 0.3},
        time={"end": 40},
    )


def tunnel(**shape: object) -> Case:
    """A body in a tunnel of 24 by 16 by 16 cells."""
    sides = dict.fromkeys(["y_min", "y_max", "z_min", "z_max"], "slip")
    return {
        "domain": {"min": [-2, -2, -2], "max": [4, 2, 2], "cell_size": 0.25},
        "fluid": {"density": 1, "kinematic_viscosity": 0.05},
        "boundaries": {"x_min": {"inlet": {"velocity": [1, 0, 0]}}, "x_max": "outlet", **sides},
        "bodies": [{"name": "block", **shape}],
        "time": {"end": 6},
    }


def write_cube(path: Path, half: float) -> None:
    """Writes a cube about the origin as an OBJ file."""
    corners = [f"v {x} {y} {z}" for x, y, z in itertools.product([-half, half], repeat=3)]
    faces = ["f 1 2 4 3", "f 5 7 8 6", "f 1 5 6 2", "f 3 4 8 7", "f 1 3 7 5", "f 2 6 8 4"]
    path.write_text("\n".join(corners + faces) + "\n")
