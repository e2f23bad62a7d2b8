#pragma once

#include <vector>

#include "worker/grid/solid_pieces.h"

namespace cumulo {

// The bodies that conduct heat, cut into nodes by the cells of one level.
class SolidGrid {
 public:
  // The nodes of a body.
  struct Block {
    int body;
    int32_t first, end;
    // In its cells.
    double volume;
    CellBox box;
    // By cell of the box; -1 where it has none.
    std::vector<int32_t> nodes;
  };

  SolidGrid() = default;
  // `lattice` covers the whole domain. Faults are CaseErrors.
  static absl::StatusOr<SolidGrid> Cut(const v1::Case& spec, const Scene& scene,
                                       const Lattice& lattice);

  const Lattice& lattice() const { return lattice_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  // By node.
  const std::vector<SolidPiece>& pieces() const { return pieces_; }
  // In m.
  Vec3 Centroid(int32_t node) const;

  // These give -1 if there is none.

  int32_t NodeIn(int body, Int3 cell) const;
  // That of the last body with a piece in the point's cell.
  int32_t NodeAt(const Vec3& point) const;
  // The nearest to a point of a body's surface that is no mere sliver. `from_node` is set to the
  // way from it to the point, in m.
  int32_t NodeBehind(int body, const Vec3& point, Vec3& from_node) const;

 private:
  Int3 CellAt(const Vec3& point) const;

  Lattice lattice_;
  std::vector<Block> blocks_;
  // By body, its block or -1.
  std::vector<int> block_of_;
  std::vector<SolidPiece> pieces_;
};

}  // namespace cumulo
