#pragma once

#include <vector>

#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// Sheets, and closed pieces that are wound outwards. They may overlap.
struct RepairedMesh : IndexedMesh {
  static constexpr uint32_t kSheet = UINT32_MAX;
  // The closed piece of each face, or kSheet.
  std::vector<uint32_t> pieces;
  // The file's own faces are followed by those that bridge cracks, and those that cap holes.
  size_t first_bridge = 0;
  size_t first_cap = 0;
  // In a vessel, each hole's cap is a part of its own, after those of the file.
  int holes = 0;
  // The sheets that are not flat, and so might have been meant to enclose something.
  int curved_sheets = 0;
};

struct RepairOptions {
  double widest_crack = 0;
  bool vessel = false;
  int dimensions = 3;
};

// Welds vertices, drops duplicates, bridges cracks, orients each piece and caps its holes. A piece
// that is too open to enclose anything is a sheet.
RepairedMesh Repair(Soup soup, const RepairOptions& options);

}  // namespace cumulo
