#pragma once

#include <span>

#include "worker/grid/cut_links.h"

namespace cumulo {

// How a surface moves where one cell's links meet it, in m/s.
struct LinkVelocities {
  Vec3 mean;
  // By direction, the velocity's product with the link's step.
  std::array<double, kDirections> along = {};
};

// `links` are all of the cell's; those of other patches only tell how far the cell reaches. At an
// inlet, the links together carry the flow through the cell's whole share of the face.
absl::StatusOr<LinkVelocities> FindLinkVelocities(const Lattice& lattice, const Int3& cell,
                                                  std::span<const CutLink> links, int patch,
                                                  Surface& surface);

}  // namespace cumulo
