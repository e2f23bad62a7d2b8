"""Times the headline cases through `cumulo run`, and prints one line for each.

Run it from the repository's root: python -m tests.benchmarks.headline [NAME ...]
"""

import sys
import tempfile
from pathlib import Path

from tests.support.programs import Case, Cumulo
from tests.validation import cases


def tunnel(sides: str | Case = "slip", **more: Case) -> Case:
    """A sphere at Re 3700, in 640 x 320 x 320 cells."""
    return {
        "domain": {"min": [-3, -2.5, -2.5], "max": [7, 2.5, 2.5], "cell_size": 1 / 64},
        "fluid": {"density": 1, "kinematic_viscosity": 1 / 3700},
        "boundaries": {
            "x_min": {"inlet": {"velocity": [1, 0, 0]}},
            "x_max": "outlet",
            **dict.fromkeys(cases.SLIP_SIDES, sides),
        },
        "bodies": [{"name": "sphere", "sphere": {"center": [0, 0, 0], "radius": 0.5}}],
        "time": {"end": 1.5},
        "output": {"fields": "none"},
        **more,
    }


def vortex(**solver: str) -> Case:
    return {**cases.taylor_green(384, 0.6), "solver": solver}


# What they add to a step is the difference from taylor_green.
TRACERS = {"name": "tracers", "box": {"min": [0, 0, 0], "max": [7, 7, 7]}, "count": 10_000_000}

DYE = {"name": "dye", "diffusivity": 1e-3, "initial": "sin(z)"}

CASES = {
    "scalar": {**vortex(), "scalars": [DYE]},
    "buoyant": {**vortex(), "scalars": [{**DYE, "buoyancy": {"expansion": 1e-4, "reference": 0}}]},
    "taylor_green": vortex(),
    "tracers": {
        **vortex(),
        "particles": [TRACERS],
        "output": {"fields": "none", "particles": "none"},
    },
    "mixed": vortex(precision="mixed"),
    "double": vortex(precision="double"),
    "cumulant4_mixed": vortex(collision="cumulant4", precision="mixed"),
    **{
        name: vortex(collision=name)
        for name in (
            "cumulant4",
            "cumulant4_advection",
            "cascaded",
            "regularized",
            "mrt",
            "trt",
            "bgk",
        )
    },
    **{name: vortex(turbulence=name) for name in ("smagorinsky", "qr", "wale", "amd")},
    "tunnel": tunnel(),
    "tunnel_log_law": tunnel({"wall": {"model": "log_law"}}),
    "tunnel_means": tunnel(output={"fields": "none", "means": {"every_steps": 16}}),
    "cylinder": cases.channel_cylinder(0.3, 20, 40, 35),
}


def main() -> None:
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            summary = Cumulo(Path(folder)).run(CASES[name], timeout=3600).summary
        step = summary["cells"] / summary["mlups"]
        kernels = ", ".join(
            f"{kernel} {1e6 * work['seconds'] / work['launches']:.0f}"
            for kernel, work in summary["kernels"].items()
            if work["seconds"] > 1e-9 * step * summary["steps"]
        )
        print(
            f"{name}: {summary['mlups']:,.0f} MLUPS, {step:.1f} us a step,"
            f" {summary['device_bytes'] / summary['cells']:.1f} bytes a cell,"
            f" set up in {summary['setup_seconds']:.2f} s on {summary['device']}"
            f" (us a launch: {kernels})"
        )


if __name__ == "__main__":
    main()
