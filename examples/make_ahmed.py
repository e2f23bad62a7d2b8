#!/usr/bin/env python3
"""Writes ahmed/ahmed.stl: the Ahmed body (Ahmed, Ramm and Faltin 1984) on its four stilts.

In metres, with the nose at x = 0 and the floor at z = 0. The body and each stilt are closed pieces.
"""

import argparse
import itertools
import math
import struct
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]

LENGTH = 1.044
WIDTH = 0.389
HEIGHT = 0.288
NOSE_RADIUS = 0.1
SLANT_LENGTH = 0.222  # Along the slope.
CLEARANCE = 0.05
STILT_RADIUS = 0.015
STILTS_X = (0.202, 0.672)
STILTS_Y = (-0.1635, 0.1635)
NOSE_SEGMENTS = 16
STILT_SEGMENTS = 16


def loft(rings: list[list[Point]]) -> Iterator[Triangle]:
    """Closes a surface over convex rings that run anticlockwise, seen from beyond the last."""
    for near, far in itertools.pairwise(rings):
        for i in range(len(near)):
            yield near[i - 1], near[i], far[i]
            yield near[i - 1], far[i], far[i - 1]
    for end in (rings[0][::-1], rings[-1]):
        for b, c in itertools.pairwise(end[1:]):
            yield end[0], b, c


def section(x: float, inset: float = 0, drop: float = 0) -> list[Point]:
    """The body's rectangle at x, smaller by `inset` all round, its roof lower by `drop`."""
    side = WIDTH / 2 - inset
    bottom = CLEARANCE + inset
    top = CLEARANCE + HEIGHT - inset - drop
    return [(x, -side, bottom), (x, side, bottom), (x, side, top), (x, -side, top)]


def body(slant: float) -> Iterator[Triangle]:
    angles = [math.pi / 2 * i / NOSE_SEGMENTS for i in range(NOSE_SEGMENTS + 1)]
    nose = [
        section(NOSE_RADIUS * (1 - math.cos(a)), inset=NOSE_RADIUS * (1 - math.sin(a)))
        for a in angles
    ]
    roof_end = section(LENGTH - SLANT_LENGTH * math.cos(slant))
    base = section(LENGTH, drop=SLANT_LENGTH * math.sin(slant))
    return loft([*nose, roof_end, base])


def stilt(x: float, y: float) -> Iterator[Triangle]:
    angles = [2 * math.pi * i / STILT_SEGMENTS for i in range(STILT_SEGMENTS)]
    circle = [(x + STILT_RADIUS * math.cos(a), y + STILT_RADIUS * math.sin(a)) for a in angles]
    return loft([[(*point, z) for point in circle] for z in (0.0, CLEARANCE)])


def normal(triangle: Triangle) -> list[float]:
    u, v = ([corner[i] - triangle[0][i] for i in range(3)] for corner in triangle[1:])
    cross = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    return [component / math.hypot(*cross) for component in cross]


def binary_stl(triangles: list[Triangle]) -> bytes:
    header = struct.pack("<80sI", b"Ahmed body, in metres".ljust(80), len(triangles))
    records = (struct.pack("<12f2x", *normal(t), *itertools.chain(*t)) for t in triangles)
    return header + b"".join(records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slant", type=float, default=25, help="in degrees (default: 25)")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "ahmed/ahmed.stl")
    args = parser.parse_args()
    if not 0 <= args.slant < 90:
        parser.error("--slant must be at least 0 and below 90")
    triangles = list(body(math.radians(args.slant)))
    for x, y in itertools.product(STILTS_X, STILTS_Y):
        triangles += stilt(x, y)
    args.output.write_bytes(binary_stl(triangles))


if __name__ == "__main__":
    main()
