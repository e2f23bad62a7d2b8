"""Published flows that need a GPU."""

import cmath
import math

import pytest

from tests.validation import cases
from tests.validation.cases import report

pytestmark = pytest.mark.usefixtures("gpu")


def body(cumulo, case, name):
    return cumulo.run(case).summary["bodies"][name]


def test_cylinder_at_re_20(cumulo):
    cylinder = body(cumulo, cases.channel_cylinder(0.3, 40, 40, 35), "cylinder")
    assert report("2D-1 Cd, 40 cells", cylinder["drag_coefficient"]["mean"], 5.57953523384) < 0.002


def test_cylinder_at_re_100(cumulo):
    cylinder = body(cumulo, cases.channel_cylinder(1.5, 40, 12, 9), "cylinder")
    assert report("2D-2 peak Cd", cylinder["drag_coefficient"]["max"], 3.22739) < 0.01
    assert report("2D-2 peak Cl", cylinder["lift_coefficient"]["max"], 0.98657) < 0.03
    assert report("2D-2 Strouhal", cylinder["strouhal"], 0.30184) < 0.01


@pytest.mark.parametrize(
    "collision",
    ["cumulant4", "cumulant4_advection", "cascaded", "regularized", "mrt", "trt", "bgk"],
)
def test_each_collision_at_re_20(cumulo, collision):
    case = {**cases.channel_cylinder(0.3, 20, 20, 19), "solver": {"collision": collision}}
    drag = body(cumulo, case, "cylinder")["drag_coefficient"]["mean"]
    assert report(f"2D-1 Cd, {collision}", drag, 5.57953523384) < 0.007


@pytest.mark.parametrize("flow", [(0.3, 20, 40, 35), (1.5, 40, 12, 9)])
def test_mixed_precision_gives_the_drag_of_single(cumulo, flow):
    mixed, single = (
        body(cumulo, {**cases.channel_cylinder(*flow), "solver": {"precision": name}}, "cylinder")
        for name in ("mixed", "single")
    )
    for name in ("mean", "max"):
        drags = (mixed["drag_coefficient"][name], single["drag_coefficient"][name])
        assert report(f"{name} Cd in mixed precision", *drags) < 0.001


def test_cylinder_in_a_duct(cumulo):
    cylinder = body(cumulo, cases.duct_cylinder(30), "cylinder")
    assert report("3D-1Z Cd", cylinder["drag_coefficient"]["mean"], 6.18533) < 0.01


def test_sphere_at_re_100_as_a_shape_and_as_a_mesh(cumulo):
    cases.write_sphere(cumulo.folder / "sphere.stl")
    exact, mesh = (
        body(cumulo, cases.sphere_in_tunnel(shape), "sphere")["drag_coefficient"]["mean"]
        for shape in (
            {"sphere": {"center": [0, 0, 0], "radius": 0.5}},
            {"mesh": {"file": "sphere.stl"}},
        )
    )
    assert report("sphere Cd", exact, 1.087) < 0.03
    assert report("the same as an STL", mesh, exact) < 0.005


def test_taylor_green_dissipation(cumulo):
    results = cumulo.run(cases.taylor_green(384, 12))
    energy = [(float(r["time"]), float(r["kinetic_energy"])) for r in results.rows("monitors.csv")]
    pairs = zip(energy, energy[2:], strict=False)
    peak = max((before - after) / (end - start) for (start, before), (end, after) in pairs)
    assert report("Taylor-Green peak dissipation", peak, 0.012858) < 0.05


def test_rotating_cylinder(cumulo):
    cylinder = body(cumulo, cases.rotating_cylinder(), "cylinder")
    assert report("rotating cylinder Cl", cylinder["lift_coefficient"]["mean"], -2.495) < 0.03


@pytest.mark.parametrize(("fraction", "drag"), [(0.064, 2.810), (0.216, 7.442), (0.45, 28.1)])
def test_sphere_arrays_against_zick_and_homsy(cumulo, fraction, drag):
    case = cases.sphere_array(fraction, 64)
    radius = case["bodies"][0]["sphere"]["radius"]
    permeability = cumulo.run(case).summary["mean_velocity"]["x"]["last"] / 0.1
    assert (
        report(f"array K, c = {fraction}", 1 / (6 * math.pi * radius * permeability), drag) < 0.02
    )


def test_permeability_does_not_depend_on_the_mach_cap(cumulo):
    case = cases.sphere_array(0.343, 64)
    speeds = [
        cumulo.run(case, "--set", f"solver.mach={mach}").summary["mean_velocity"]["x"]["last"]
        for mach in (0.01, 0.05, 0.2)
    ]
    assert report("spread of permeabilities", max(speeds), min(speeds)) < 0.01


def test_a_tilted_pipe_converges_to_hagen_and_poiseuille(cumulo):
    errors = []
    for cells in (16, 32):
        summary = cumulo.run(
            cases.tilted_pipe(cells, {"inlet": {"flow_rate": 0.4}}, 0.05, 8)
        ).summary
        up, down = (
            summary["probes"][name]["pressure"]["last"] for name in ("upstream", "downstream")
        )
        expected = 8 * 0.05 * 0.4 / (math.pi * 0.5**4)
        errors.append(report(f"tilted pipe's pressure drop, {cells} cells", up - down, expected))
    assert errors[1] < 0.01
    assert errors[0] > 3 * errors[1] or errors[1] < 0.002


def bessel(order, z):
    terms = ((-1) ** k * (z / 2) ** (2 * k + order) / math.factorial(k) for k in range(40))
    return sum(term / math.factorial(k + order) for k, term in enumerate(terms))


@pytest.mark.parametrize("driver", ["flow_rate", "pressure"])
def test_womersley_flow_in_a_tilted_pipe(cumulo, driver):
    # At one radian a second, the Womersley number is 5.
    s = 5 * cmath.exp(0.75j * math.pi)
    mean = (1 - 2 * bessel(1, s) / (s * bessel(0, s))) / 1j
    centre = (1 - 1 / bessel(0, s)) / 1j
    gradient = 0.3
    amplitude = 3 * gradient if driver == "pressure" else gradient * abs(mean) * math.pi / 4
    case = cases.tilted_pipe(
        32, {"inlet": {driver: amplitude, "modulation": "sin(t)"}}, 0.01, 8 * math.pi
    )
    case["time"]["average_from"] = 6 * math.pi
    summary = cumulo.run(case).summary
    speed = summary["probes"]["upstream"]["velocity_x"]["rms"] * math.sqrt(2) / cases.PIPE_AXIS[0]
    assert report(f"Womersley centre speed, by {driver}", speed, gradient * abs(centre)) < 0.02
    flow = summary["boundaries"]["exit"]["flow_rate"]["rms"] * math.sqrt(2)
    assert report("and flow rate", flow, gradient * abs(mean) * math.pi / 4) < 0.02


def test_wind_round_a_building_stays_finite(cumulo):
    drag = body(cumulo, cases.building(), "tower")["drag_coefficient"]["mean"]
    print(f"\ntower Cd: {drag:.3f}", end="")
    assert 0.8 < drag < 1.8


def test_the_aortas_outflows_add_up_to_its_inflow(cumulo, outside_data):
    openings = cumulo.run(outside_data / "cases/aorta.yaml").summary["boundaries"]
    flows = {name: opening["flow_rate"]["mean"] for name, opening in openings.items()}
    assert report("aorta's inflow", -flows["aorta"], 1.3e-5) < 0.005
    assert report("aorta's outflows", flows["left"] + flows["right"], 1.3e-5) < 0.005


@pytest.mark.parametrize(
    ("file", "units", "low", "high", "cell_size", "wind"),
    [
        ("car_prius.obj", "cm", [-4, -12, 0], [4, 6, 5], 0.06, {"speed": 30, "from_degrees": 0}),
        ("wing_c172_ascii.stl", "m", [-3, -3, -2], [7, 3, 8], 0.04, {"speed": 50}),
        ("propeller_1345.stl", "m", [-0.2, -0.1, -0.15], [0.4, 0.45, 0.2], 0.0025, {"speed": 10}),
    ],
)
def test_real_cad_stays_finite_for_ten_flow_throughs(
    cumulo, outside_data, file, units, low, high, cell_size, wind
):
    length = max(b - a for a, b in zip(low, high, strict=True))
    case = {
        "domain": {"min": low, "max": high, "cell_size": cell_size},
        "fluid": {"density": 1.2, "kinematic_viscosity": 1.5e-5},
        "wind": wind,
        "bodies": [
            {"name": "cad", "mesh": {"file": str(outside_data / "meshes" / file), "units": units}}
        ],
        "time": {"end": 10 * length / wind["speed"]},
        "output": {"fields": "none"},
    }
    drag = body(cumulo, case, "cad")["drag_coefficient"]["mean"]
    print(f"\n{file} Cd: {drag:.3f}", end="")
    assert 0 < drag < 2
