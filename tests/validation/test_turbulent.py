"""Turbulent flows against published simulations. They need a GPU, and minutes of it."""

import numpy as np
import pytest

from tests.validation import cases, turbulent
from tests.validation.cases import report

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.fixture
def reference(outside_data):
    return lambda name: turbulent.read_table(outside_data / "reference" / name)


def test_taylor_green_vortex_with_k17(cumulo, reference):
    results = cumulo.run(cases.taylor_green(256, 12), "--set", "solver.collision=cumulant4")
    energy, dissipation = turbulent.vortex_errors(results, reference("tgv_re1600.csv"))
    print(f"\nTaylor-Green, K17: energy {energy:.2%}, dissipation {dissipation:.2%}", end="")
    assert energy < 0.01
    assert dissipation < 0.05


def test_a_resolved_channel(cumulo, reference):
    case = turbulent.channel(178.12, 48, 60)
    case["solver"] = {"collision": "cumulant4", "mach": 0.3}
    case["time"]["average_from"] = 20
    found = turbulent.half_profile(cumulo.run(case, timeout=900))
    exact = reference("channel_retau180.csv")

    speed = found["mean_velocity_x"]
    ratios = speed / np.interp(found["y"], exact["y_over_h"], exact["u_plus"])
    errors = [
        report("channel's bulk velocity", speed.mean(), 15.679) / 0.02,
        report("its profile, at worst", ratios[np.abs(ratios - 1).argmax()], 1) / 0.03,
    ]
    for own, theirs in [("xx", "uu"), ("yy", "vv"), ("zz", "ww"), ("xy", "uv")]:
        peaks = (
            np.abs(found[f"reynolds_stress_{own}"]).max(),
            np.abs(exact[f"{theirs}_plus"]).max(),
        )
        errors.append(report(f"its peak {theirs}", *peaks) / 0.1)
    assert max(errors) < 1


@pytest.mark.parametrize(("reynolds", "bulk"), [(1994.756, 21.796), (5185.897, 24.104)])
def test_a_channel_with_the_wall_model(cumulo, reynolds, bulk):
    case = {**turbulent.channel(reynolds, 32, 50), "solver": {"mach": 0.25}}
    speed = cumulo.run(case, timeout=900).summary["mean_velocity"]["x"]["mean"]
    assert report(f"bulk velocity at a friction Re of {reynolds:.0f}", speed, bulk) < 0.05
