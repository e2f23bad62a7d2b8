#pragma once

#include <bit>
#include <span>

#include "worker/grid/conditions.h"
#include "worker/kernels/boundary/links.h"

namespace cumulo {

// The row of a direction among those of a tile.
inline int RowOf(uint32_t directions, int direction) {
  return std::popcount(directions & ((1U << direction) - 1));
}

// The rows of data that a tile takes.
int CountDataRows(const PatchTile& tile, const Condition& condition);

// A tile's rows in the data of all tiles, as DataRows describes them.
class TileData {
 public:
  TileData(const PatchTile& tile, std::span<float> all);

  // `velocity_unit` is in m/s.
  absl::Status FillLane(int lane, const Grid& grid, const CutCell& cell, const CutLinks& cut,
                        const Surface& surface, Condition& condition, double velocity_unit);

  // The mass that a mode's links bring into the fluid each step.
  double Inflow(int mode) const;
  // Makes a mode `own` times itself, plus `steady` times mode 0.
  void Mix(int mode, double own, double steady);

 private:
  float& At(int row, int lane) const { return rows_[static_cast<size_t>(row) * kTileCells + lane]; }
  int FirstRowOf(int mode) const {
    return layout_.motion + (tile_.driven ? mode + 1 : 0) * layout_.in_motion;
  }
  void FillOrientation(int lane, const Grid& grid, const CutCell& cell, const CutLinks& cut,
                       const Surface& surface, const WallLaw& law);

  const PatchTile& tile_;
  DataRows layout_;
  std::span<float> rows_;
};

}  // namespace cumulo
