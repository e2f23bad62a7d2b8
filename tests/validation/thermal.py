"""Natural convection."""

import math

from tests.support.programs import Case

PRANDTL = 0.71


def diffusivity(rayleigh: float) -> float:
    """For a unit height, difference and buoyant acceleration."""
    return 1 / math.sqrt(rayleigh * PRANDTL)


def _heated(rayleigh: float, initial: float | str, hot: str, cold: str) -> Case:
    scalar = {
        "name": "temperature",
        "diffusivity": diffusivity(rayleigh),
        "initial": initial,
        "buoyancy": {"gravity": [0, -1], "expansion": 1, "reference": 0.5},
        "boundaries": {hot: {"value": 1}, cold: {"value": 0}},
    }
    return {
        "fluid": {"density": 1, "kinematic_viscosity": PRANDTL * diffusivity(rayleigh)},
        "scalars": [scalar],
        "output": {"fields": "none"},
    }


def heated_cavity(rayleigh: float, cells: int, end: float) -> Case:
    """De Vahl Davis (1983). The Nusselt number is the flux at x_max over the diffusivity."""
    return {
        **_heated(rayleigh, 0.5, "x_min", "x_max"),
        "domain": {"min": [0, 0], "max": [1, 1], "cell_size": 1 / cells},
        "boundaries": dict.fromkeys(("x_min", "x_max", "y_min", "y_max"), "wall"),
        "time": {"end": end, "average_from": 0.9 * end},
    }


def heated_layer(rayleigh: float, cells: int) -> Case:
    """Rayleigh and Benard's, with a small disturbance of about the critical wavelength."""
    start = "1 - y + 0.01 * sin(pi * y) * cos(pi * x)"
    return {
        **_heated(rayleigh, start, "y_min", "y_max"),
        "domain": {"min": [0, 0], "max": [2, 1], "cell_size": 1 / cells, "periodic": ["x"]},
        "boundaries": {"y_min": "wall", "y_max": "wall"},
        "initial": {"pressure": "solve"},
        "time": {"end": 100},
    }
