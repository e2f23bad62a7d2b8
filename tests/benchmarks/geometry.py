#!/usr/bin/env python3
"""Times the set-up of a large mesh, and the set-up and the flow of a packed bed.

At full size, five million triangles go into 100 million cells, and 9,000 grains into 60 million.
It needs NumPy.
"""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

Case = dict[str, Any]

GRAIN_CELLS = 20
POROSITY = 0.4


def write_ring(path: Path, triangles: float) -> None:
    """A closed, bumpy ring that fits the unit cube, as binary STL."""
    across = round(math.sqrt(triangles / 6))
    u, v = np.meshgrid(
        np.linspace(0, 2 * math.pi, 3 * across, endpoint=False),
        np.linspace(0, 2 * math.pi, across, endpoint=False),
        indexing="ij",
    )
    thickness = 0.1 * (1 + 0.1 * np.sin(24 * u) * np.sin(8 * v))
    radius = 0.3 + thickness * np.cos(v)
    a = 0.5 + np.stack([thickness * np.sin(v), radius * np.cos(u), radius * np.sin(u)], axis=-1)
    b, d = np.roll(a, -1, axis=0), np.roll(a, -1, axis=1)
    c = np.roll(b, -1, axis=1)
    corners = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    records = np.zeros(
        len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")]
    )
    records["corners"] = corners
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def mesh_case(folder: Path, share: float) -> Case:
    write_ring(folder / "ring.stl", 5e6 * share)
    cells = round((1e8 * share) ** (1 / 3))
    sides = dict.fromkeys(["y_min", "y_max", "z_min", "z_max"], "slip")
    return {
        "domain": {"min": [0, 0, 0], "max": [1, 1, 1], "cell_size": 1 / cells},
        "fluid": {"density": 1.2, "kinematic_viscosity": 1e-4},
        "boundaries": {"x_min": {"inlet": {"velocity": [1, 0, 0]}}, "x_max": "outlet", **sides},
        "bodies": [{"name": "ring", "mesh": {"file": "ring.stl"}}],
        # About ten steps.
        "time": {"end": 0.3 / cells},
    }


def bed_case(share: float, steps: int) -> Case:
    """Grains on a dense cubic packing, of which a random fifth is taken out. A cell is 1 mm."""
    pitch = GRAIN_CELLS * math.sqrt(2)
    periods = max(1, round((6e7 * share) ** (1 / 3) / pitch))
    cells = math.ceil(periods * pitch)
    sites = np.indices((2 * periods,) * 3).reshape(3, -1).T
    sites = sites[sites.sum(axis=1) % 2 == 0]
    count = round((1 - POROSITY) * cells**3 / (math.pi / 6 * GRAIN_CELLS**3))
    centers = np.random.default_rng(1).permutation(sites)[:count] * cells / (2 * periods)
    grains = [{"center": (c / 1000).tolist(), "radius": GRAIN_CELLS / 2000} for c in centers]
    return {
        "domain": {
            "min": [0, 0, 0],
            "max": [cells / 1000] * 3,
            "cell_size": 0.001,
            "periodic": ["x", "y", "z"],
        },
        "fluid": {"density": 1000, "kinematic_viscosity": 1e-4},
        "acceleration": [1e-3, 0, 0],
        "bodies": [{"name": f"grain{i}", "sphere": grain} for i, grain in enumerate(grains)],
        # In creeping flow, the viscosity makes a step 1 ms long.
        "time": {"end": steps / 1000},
    }


def run(name: str, case: Case, folder: Path, args: argparse.Namespace) -> None:
    path = folder / f"{name}.json"
    path.write_text(json.dumps({**case, "output": {"fields": "none"}}))
    command = [args.cumulo, "run", path, "-o", folder / name, "--device", args.device]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    summary = json.loads((folder / name / "summary.json").read_text())
    print(
        f"{name}: {summary['cells']:,} fluid cells, set-up {summary['setup_seconds']:.2f} s, "
        f"{summary['steps']} steps at {summary['mlups']:,.0f} MLUPS on {summary['device']}"
    )
    if "porosity" in summary:
        print(f"  porosity {summary['porosity']:.3f}, {len(case['bodies'])} grains")
        for kernel, work in summary["kernels"].items():
            print(f"  {kernel}: {1e6 * work['seconds'] / summary['steps']:.0f} us a step")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cumulo", default=Path(__file__).parents[2] / "build/bin/cumulo")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--only", choices=["mesh", "bed"])
    parser.add_argument("--share", type=float, default=1, help="of the cells and the triangles")
    parser.add_argument("--steps", type=int, default=1000, help="of the packed bed")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.only != "bed":
            run("mesh", mesh_case(folder, args.share), folder, args)
        if args.only != "mesh":
            run("bed", bed_case(args.share, args.steps), folder, args)


if __name__ == "__main__":
    main()
