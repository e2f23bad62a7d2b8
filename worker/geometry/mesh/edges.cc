#include "worker/geometry/mesh/edges.h"

#include <numeric>
#include <utility>

namespace cumulo {
namespace {

uint32_t Low(const Edge& edge) { return std::min(edge.from, edge.to); }
uint32_t High(const Edge& edge) { return std::max(edge.from, edge.to); }

}  // namespace

void AppendEdges(const IndexedMesh& mesh, size_t first_face, std::vector<Edge>& edges) {
  edges.reserve(edges.size() + 3 * (mesh.faces.size() - first_face));
  for (uint32_t face = first_face; face < mesh.faces.size(); ++face) {
    const auto [a, b, c] = mesh.faces[face];
    edges.insert(edges.end(), {{a, b, face}, {b, c, face}, {c, a, face}});
  }
}

// A counting sort by the lower vertex leaves only a few edges at a time to compare.
EdgeGroups::EdgeGroups(const std::vector<Edge>& edges) : sorted_(edges.size()) {
  if (edges.empty()) return;
  std::vector<size_t> starts(Low(std::ranges::max(edges, {}, Low)) + 2);
  for (const Edge& edge : edges) ++starts[Low(edge)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Edge& edge : edges) sorted_[--starts[Low(edge)]] = edge;
  for (size_t i = 1; i < starts.size(); ++i) {
    std::ranges::sort(sorted_.begin() + starts[i - 1], sorted_.begin() + starts[i], {},
                      [](const Edge& edge) { return std::pair(High(edge), edge.face); });
  }
}

void EdgeGroups::ForEach(absl::FunctionRef<void(std::span<const Edge>)> visit) const {
  for (auto first = sorted_.begin(); first != sorted_.end();) {
    const auto last = std::find_if(first, sorted_.end(), [&](const Edge& edge) {
      return Low(edge) != Low(*first) || High(edge) != High(*first);
    });
    visit({std::exchange(first, last), last});
  }
}

std::vector<Edge> EdgeGroups::Open() const {
  std::vector<Edge> open;
  ForEach([&](std::span<const Edge> group) {
    if (group.size() == 1) open.push_back(group[0]);
  });
  return open;
}

}  // namespace cumulo
