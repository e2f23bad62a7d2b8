#pragma once

#include <bit>
#include <vector>

#include "worker/grid/conditions.h"
#include "worker/kernels/particles/terrain.h"

namespace cumulo {

// The arrays of a TerrainLevel.
struct TerrainTables {
  std::vector<BorderWord> words;
  std::vector<BorderCell> borders;
  std::vector<BoundingPlane> planes;

  // What they take on a device.
  size_t bytes() const {
    return std::span(words).size_bytes() + std::span(borders).size_bytes() +
           std::span(planes).size_bytes();
  }
  // For use on the host, which reads no flow.
  TerrainLevel View(const Grid& grid) const;
};

// `conditions` are those of the level, by patch.
TerrainTables MapTerrain(const LevelLayout& level, const std::vector<Surface>& surfaces,
                         std::vector<Condition> conditions, const Units& units);

// What a Terrain's functions ask of a back end, for the host.
struct HostLanes {
  static int CountBits(uint32_t bits) { return std::popcount(bits); }
};

// Between a point in m and a Terrain's position. `lattice` is the coarsest.
Vector<double> PositionIn(const Lattice& lattice, const Vec3& point);
Vec3 PointAt(const Lattice& lattice, const Vector<double>& position);

}  // namespace cumulo
