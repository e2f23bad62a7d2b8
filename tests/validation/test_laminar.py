"""Published flows that two CPU cores solve in seconds."""

import math

from tests.validation import cases, refined
from tests.validation.cases import report


def test_cylinder_at_re_20_converges_at_second_order(cumulo):
    errors = []
    for cells in (10, 20):
        summary = cumulo.run(cases.channel_cylinder(0.3, cells, 20, 19)).summary
        drag = summary["bodies"]["cylinder"]["drag_coefficient"]["mean"]
        errors.append(report(f"2D-1 Cd, {cells} cells", drag, 5.57953523384))
    front, back = (summary["probes"][name]["pressure"]["mean"] for name in ("front", "back"))
    assert report("2D-1 pressure difference", front - back, 0.11752016697) < 0.02
    assert errors[1] < 0.007
    assert errors[0] > 3 * errors[1]


def test_two_levels_round_the_cylinder_give_the_fine_grids_drag(cumulo):
    case = cases.channel_cylinder(0.3, 5, 20, 19)
    case["refinement"] = [{"level": 2, "body": "cylinder", "distance": 0.1}]
    nested, uniform = (
        cumulo.run(grid).summary["bodies"]["cylinder"]["drag_coefficient"]["mean"]
        for grid in (case, cases.channel_cylinder(0.3, 20, 20, 19))
    )
    assert report("2D-1 Cd with two levels", nested, uniform) < 0.002


def test_unconfined_cylinder_at_re_100(cumulo):
    cylinder = cumulo.run(refined.open_cylinder(32)).summary["bodies"]["cylinder"]
    assert report("open cylinder Cd", cylinder["drag_coefficient"]["mean"], 1.3371) < 0.02
    assert report("its Strouhal", cylinder["strouhal"], 0.165) < 0.02


def test_cavity_at_re_1000(cumulo):
    probes = cumulo.run(cases.cavity(96)).summary["probes"]
    assert report("cavity u min", probes["u_min"]["velocity_x"]["last"], -0.3885698) < 0.015
    assert report("cavity v max", probes["v_max"]["velocity_y"]["last"], 0.3769447) < 0.015
    assert report("cavity v min", probes["v_min"]["velocity_y"]["last"], -0.5270771) < 0.015


def test_taylor_couette_torque_and_mass(cumulo):
    results = cumulo.run(cases.taylor_couette(20))
    torque = 4 * math.pi * 0.05 * 0.25 / (1 - 0.25)
    bodies = results.summary["bodies"]
    assert report("inner torque", bodies["bob"]["moment_z"]["mean"], -torque) < 0.01
    assert report("outer torque", bodies["cup"]["moment_z"]["mean"], torque) < 0.01
    masses = [float(row["mass"]) for row in results.rows("monitors.csv")]
    assert max(masses) / min(masses) - 1 < 1e-6


def test_a_tilted_pipe_under_a_pressure(cumulo):
    summary = cumulo.run(cases.tilted_pipe(16, {"inlet": {"pressure": 2.4}}, 0.05, 6)).summary
    expected = math.pi * 0.5**4 * 0.8 / (8 * 0.05)
    flow = summary["boundaries"]["exit"]["flow_rate"]["last"]
    assert report("tilted pipe's flow, 16 cells", flow, expected) < 0.03
