"""Turbulent flows with published simulations, and how results are compared with them."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tests.support.programs import Case, Results

Table = dict[str, NDArray[np.float64]]


def read_table(path: Path) -> Table:
    """The columns of a CSV file of numbers. Lines that start with # are left out."""
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    rows = list(csv.DictReader(lines))
    return {name: np.array([float(row[name] or "nan") for row in rows]) for name in rows[0]}


def vortex_errors(results: Results, reference: Table) -> tuple[float, float]:
    """The Taylor-Green vortex's largest errors in energy and in dissipation, over their peaks."""
    monitors = read_table(results.folder / "monitors.csv")
    time, energy = monitors["time"], monitors["kinetic_energy"]
    # Differences over a quarter of a time unit keep the solver's sound out.
    times = np.arange(0, time[-1], 0.125)
    found = np.interp(times, time, energy)
    exact = np.interp(times, reference["t"], reference["kinetic_energy"])
    return (
        float(np.abs(found - exact).max() / exact[0]),
        float(np.abs(np.gradient(found - exact, times)).max() / reference["dissipation"].max()),
    )


def channel(reynolds: float, cells: int, end: float, box: Sequence[float] = (2, 1)) -> Case:
    """Between walls at y = 0 and 2, with a friction velocity of 1, in a box of `box` times pi."""
    length, width = (round(side * math.pi * cells) / cells for side in box)
    wall = f"min(y, 2 - y) * {reynolds}"
    # Reichardt's profile, with waves that break down into turbulence.
    mean = f"ln(1 + 0.41 * {wall}) / 0.41 + 7.8 * (1 - exp(-{wall} / 11) * (1 + {wall} / 11))"
    waves = [(1, 2, 0.0), (2, 3, 1.0), (3, -5, 2.5), (5, 4, 4.0)]

    def stirring(shape: str, wave: str, turned: bool = False) -> str:
        terms = (
            f"{wave}(2 * pi * ({i} * x / {length} + {k} * z / {width}) + {phase})"
            + (f" * {width / (2 * math.pi * k)}" if turned else "")
            for i, k, phase in waves
        )
        return f"{shape} * ({' + '.join(terms)})"

    return {
        "domain": {
            "min": [0, 0, 0],
            "max": [length, 2, width],
            "cell_size": 1 / cells,
            "periodic": ["x", "z"],
        },
        "fluid": {"density": 1, "kinematic_viscosity": 1 / reynolds},
        "boundaries": {"y_min": "wall", "y_max": "wall"},
        "acceleration": [1, 0, 0],
        "initial": {
            "velocity": [
                mean,
                stirring("(1 - cos(pi * y)) * (0.4 + 0.2 * y)", "sin"),
                stirring(
                    "(pi * sin(pi * y) * (0.4 + 0.2 * y) + 0.2 * (1 - cos(pi * y)))", "cos", True
                ),
            ]
        },
        "time": {"end": end},
        "output": {"fields": "none", "profiles": ["y"]},
    }


def half_profile(results: Results) -> Table:
    """A channel's means from a wall to its middle, with the two halves averaged."""
    whole = read_table(results.folder / "profiles/y.csv")
    half = len(whole["y"]) // 2
    sign = {"reynolds_stress_xy": -1}
    folded = {
        name: (values + sign.get(name, 1) * values[::-1])[:half] / 2
        for name, values in whole.items()
    }
    return {**folded, "y": whole["y"][:half]}
