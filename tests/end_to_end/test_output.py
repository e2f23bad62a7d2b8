"""The choices under `output`, as pyvista reads them."""

import numpy as np
import pytest
import pyvista

from tests.end_to_end.cases import channel, tunnel

SPHERE = {"center": [0, 0, 0], "radius": 0.6}
QUANTITIES = {
    "velocity": 3,
    "pressure": 1,
    "viscous_stress": 6,
    "vorticity": 3,
    "q_criterion": 1,
    "higher_cumulants": 17,
}


def read_series(path):
    """The times of a series, and its last image."""
    reader = pyvista.PVDReader(path)
    reader.set_active_time_value(reader.time_values[-1])
    return reader.time_values, reader.read()[0]


def components(image):
    return {name: values.size // image.n_cells for name, values in image.cell_data.items()}


def assert_is_part_of(part, whole):
    cells = whole.find_containing_cell(part.cell_centers().points)
    np.testing.assert_allclose(
        part.cell_centers().points, whole.cell_centers().points[cells], atol=1e-6
    )
    for name, values in part.cell_data.items():
        np.testing.assert_array_equal(values, whole[name][cells], err_msg=name)


@pytest.mark.parametrize("compression", ["none", "zlib"])
def test_slices_and_boxes_are_parts_of_the_whole_field(cumulo, compression):
    output = {
        "compression": compression,
        "fields": {"quantities": list(QUANTITIES)},
        "slices": [
            {"name": "across", "x": 1.1, "every": 2, "quantities": ["vorticity", "q_criterion"]},
            {"name": "along", "y": 0.1, "stride": 2},
        ],
        "boxes": [{"name": "wake", "min": [0, -1, -1], "max": [9, 1, 1], "every": 4, "stride": 3}],
    }
    folder = cumulo.run({**tunnel(sphere=SPHERE), "output": output}).folder

    _, whole = read_series(folder / "fields.pvd")
    assert components(whole) == {**QUANTITIES, "solid": 1}
    assert whole.GetCellData().GetArray("higher_cumulants").GetComponentName(0) == "xxy"
    assert all(np.ptp(whole[name]) > 0 and np.isfinite(whole[name]).all() for name in QUANTITIES)

    times, across = read_series(folder / "slices/across.pvd")
    assert times == pytest.approx([2, 4, 6], abs=0.02)
    assert across.bounds == pytest.approx((1.125, 1.125, -2, 2, -2, 2))
    assert components(across) == {"vorticity": 3, "q_criterion": 1, "solid": 1}
    times, wake = read_series(folder / "boxes/wake.pvd")
    assert (len(times), wake.dimensions) == (2, (7, 4, 4))
    _, along = read_series(folder / "slices/along.pvd")
    assert along.dimensions == (13, 1, 9)
    for part in (across, wake, along):
        assert_is_part_of(part, whole)


def test_the_stated_volume_is_what_is_written(cumulo):
    fields = {"every": 1, "stride": 2, "box": {"min": [0, 0], "max": [2, 1]}}
    means = {"uncertainty": True, "speed_percentiles": [50], "phases": {"period": 1}}
    results = cumulo.run(channel(output={"fields": fields, "means": means}))

    images = [pyvista.read(path) for path in results.folder.rglob("*.vti")]
    assert all(image.bounds[4:] == (0, 0) for image in images)
    written = sum(values.nbytes for image in images for values in image.cell_data.values())
    assert results.summary["output_bytes"] == written


def test_means_agree_with_a_probe(cumulo):
    point = [1.625, 0.725]
    means = {
        "quantities": ["velocity", "pressure", "reynolds_stress", "turbulence_intensity", "speed"],
        "box": {"min": [0.5, 0.2], "max": [2, 1]},
        "speed_percentiles": [0, 99.5],
        "uncertainty": True,
        "phases": {"period": 2, "count": 4},
    }
    results = cumulo.run(
        channel(
            output={"means": means, "compression": "zlib"},
            probes=[{"name": "wake", "point": point}],
            time={"end": 4, "average_from": 0.2},
        )
    )

    mean = pyvista.read(results.folder / "mean.vti")
    assert mean.bounds == pytest.approx((0.5, 2, 0.2, 1, 0, 0))
    assert mean.field_data["first_time"][0] == pytest.approx(0.2, abs=0.01)
    cell = mean.find_containing_cell([*point, 0])
    probe = results.summary["probes"]["wake"]
    assert mean["velocity"][cell, 0] == pytest.approx(probe["velocity_x"]["mean"], rel=0.01)
    assert mean["pressure"][cell] == pytest.approx(probe["pressure"]["mean"], abs=0.01)
    rms = np.sqrt(mean["reynolds_stress"][cell, 0])
    assert rms == pytest.approx(probe["velocity_x"]["rms"], rel=0.03)
    assert mean["speed_p0"][cell] < mean["speed"][cell] < mean["speed_p99.5"][cell]
    assert 0 < mean["velocity_uncertainty"][cell, 0] < rms
    solid = mean["solid"] == 1
    assert solid.any()
    assert not mean["turbulence_intensity"][solid].any()
    assert read_series(results.folder / "phases.pvd")[0] == [0, 0.5, 1, 1.5]
