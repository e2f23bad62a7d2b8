#pragma once

#include <string>
#include <vector>

#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A line or a plane of probes: evenly spaced points, with both ends of each edge.
struct PointSet {
  // The points along an edge. It may be too many for an int.
  double Count(int edge) const;
  double size() const { return Count(0) * Count(1); }
  // The first edge runs fastest.
  Vec3 At(int index) const;

  // Its place in the case, and its file among the results.
  std::string field, file;
  Vec3 corner;
  // A line's second edge is zero.
  std::array<Vec3, 2> edges;
  double spacing;
};

// The case's lines, then its planes.
std::vector<PointSet> ListPointSets(const v1::Case& spec);

// A name as it stands in a file's name: with _ for all but letters, digits, and - or . inside it.
std::string FileStem(const std::string& name);

}  // namespace cumulo
