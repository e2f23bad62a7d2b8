#pragma once

#include <vector>

#include "common/plan/zone_shape.h"
#include "worker/grid/grid.h"

namespace cumulo {

// A fluid cell in a zone.
struct ZoneCell {
  CellId id;
  float share;
  // Its centre, as seen from the zone if that reaches over a periodic face.
  Vec3 point;
};

// A cell that a street's vehicles pass through.
struct StreetCell {
  ZoneCell cell;
  // The way of driving, as a unit vector, and how far along the street it is, in m.
  Vec3 direction;
  double distance;
};

// These come in the lattice's own order.

// With `whole`, they are the cells whose centres are inside, each with all its share.
std::vector<ZoneCell> CellsOf(const ZoneShape& shape, const Grid& grid, bool whole);
// Those of a zone of any kind, whose defaults are filled in.
std::vector<ZoneCell> CellsOf(const v1::Zone& zone, const Grid& grid);
// The traffic's defaults are filled in.
std::vector<StreetCell> CellsOf(const v1::Traffic& traffic, const Grid& grid);

}  // namespace cumulo
