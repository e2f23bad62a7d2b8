"""Surface files, as pyvista reads them."""

import numpy as np
import pytest

from tests.end_to_end.cases import channel


@pytest.mark.parametrize("compression", ["none", "zlib"])
def test_a_bodys_surface_and_a_line_are_among_the_results(cumulo, compression):
    import pyvista  # It takes a second to load.

    line = {"name": "wake", "from": [0.8, 0.6], "to": [2, 0.6]}
    output = {"surfaces": ["rod"], "lines": [line], "compression": compression}

    results = cumulo.run(channel(output=output))

    file = results.folder / "surfaces" / "rod.vtp"
    assert (b"vtkZLibDataCompressor" in file.read_bytes()) == (compression == "zlib")
    rod = pyvista.read(file)
    assert rod.compute_cell_sizes()["Length"].sum() == pytest.approx(0.3 * np.pi, rel=1e-3)
    assert rod.cell_centers().points[rod["mean_pressure_coefficient"].argmax(), 0] < 0.66
    assert rod["wall_shear_stress"].shape == (rod.n_cells, 3)
    assert rod["pressure_uncertainty"].min() > 0
    rows = results.rows("lines/wake.csv")
    assert rows[0]["mean_velocity_x"] == ""
    assert float(rows[-1]["mean_velocity_x"]) > 0
