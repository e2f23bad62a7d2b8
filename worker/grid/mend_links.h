#pragma once

#include "worker/grid/cut_links.h"

namespace cumulo {

// Each cell finds its links alone, so two may disagree about what they share. This makes the way
// back along a thin link cut too, and leaves no paired link without a partner that is paired.
void MendLinks(const Grid& grid, const std::vector<Surface>& surfaces, CutLinks& cut);

}  // namespace cumulo
