"""Flows whose answers are published or known in closed form."""

import math
import struct
from pathlib import Path

from tests.support.programs import Case

SLIP_SIDES = {"y_min": "slip", "y_max": "slip", "z_min": "slip", "z_max": "slip"}


def report(name: str, found: float, expected: float) -> float:
    """Prints a comparison, which `pytest -s` shows, and returns the size of its relative error."""
    error = found / expected - 1
    print(f"\n{name}: {found:.6g}, expected {expected:.6g} ({error:+.2%})", end="")
    return abs(error)


def channel_cylinder(peak: float, cells_across: int, end: float, average_from: float) -> Case:
    """Schaefer and Turek (1996), 2D-1 at a peak speed of 0.3 and 2D-2 at 1.5."""
    return {
        "domain": {"min": [0, 0], "max": [2.2, 0.41], "cell_size": 0.1 / cells_across},
        "fluid": {"density": 1, "kinematic_viscosity": 0.001},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [f"4 * {peak} * y * (0.41 - y) / 0.41^2", 0]}},
            "x_max": "outlet",
            "y_min": "wall",
            "y_max": "wall",
        },
        "bodies": [{"name": "cylinder", "cylinder": {"center": [0.2, 0.2], "radius": 0.05}}],
        "probes": [{"name": "front", "point": [0.15, 0.2]}, {"name": "back", "point": [0.25, 0.2]}],
        "time": {"end": end, "average_from": average_from},
        "output": {"fields": "none"},
    }


def duct_cylinder(cells_across: int) -> Case:
    """Schaefer and Turek (1996), 3D-1Z."""
    profile = "16 * 0.45 * y * z * (0.41 - y) * (0.41 - z) / 0.41^4"
    return {
        "domain": {"min": [0, 0, 0], "max": [2.5, 0.41, 0.41], "cell_size": 0.1 / cells_across},
        "fluid": {"density": 1, "kinematic_viscosity": 0.001},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [profile, 0, 0]}},
            "x_max": "outlet",
            **dict.fromkeys(SLIP_SIDES, "wall"),
        },
        "bodies": [{"name": "cylinder", "cylinder": {"center": [0.5, 0.2, 0.2], "radius": 0.05}}],
        "time": {"end": 16, "average_from": 15},
        "output": {"fields": "none"},
    }


def cavity(cells: int) -> Case:
    """The lid-driven cavity at Re 1000, with probes at Botella and Peyret's extrema."""
    points = {"u_min": [0.5, 0.1717], "v_max": [0.1578, 0.5], "v_min": [0.9092, 0.5]}
    return {
        "domain": {"min": [0, 0], "max": [1, 1], "cell_size": 1 / cells},
        "fluid": {"density": 1, "kinematic_viscosity": 0.001},
        "boundaries": {
            "x_min": "wall",
            "x_max": "wall",
            "y_min": "wall",
            "y_max": {"wall": {"velocity": [1, 0]}},
        },
        "probes": [{"name": name, "point": point} for name, point in points.items()],
        "time": {"end": 60},
        "output": {"fields": "none"},
    }


def sphere_in_tunnel(shape: Case) -> Case:
    """A body 1 m across at Re 100, with a blockage of 0.5% and the inlet 6 m ahead."""
    return {
        "domain": {"min": [-6, -6, -6], "max": [10, 6, 6], "cell_size": 1 / 24},
        "fluid": {"density": 1, "kinematic_viscosity": 0.01},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [1, 0, 0]}},
            "x_max": "outlet",
            **SLIP_SIDES,
        },
        "bodies": [{"name": "sphere", **shape}],
        "reference": {"area": math.pi / 4},
        "time": {"end": 24, "average_from": 22},
        "output": {"fields": "none"},
    }


def write_sphere(path: Path, rings: int = 96) -> None:
    """A binary STL of a sphere 1 m across."""

    def point(ring: int, meridian: int) -> list[float]:
        polar, azimuth = math.pi * ring / rings, math.pi * (meridian % (2 * rings)) / rings
        radius = 0.5 * math.sin(polar) if 0 < ring < rings else 0
        return [radius * math.cos(azimuth), radius * math.sin(azimuth), 0.5 * math.cos(polar)]

    facets = [
        struct.pack("<12fH", 0, 0, 0, *point(i, j), *point(*second), *point(*third), 0)
        for i in range(rings)
        for j in range(2 * rings)
        for second, third in (((i + 1, j), (i + 1, j + 1)), ((i + 1, j + 1), (i, j + 1)))
    ]
    path.write_bytes(bytes(80) + struct.pack("<I", len(facets)) + b"".join(facets))


def taylor_green(cells: int, end: float) -> Case:
    """The vortex at Re 1600."""
    side = 2 * math.pi
    return {
        "domain": {
            "min": [0, 0, 0],
            "max": [side] * 3,
            "cell_size": side / cells,
            "periodic": ["x", "y", "z"],
        },
        "fluid": {"density": 1, "kinematic_viscosity": 1 / 1600},
        "initial": {
            "velocity": ["sin(x) * cos(y) * cos(z)", "-cos(x) * sin(y) * cos(z)", 0],
            "pressure": "(cos(2 * x) + cos(2 * y)) * (cos(2 * z) + 2) / 16",
        },
        "time": {"end": end},
        "output": {"fields": "none"},
    }


def rotating_cylinder() -> Case:
    """Re 100, with the surface as fast as the stream."""
    return {
        "domain": {"min": [-25, -30], "max": [35, 30], "cell_size": 1 / 32},
        "fluid": {"density": 1, "kinematic_viscosity": 0.01},
        "wind": {"speed": 1},
        "bodies": [
            {
                "name": "cylinder",
                "cylinder": {"center": [0, 0], "radius": 0.5},
                "surface": {"wall": {"rotation": {"rpm": 60 / math.pi}}},
            }
        ],
        "time": {"end": 130, "average_from": 100},
        "output": {"fields": "none"},
    }


def taylor_couette(cells_in_gap: int) -> Case:
    """A cylinder of radius 0.5 that turns at 1 rad/s inside one of radius 1."""
    return {
        "domain": {"min": [-1.1, -1.1], "max": [1.1, 1.1], "cell_size": 0.5 / cells_in_gap},
        "fluid": {"density": 1, "kinematic_viscosity": 0.05},
        "bodies": [
            {"name": "cup", "cylinder": {"center": [0.003, 0.01], "radius": 1}, "fluid": "inside"},
            {
                "name": "bob",
                "cylinder": {"center": [0.003, 0.01], "radius": 0.5},
                "surface": {"wall": {"rotation": {"rpm": 30 / math.pi}}},
            },
        ],
        "reference": {"moment_center": [0.003, 0.01]},
        "time": {"end": 10, "average_from": 9},
        "output": {"fields": "none"},
    }


def sphere_array(solid_fraction: float, cells: int) -> Case:
    """Creeping flow through a simple cubic array of period 1."""
    radius = (3 * solid_fraction / (4 * math.pi)) ** (1 / 3)
    return {
        "domain": {
            "min": [0, 0, 0],
            "max": [1, 1, 1],
            "cell_size": 1 / cells,
            "periodic": ["x", "y", "z"],
        },
        "fluid": {"density": 1, "kinematic_viscosity": 1},
        "bodies": [{"name": "grain", "sphere": {"center": [0.5, 0.5, 0.5], "radius": radius}}],
        "acceleration": [0.1, 0, 0],
        "time": {"end": 0.4 * min(1, 0.1 / solid_fraction) + 0.06 / solid_fraction**0.75},
        "output": {"fields": "none"},
    }


PIPE_AXIS = [6 / 7, 3 / 7, 2 / 7]


def on_pipe_axis(distance: float) -> list[float]:
    return [distance * component for component in PIPE_AXIS]


def tilted_pipe(cells_across: int, entry: Case, viscosity: float, end: float) -> Case:
    """A pipe 1 m across and 3 m long, at an angle to every axis, with probes 1 m apart."""
    return {
        "domain": {"min": [-1.7, -1.2, -1], "max": [1.7, 1.2, 1], "cell_size": 1 / cells_across},
        "fluid": {"density": 1, "kinematic_viscosity": viscosity},
        "bodies": [
            {
                "name": "pipe",
                "cylinder": {"center": [0, 0, 0], "radius": 0.5, "axis": PIPE_AXIS, "length": 3},
                "fluid": "inside",
                "openings": [
                    {"name": "entry", "near": on_pipe_axis(-1.5), **entry},
                    {"name": "exit", "near": on_pipe_axis(1.5), "outlet": {"pressure": 0}},
                ],
            }
        ],
        "probes": [
            {"name": "upstream", "point": on_pipe_axis(-0.5)},
            {"name": "downstream", "point": on_pipe_axis(0.5)},
        ],
        "time": {"end": end},
        "output": {"fields": "none"},
    }


def building() -> Case:
    """A tower 30 m and 30 cells tall in a wind of 10 m/s, for ten flow-throughs."""
    return {
        "domain": {"min": [-60, -50, 0], "max": [120, 50, 90], "cell_size": 1},
        "fluid": {"density": 1.2, "kinematic_viscosity": 1.5e-5},
        "wind": {"speed": 10, "from_degrees": 270},
        "bodies": [{"name": "tower", "box": {"min": [-7.3, -7.1, 0], "max": [7.7, 7.9, 30]}}],
        "time": {"end": 180},
        "output": {"fields": "none"},
    }
