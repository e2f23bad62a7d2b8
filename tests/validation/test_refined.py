"""Published flows on refined grids, which need a GPU."""

import pytest

from tests.validation import refined
from tests.validation.cases import report

pytestmark = pytest.mark.usefixtures("gpu")


def test_sphere_at_re_300(cumulo):
    sphere = cumulo.run(refined.open_sphere(300, 48, 100, 160)).summary["bodies"]["sphere"]
    errors = [
        report("sphere Cd, Re 300", sphere["drag_coefficient"]["mean"], 0.656) / 0.03,
        report("its Strouhal", sphere["strouhal"], 0.136) / 0.04,
    ]
    assert max(errors) < 1


def test_sphere_at_re_3700(cumulo):
    sphere = cumulo.run(refined.open_sphere(3700, 96, 30, 90)).summary["bodies"]["sphere"]
    assert report("sphere Cd, Re 3700", sphere["drag_coefficient"]["mean"], 0.394) < 0.08


def test_ahmed_body(cumulo, outside_data):
    case = refined.ahmed_body(outside_data / "meshes/ahmed_25deg.obj", 0.00256)
    body = cumulo.run(case, timeout=900).summary["bodies"]["body"]
    drag = body["drag_coefficient"]
    report("Ahmed Cl", body["lift_coefficient"]["mean"], 0.345)
    assert report("Ahmed Cd", drag["mean"], 0.299) < 0.1
    assert drag["uncertainty"] < 0.03 * drag["mean"]
