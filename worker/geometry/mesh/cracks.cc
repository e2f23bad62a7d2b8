// Nearby ends of open edges elect one of them as their post. Each open edge is then extended, by a
// thin strip of faces, to the chain of posts along it. Both sides of a crack reach the same chain.

#include "worker/geometry/mesh/cracks.h"

#include <utility>

#include "worker/geometry/interval.h"
#include "worker/geometry/mesh/box_tree.h"

namespace cumulo {
namespace {

class Posts {
 public:
  Posts(const std::vector<Vec3>& vertices, const std::vector<Edge>& open, double width)
      : vertices_(vertices),
        width_(width),
        ends_(Ends(open)),
        tree_(ends_.size(), [&](size_t i) { return Around(ends_[i]); }),
        post_(vertices.size(), kNone) {
    for (uint32_t end : ends_) {
      if (post_[end] != kNone) continue;
      tree_.Search(Grown(Around(end), width), [&](uint32_t i) {
        if (post_[ends_[i]] == kNone) post_[ends_[i]] = end;
      });
    }
  }

  // From the post of the edge's start to the post of its end.
  std::vector<uint32_t> Along(const Edge& edge) const {
    const uint32_t first = post_[edge.from], last = post_[edge.to];
    if (first == last) return {first};
    const Vec3 start = vertices_[edge.from], span = vertices_[edge.to] - start;
    std::vector<std::pair<double, uint32_t>> passed = {{0, first}, {1, last}};
    Bounds region = Around(edge.from);
    Include(region, vertices_[edge.to]);
    tree_.Search(Grown(region, width_), [&](uint32_t i) {
      const uint32_t end = ends_[i];
      if (post_[end] != end || end == first || end == last) return;
      const Vec3 offset = vertices_[end] - start;
      const double t = Dot(offset, span) / Dot(span, span);
      if (t > 0 && t < 1 && Norm(offset - t * span) <= width_) passed.emplace_back(t, end);
    });
    std::ranges::sort(passed);
    std::vector<uint32_t> chain(passed.size());
    std::ranges::transform(passed, chain.begin(), &std::pair<double, uint32_t>::second);
    return chain;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  static std::vector<uint32_t> Ends(const std::vector<Edge>& edges) {
    std::vector<uint32_t> ends;
    for (const Edge& edge : edges) ends.insert(ends.end(), {edge.from, edge.to});
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    return ends;
  }

  Bounds Around(uint32_t vertex) const { return {vertices_[vertex], vertices_[vertex]}; }

  const std::vector<Vec3>& vertices_;
  double width_;
  std::vector<uint32_t> ends_;
  BoxTree tree_;
  std::vector<uint32_t> post_;
};

}  // namespace

std::vector<Edge> BridgeCracks(IndexedMesh& mesh, std::vector<Edge> open, double width) {
  if (open.empty()) return open;
  const Posts posts(mesh.vertices, open, width);
  const size_t first_new = mesh.faces.size();
  for (const Edge& edge : open) {
    std::vector<uint32_t> chain = posts.Along(edge);
    chain.push_back(edge.to);
    for (size_t i = 1; i < chain.size(); ++i) {
      const Face face = {edge.from, chain[i - 1], chain[i]};
      if (!IsCollapsed(face)) mesh.Add(face, mesh.parts[edge.face]);
    }
  }
  AppendEdges(mesh, first_new, open);
  return EdgeGroups(open).Open();
}

}  // namespace cumulo
