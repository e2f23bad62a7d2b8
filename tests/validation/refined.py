"""Published flows round bodies, on grids with several levels."""

import math
from pathlib import Path

from tests.support.programs import Case


def open_cylinder(cells_across: int) -> Case:
    """Re 100, with a blockage of 1%. The wind starts askew, so that the wake sheds soon."""
    return {
        "domain": {"min": [-50, -50], "max": [50, 50], "cell_size": 1},
        "fluid": {"density": 1, "kinematic_viscosity": 0.01},
        "wind": {"speed": 1},
        "initial": {"velocity": [1, "0.3 * exp(-(x - 2)^2 - y^2)"]},
        "bodies": [{"name": "cylinder", "cylinder": {"center": [0, 0], "radius": 0.5}}],
        "refinement": {"auto": cells_across},
        "time": {"end": 160, "average_from": 100},
        "output": {"fields": "none"},
    }


def open_sphere(reynolds: float, cells_across: int, average_from: float, end: float) -> Case:
    """1 m across, with a blockage of 0.3%."""
    return {
        "domain": {"min": [-8, -8, -8], "max": [16, 8, 8], "cell_size": 16 / cells_across},
        "fluid": {"density": 1, "kinematic_viscosity": 1 / reynolds},
        "wind": {"speed": 1},
        "initial": {"velocity": [1, "0.3 * exp(-(x - 2)^2 - y^2 - z^2)", 0]},
        "bodies": [{"name": "sphere", "sphere": {"center": [0, 0, 0], "radius": 0.5}}],
        "reference": {"area": math.pi / 4, "length": 1},
        "refinement": {"auto": cells_across},
        "time": {"end": end, "average_from": average_from},
        "output": {"fields": "none"},
    }


def ahmed_body(mesh: Path, finest_cell: float) -> Case:
    """With a slant of 25 degrees and its stilts, at 40 m/s."""
    return {
        "domain": {
            "min": [-2.048, -1.536, 0],
            "max": [5.12, 1.536, 2.048],
            "cell_size": 16 * finest_cell,
        },
        "fluid": {"density": 1.2, "kinematic_viscosity": 1.5e-5},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [40, 0, 0]}},
            "x_max": "outlet",
            **dict.fromkeys(["y_min", "y_max", "z_max"], "slip"),
            "z_min": "wall",
        },
        "bodies": [{"name": "body", "mesh": {"file": str(mesh)}}],
        "reference": {"area": 0.112032, "length": 1.044},
        "refinement": [
            {"level": 2, "box": {"min": [-0.5, -0.45, 0], "max": [2.2, 0.45, 0.6]}},
            {"level": 3, "box": {"min": [-0.2, -0.28, 0], "max": [1.5, 0.28, 0.42]}},
            {"level": 4, "box": {"min": [-0.135, -0.225, 0], "max": [1.15, 0.225, 0.365]}},
        ],
        "time": {"end": 0.6, "average_from": 0.2},
        "output": {"fields": "none"},
    }
