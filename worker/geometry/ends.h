#pragma once

#include "worker/geometry/scene.h"

namespace cumulo {

// Notes in `facts` the ends of body `index`, a vessel, and gives each of its openings one of them.
absl::Status FindEnds(const v1::Case& spec, int index, const Shape& shape, BodyFacts& facts,
                      std::vector<v1::Warning>& warnings);

}  // namespace cumulo
