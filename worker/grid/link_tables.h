#pragma once

#include <vector>

#include "worker/grid/conditions.h"
#include "worker/kernels/boundary/apply.h"

namespace cumulo {

// In the units of the coarsest level.
struct PatchSize {
  double cells = 0;
  // The sum of its links' lattice weights: a sixth of its area.
  double weight = 0;
  // The mass that its links should bring each step, before any modulation. A moving wall drags a
  // sixth of a cell along, so it has some if its two ends lie on different levels.
  double inflow = 0;
};

// The cut links, packed for the kernels GatherLinks and ApplyLinks, which describe the arrays.
struct LinkTables {
  std::vector<PatchTile> patch_tiles;
  std::vector<CellId> patch_cells;
  std::vector<float> data;
  size_t returned_bytes = 0;
  // The patch tiles before the first of these are for GatherLinks. Each range after it is for a
  // launch of BounceWalls.
  std::vector<size_t> round_ends;

  std::vector<CellTile> cell_tiles;
  std::vector<CellId> cells;
  std::vector<uint32_t> sources;

  // In mixed precision, for UnroundedWords.
  std::vector<CutWord> cut_words;
  size_t unrounded_size = 0;

  // The lattice's.
  double area_share = 1;
  // By patch, of the owned cells, with no inflow.
  std::vector<PatchSize> patch_sizes;

  // What they take on a device.
  size_t bytes() const {
    const size_t words =
        patch_cells.size() + data.size() + unrounded_size + cells.size() + sources.size();
    return 4 * words + returned_bytes + cut_words.size() * sizeof(CutWord) +
           patch_tiles.size() * sizeof(PatchTile) + cell_tiles.size() * sizeof(CellTile);
  }
};

absl::StatusOr<LinkTables> PackLinks(const Grid& grid, const CutLinks& cut,
                                     const std::vector<Surface>& surfaces,
                                     const std::vector<Condition>& conditions, const Plan& plan);

// Adds up the patches' sizes over all levels. It makes each inlet's links bring exactly its flow
// rate, and its other modes nothing. `units` are those of the coarsest level.
std::vector<PatchSize> MeterPatches(std::span<LinkTables* const> levels,
                                    const std::vector<Condition>& conditions, const Units& units);

}  // namespace cumulo
