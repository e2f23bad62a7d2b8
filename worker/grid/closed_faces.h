#pragma once

#include <vector>

#include "worker/grid/cut_links.h"

namespace cumulo {

// A face of a fluid cell, numbered like the domain's, through which a link meets a patch.
struct ClosedFace {
  CellId cell;
  uint8_t face;
  uint16_t patch;
};

// In order of cell, those that the fluid mask does not explain: outlets, and both sides of sheets.
std::vector<ClosedFace> FindClosedFaces(const Grid& grid, const CutLinks& cut,
                                        const std::vector<Surface>& surfaces);

}  // namespace cumulo
