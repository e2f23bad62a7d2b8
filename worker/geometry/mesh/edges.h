#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "worker/geometry/mesh/triangles.h"

namespace cumulo {

// A side of a face, in the direction in which the face runs along it.
struct Edge {
  uint32_t from = 0, to = 0, face = 0;

  int direction() const { return from < to ? 1 : -1; }
};

// Appends the sides of the faces from `first_face` on.
void AppendEdges(const IndexedMesh& mesh, size_t first_face, std::vector<Edge>& edges);

// Edges, grouped by the two vertices that they join.
class EdgeGroups {
 public:
  explicit EdgeGroups(const std::vector<Edge>& edges);

  void ForEach(absl::FunctionRef<void(std::span<const Edge>)> visit) const;
  // The edges that are alone in their group.
  std::vector<Edge> Open() const;

 private:
  std::vector<Edge> sorted_;
};

}  // namespace cumulo
