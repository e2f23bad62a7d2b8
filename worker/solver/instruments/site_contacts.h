#pragma once

#include "worker/solver/setup.h"

namespace cumulo {

// By site of a surface, the contacts of one level whose readings it takes, for SumContacts. A site
// of another level has none.
Stencils<WeightedCell> FindSiteContacts(const Setup& setup, const SurfaceMap& map, int level);

}  // namespace cumulo
