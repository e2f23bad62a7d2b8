#pragma once

#include <vector>

#include "worker/kernels/particles/release.h"
#include "worker/solver/particles/terrain_tables.h"

namespace cumulo {

struct Setup;

// What the grid makes of a group of particles.
struct GroupTables {
  // It lacks its two arrays, which follow.
  ParticleSource source = {};
  std::vector<Whereabouts> sites;
  std::vector<uint64_t> areas;
  // By patch, what becomes of a particle that meets it.
  std::vector<Fate> fates;
};

// Both are empty if the case has no particles.
struct ParticleTables {
  // By level.
  std::vector<TerrainTables> terrain;
  // In the case's order.
  std::vector<GroupTables> groups;

  size_t bytes() const;
};

// The levels of the terrain, for use on the host.
std::vector<TerrainLevel> ViewTerrain(const Setup& setup);

// Adds the tables to a Setup that has its levels. A source that is not in the fluid, or a name that
// no fitting surface has, is a CaseError.
absl::Status AddParticleTables(const v1::Case& spec, const Layout& layout, Setup& setup);

}  // namespace cumulo
