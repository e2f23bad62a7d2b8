#pragma once

#include <vector>

#include "worker/grid/grid.h"
#include "worker/grid/layout.h"
#include "worker/grid/surfaces.h"
#include "worker/kernels/measure/sections.h"

namespace cumulo {

// A level's cells of a case's sections, packed for the kernel SumSections. The case's own come
// first. Then there is one for each face, whose mean density is how much the face's exceeds that of
// the cells along it; it is empty unless the face is open.
struct SectionTables {
  std::vector<int> section_of_tile;
  std::vector<SectionCell> cells;
  // By section, in faces of the coarsest cells.
  std::vector<double> areas;
};

// By level. A section that meets no fluid is a CaseError.
absl::StatusOr<std::vector<SectionTables>> CutSections(const v1::Case& spec, const Layout& layout,
                                                       const std::vector<Surface>& surfaces);

}  // namespace cumulo
