"""Natural convection that two CPU cores solve in seconds."""

import math

import pytest

from tests.validation import thermal
from tests.validation.cases import report


@pytest.mark.parametrize(
    ("rayleigh", "cells", "end", "nusselt", "tolerance"),
    [
        (1e3, 24, 30, 1.118, 0.015),
        (1e4, 32, 50, 2.245, 0.015),
        (1e5, 48, 80, 4.522, 0.01),
        (1e6, 80, 90, 8.825, 0.015),
    ],
)
def test_heated_cavity(cumulo, rayleigh, cells, end, nusselt, tolerance):
    summary = cumulo.run(thermal.heated_cavity(rayleigh, cells, end)).summary
    flux = summary["boundaries"]["x_max"]["scalar_flux"]["temperature"]["mean"]
    found = flux / thermal.diffusivity(rayleigh)
    assert report(f"Nusselt at Ra {rayleigh:.0e}, {cells} cells", found, nusselt) < tolerance


def test_rayleigh_benard_onset(cumulo):
    def growth(rayleigh):
        rows = cumulo.run(thermal.heated_layer(rayleigh, 24)).rows("monitors.csv")
        middle, last = (float(rows[i]["kinetic_energy"]) for i in (len(rows) // 2, -1))
        return math.log(last / middle) / thermal.diffusivity(rayleigh)

    below, above = growth(1650), growth(1770)
    assert below < 0 < above
    assert report("critical Rayleigh number", 1650 + 120 * below / (below - above), 1707.76) < 0.01
