"""Collisions against lbmpy, which derives them by computer algebra and runs them in FP64."""

import numpy as np
import pytest

SIZE = (12, 10, 8)
VISCOSITY = 0.2


def sound(x, y, z):
    """A pressure whose waves run at every angle. With no shear, the start is an equilibrium."""
    a, b, c = (2 * np.pi * v / n for v, n in zip((x, y, z), SIZE, strict=True))
    return np.sin(a + b) + np.cos(b - c) * np.sin(a) + np.sin(a + b + c)


def case(drift):
    a, b, c = (f"2 * pi * {v} / {n}" for v, n in zip("xyz", SIZE, strict=True))
    return {
        "domain": {"min": [0] * 3, "max": list(SIZE), "cell_size": 1, "periodic": list("xyz")},
        "fluid": {"density": 1, "kinematic_viscosity": VISCOSITY},
        "initial": {
            "velocity": list(drift),
            "pressure": f"sin({a} + {b}) + cos({b} - {c}) * sin({a}) + sin({a} + {b} + {c})",
        },
        "time": {"end": 1},
    }


def peer_velocity(collision, drift, time_step, steps):
    # It takes seconds to load.
    import lbmpy
    from lbmpy.lbstep import LatticeBoltzmannStep

    lag = 3 * VISCOSITY * time_step
    shear = 1 / (lag + 0.5)
    settings = {
        "cumulant": {"method": lbmpy.Method.CUMULANT, "galilean_correction": True},
        "cascaded": {"method": lbmpy.Method.CENTRAL_MOMENT},
        "bgk": {"method": lbmpy.Method.SRT, "equilibrium_order": 6},
        "trt": {"method": lbmpy.Method.TRT, "equilibrium_order": 6},
    }[collision]
    rates = [shear, 1 / (0.5 + 3 / 16 / lag)] if collision == "trt" else [shear]
    config = lbmpy.LBMConfig(
        stencil=lbmpy.LBStencil(lbmpy.Stencil.D3Q27),
        compressible=True,
        zero_centered=False,
        relaxation_rates=rates,
        **settings,
    )
    peer = LatticeBoltzmannStep(domain_size=SIZE, periodicity=True, lbm_config=config)
    for block in peer.data_handling.iterate(ghost_layers=False):
        block[peer.density_data_name][:] = 1 + 3 * time_step**2 * sound(*block.midpoint_arrays)
        block[peer.velocity_data_name][:] = np.array(drift) * time_step
    peer.set_pdf_fields_from_macroscopic_values()
    peer.run(steps)
    return np.array(peer.velocity[:, :, :]) / time_step


# lbmpy's cascaded collision has no Galilean correction, which grows as the square of the drift.
@pytest.mark.parametrize(
    ("collision", "other", "drift"),
    [
        ("cumulant", "cascaded", (1.5, -1, 0.5)),
        ("cascaded", "cumulant", (0, 0, 0)),
        ("bgk", "single_rate", (1.5, -1, 0.5)),
        ("trt", "bgk", (1.5, -1, 0.5)),
    ],
)
def test_a_collision_matches_lbmpy_and_its_nearest_relative_does_not(
    cumulo, collision, other, drift
):
    own, relative = (
        cumulo.run(
            {
                **case(drift),
                "solver": {name: True} if name == "single_rate" else {"collision": name},
            }
        )
        for name in (collision, other)
    )
    wanted = peer_velocity(collision, drift, own.summary["time_step"], own.summary["steps"])

    def distance(results):
        found = results.fields()["velocity"].reshape(*SIZE[::-1], 3).transpose(2, 1, 0, 3)
        return np.linalg.norm(found - wanted) / np.linalg.norm(wanted - drift)

    print(f"\n{collision}: {distance(own):.1e}; {other}: {distance(relative):.1e}", end="")
    assert distance(own) < 1e-4
    assert distance(relative) > 10 * distance(own)
