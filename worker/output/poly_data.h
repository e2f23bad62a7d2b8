#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

struct FacetArray {
  std::string name;
  int components = 1;
  std::vector<float> values = {};
};

// A .vtp file of polygons or of lines. Facet i has the corners from first[i] to first[i + 1].
// Corners that coincide become one point.
std::string PolyDataFile(std::span<const Vec3> corners, std::span<const int> first, bool lines,
                         const std::vector<FacetArray>& arrays, bool compressed);

}  // namespace cumulo
