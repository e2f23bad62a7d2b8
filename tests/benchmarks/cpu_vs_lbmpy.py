#!/usr/bin/env python3
"""Times Cumulo against lbmpy on the same CPU cores: D3Q27 cumulant, FP32, a periodic vortex.

Needs g++ and the packages in scripts/requirements.txt. The two take turns, and the ratio
is that of their best rounds.
"""

import argparse
import itertools
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import lbmpy
import numpy as np
import pystencils
from lbmpy.advanced_streaming import LBMPeriodicityHandling, Timestep
from lbmpy.macroscopic_value_kernels import macroscopic_values_setter

REYNOLDS = 1600
# The vortex's peak speed, in cells a step.
LATTICE_SPEED = 0.05
TUNING_STEPS = 6


@dataclass(frozen=True)
class Tuning:
    """The settings of lbmpy whose best value depends on the CPU."""

    lanes: int
    global_cse: bool


def tunings() -> list[Tuning]:
    widest = pystencils.Target.auto_cpu().default_vector_lanes(pystencils.create_type("float32"))
    lanes = sorted({widest, min(widest, 8)})
    return list(itertools.starmap(Tuning, itertools.product(lanes, (False, True))))


class Peer:
    """lbmpy's vectorised in-place kernels (the AA pattern), with its periodic copy."""

    def __init__(self, size: int, threads: int, tuning: Tuning) -> None:
        self.cells = size**3
        self.data = pystencils.create_data_handling((size,) * 3, periodicity=True)
        stencil = lbmpy.LBStencil(lbmpy.Stencil.D3Q27)
        layout = {"dtype": np.float32, "layout": "fzyx", "alignment": 64}
        pdfs = self.data.add_array("pdfs", values_per_cell=stencil.Q, **layout)
        viscosity = LATTICE_SPEED * size / (2 * math.pi * REYNOLDS)

        config = pystencils.CreateKernelConfig(
            target=pystencils.Target.CurrentCPU, default_dtype="float32", ghost_layers=1
        )
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.lanes = tuning.lanes
        config.cpu.vectorize.assume_aligned = True
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.openmp.enable = threads > 1
        config.cpu.openmp.num_threads = threads if threads > 1 else None

        self.kernels = {}
        for timestep in (Timestep.EVEN, Timestep.ODD):
            rule = lbmpy.create_lb_update_rule(
                lbm_config=lbmpy.LBMConfig(
                    stencil=stencil,
                    method=lbmpy.Method.CUMULANT,
                    compressible=True,
                    relaxation_rate=1 / (3 * viscosity + 0.5),
                    streaming_pattern="aa",
                    timestep=timestep,
                ),
                lbm_optimisation=lbmpy.LBMOptimisation(
                    symbolic_field=pdfs, cse_global=tuning.global_cse
                ),
            )
            self.kernels[timestep] = pystencils.create_kernel(rule, config).compile()
        self.copy = LBMPeriodicityHandling(stencil, self.data, "pdfs", streaming_pattern="aa")

        velocity = self.data.add_array("velocity", values_per_cell=3, **layout)
        x, y, z = np.ix_(*[2 * math.pi / size * (np.arange(size + 2) - 0.5)] * 3)
        start = self.data.cpu_arrays["velocity"]
        start[..., 0] = LATTICE_SPEED * np.sin(x) * np.cos(y) * np.cos(z)
        start[..., 1] = -LATTICE_SPEED * np.cos(x) * np.sin(y) * np.cos(z)
        start[..., 2] = 0
        setter = macroscopic_values_setter(
            rule.method,
            density=1,
            velocity=velocity.center_vector,
            pdfs=pdfs,
            streaming_pattern="aa",
            previous_timestep=Timestep.ODD,
        )
        plain = pystencils.CreateKernelConfig(default_dtype="float32", ghost_layers=1)
        self.data.run_kernel(pystencils.create_kernel(setter, plain).compile())
        self.previous = Timestep.ODD

    def mlups(self, steps: int) -> float:
        pdfs = self.data.cpu_arrays["pdfs"]
        start = time.perf_counter()
        for _ in range(steps):
            self.copy(self.previous)
            self.previous = self.previous.next()
            self.kernels[self.previous](pdfs=pdfs)
        seconds = time.perf_counter() - start
        if not np.isfinite(pdfs[1:-1, 1:-1, 1:-1]).all():
            raise SystemExit("lbmpy's flow diverged, so its time means nothing.")
        return self.cells * steps / seconds / 1e6


def fastest_peer(size: int, threads: int) -> Peer:
    def trial(tuning: Tuning) -> tuple[float, Peer]:
        peer = Peer(size, threads, tuning)
        speed = max(peer.mlups(TUNING_STEPS) for _ in range(3))
        print(f"lbmpy with {tuning}: {speed:.1f} MLUPS", flush=True)
        return speed, peer

    return max(map(trial, tunings()), key=lambda result: result[0])[1]


def vortex_case(size: int, steps: int) -> dict[str, object]:
    """The Taylor-Green vortex, for about `steps` steps."""
    cell_size = 2 * math.pi / size
    return {
        "domain": {
            "min": [0] * 3,
            "max": [2 * math.pi] * 3,
            "cell_size": cell_size,
            "periodic": ["x", "y", "z"],
        },
        "fluid": {"density": 1, "kinematic_viscosity": 1 / REYNOLDS},
        "initial": {"velocity": ["sin(x) * cos(y) * cos(z)", "-cos(x) * sin(y) * cos(z)", 0]},
        "solver": {"turbulence": "none", "mach": LATTICE_SPEED * math.sqrt(3)},
        "time": {"end": steps * LATTICE_SPEED * cell_size},
        "output": {"fields": "none"},
    }


def cumulo_mlups(program: Path, size: int, threads: int, steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "vortex.json")
        case.write_text(json.dumps(vortex_case(size, steps)))
        command = [str(program), "run", str(case), "-o", f"{folder}/results", "--json"]
        command += ["--device", "cpu", "--threads", str(threads)]
        # The job must run here, on the pinned cores.
        local = {name: value for name, value in os.environ.items() if name != "CUMULO_SERVER"}
        run = subprocess.run(command, capture_output=True, text=True, env=local, check=False)
    if run.returncode != 0:
        raise SystemExit(f"cumulo run failed:\n{run.stderr}")
    return float(json.loads(run.stdout)["mlups"])


def parse_arguments() -> argparse.Namespace:
    built = Path(__file__).resolve().parents[2] / "build/bin/cumulo"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--cumulo", type=Path, default=built, help="the program to time")
    parser.add_argument("--size", type=int, default=128, help="cells along each axis")
    parser.add_argument("--threads", type=int, default=1, help="cores for each of the two")
    parser.add_argument("--steps", type=int, default=200, help="time steps in a round")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each of the two")
    args = parser.parse_args()
    if min(args.size, args.threads, args.steps, args.rounds) < 1:
        parser.error("--size, --threads, --steps and --rounds must be at least 1")
    if args.threads > len(os.sched_getaffinity(0)):
        parser.error(f"--threads is more than the {len(os.sched_getaffinity(0))} cores here")
    if not args.cumulo.is_file():
        parser.error(f"{args.cumulo} is missing: run scripts/build, or name it with --cumulo")
    return args


def main() -> None:
    args = parse_arguments()
    # Threads and child processes inherit this.
    cores = sorted(os.sched_getaffinity(0))[-args.threads :]
    os.sched_setaffinity(0, cores)
    print(f"{args.size}^3 cells on cores {cores}", flush=True)

    peer = fastest_peer(args.size, args.threads)
    theirs, ours = [], []
    for number in range(1, args.rounds + 1):
        theirs.append(peer.mlups(args.steps))
        ours.append(cumulo_mlups(args.cumulo.resolve(), args.size, args.threads, args.steps))
        print(f"round {number}: lbmpy {theirs[-1]:.1f}, Cumulo {ours[-1]:.1f} MLUPS", flush=True)
    for name, speeds in (("lbmpy", theirs), ("Cumulo", ours)):
        print(f"{name}: best {max(speeds):.1f}, median {statistics.median(speeds):.1f} MLUPS")
    print(f"Cumulo / lbmpy: {max(ours) / max(theirs):.2f}")


if __name__ == "__main__":
    main()
