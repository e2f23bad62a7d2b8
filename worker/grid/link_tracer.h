#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "worker/grid/cut_links.h"

namespace cumulo {

// A Hit, on the surface that takes the link.
struct PatchHit {
  int patch = 0;
  double fraction = 0;
  Vec3 normal;
  bool over_hole = false;
  bool in_vessel = false;
  // Whether the link ends in fluid.
  bool thin = false;
};

// Finds where the links of a grid meet the bodies. Safe to use from many threads.
class LinkTracer {
 public:
  // A cell of a row, and an image that its links may meet.
  struct Near {
    int x;
    const Solids::Image* image;
  };
  // By direction, what a cell's links meet first if there were no faces.
  using Star = std::array<std::optional<PatchHit>, kDirections>;

  LinkTracer(const Grid& grid, const Solids& solids, const std::vector<Surface>& surfaces);

  // In order of x.
  std::vector<Near> FindNear(int y, int z) const;
  // `near` are those of the cell.
  Star Trace(const Int3& cell, std::span<const Near> near) const;
  // What cuts a link that stays in the domain, or comes back into it through periodic faces.
  std::optional<PatchHit> Follow(const Int3& cell, const Int3& step, const Star& star) const;

 private:
  PatchHit OnPatch(const Solids::Image& image, const Hit& hit) const;
  std::optional<PatchHit> FollowAcross(const Int3& step, const Int3& within, const Int3& end,
                                       const Star& star) const;
  int BodyAt(const Int3& cell) const;

  const Grid& grid_;
  const Lattice& lattice_;
  const Solids& solids_;
  std::array<Vec3, kDirections> links_;
  // By body and part, where that is not the body's own patch.
  std::vector<std::vector<int>> patches_;
};

}  // namespace cumulo
