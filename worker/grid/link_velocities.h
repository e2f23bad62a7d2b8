#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "worker/grid/cut_links.h"

namespace cumulo {

// How a surface moves where one cell's links meet it.
struct LinkVelocities {
  Vec3 mean;
  // By direction, the velocity's product with the link's step.
  std::array<double, kDirections> along = {};
};

using VelocityField = absl::FunctionRef<Vec3(const Vec3& point)>;

// `links` are all of the cell's; those of other patches only tell how far the cell reaches. With
// `whole_share`, a face's links together carry the flow through the cell's whole share of it.
LinkVelocities FindLinkVelocities(const Lattice& lattice, const Int3& cell,
                                  std::span<const CutLink> links, int patch, bool whole_share,
                                  VelocityField velocity);

// A wall as one cell's links see it.
struct WallView {
  // A unit vector, into the fluid.
  Vec3 normal;
  // In cells.
  double distance = 0;
  // The most by which the links show it to stray from that plane, in cells.
  double bend = 0;
};

WallView ViewWall(std::span<const CutLink> links, int patch);

}  // namespace cumulo
