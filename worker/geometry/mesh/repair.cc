#include "worker/geometry/mesh/repair.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_sort.h>

#include <map>
#include <numeric>
#include <utility>

#include "worker/geometry/mesh/cracks.h"
#include "worker/geometry/mesh/edges.h"

namespace cumulo {
namespace {

IndexedMesh Weld(const std::vector<Triangle>& triangles) {
  IndexedMesh mesh;
  mesh.faces.reserve(triangles.size());
  absl::flat_hash_map<std::array<double, 3>, uint32_t> indices(triangles.size() / 2);
  const auto index_of = [&](const Vec3& p) {
    const auto [entry, added] = indices.try_emplace({p.x, p.y, p.z}, mesh.vertices.size());
    if (added) mesh.vertices.push_back(p);
    return entry->second;
  };
  for (const auto& [a, b, c] : triangles) {
    const Face face = {index_of(a), index_of(b), index_of(c)};
    if (!IsCollapsed(face)) mesh.faces.push_back(face);
  }
  return mesh;
}

// Keeps one face of each set with the same corners. Returns which of them came in both windings, as
// the wall between two touching solids does.
std::vector<bool> DropDuplicates(std::vector<Face>& faces) {
  for (Face& face : faces) std::ranges::rotate(face, std::ranges::min_element(face));
  const auto corners = [](const Face& f) {
    return std::tuple(f[0], std::min(f[1], f[2]), std::max(f[1], f[2]));
  };
  tbb::parallel_sort(faces, [&](const Face& a, const Face& b) {
    return std::pair(corners(a), a[1]) < std::pair(corners(b), b[1]);
  });
  std::vector<bool> two_sided;
  size_t kept = 0;
  for (const Face& face : faces) {
    if (kept == 0 || corners(face) != corners(faces[kept - 1])) {
      faces[kept++] = face;
      two_sided.push_back(false);
    } else if (face != faces[kept - 1]) {
      two_sided.back() = true;
    }
  }
  faces.resize(kept);
  return two_sided;
}

// Sets of faces, with each face's winding relative to its set's root (union-find with parity).
class Pieces {
 public:
  struct Place {
    uint32_t root;
    bool flipped;
  };

  explicit Pieces(size_t faces) : parents_(faces) {
    for (uint32_t face = 0; face < faces; ++face) parents_[face] = {face, false};
  }

  Place Find(uint32_t face) {
    Place place = {face, false};
    while (parents_[place.root].root != place.root) {
      Place& parent = parents_[place.root];
      parent = {parents_[parent.root].root, parent.flipped != parents_[parent.root].flipped};
      place = {parent.root, place.flipped != parent.flipped};
    }
    return place;
  }

  // Does nothing if the two are in one piece already.
  void Join(uint32_t face, uint32_t other, bool opposite) {
    const Place a = Find(face), b = Find(other);
    if (a.root == b.root) return;
    parents_[std::max(a.root, b.root)] = {std::min(a.root, b.root),
                                          opposite != (a.flipped != b.flipped)};
  }

 private:
  std::vector<Place> parents_;
};

Pieces FindPieces(const EdgeGroups& groups, const std::vector<bool>& two_sided) {
  Pieces pieces(two_sided.size());
  groups.ForEach([&](std::span<const Edge> edges) {
    if (edges.size() == 2)
      pieces.Join(edges[0].face, edges[1].face, edges[0].from == edges[1].from);
  });
  // Where more faces meet, only the file's own windings can tell what belongs together.
  groups.ForEach([&](std::span<const Edge> all) {
    if (all.size() <= 2) return;
    std::vector<Edge> edges(all.begin(), all.end());
    std::erase_if(edges, [&](const Edge& edge) { return two_sided[edge.face]; });
    int balance = 0;
    for (const Edge& edge : edges) balance += edge.direction();
    if (balance != 0) return;
    for (const Edge& edge : edges) pieces.Join(edges[0].face, edge.face, false);
  });
  return pieces;
}

// Edges that faces are still missing, as a map from their start to their end.
using Rim = std::multimap<uint32_t, uint32_t>;

std::map<uint32_t, Rim> FindRims(const EdgeGroups& groups, Pieces& pieces) {
  std::map<uint32_t, Rim> rims;
  std::vector<std::pair<uint32_t, int>> uses;
  groups.ForEach([&](std::span<const Edge> edges) {
    uses.clear();
    for (const Edge& edge : edges) {
      const auto [piece, flipped] = pieces.Find(edge.face);
      uses.emplace_back(piece, flipped ? -edge.direction() : edge.direction());
    }
    std::ranges::sort(uses);
    const auto [low, high] = std::minmax(edges[0].from, edges[0].to);
    int balance = 0;
    for (size_t i = 0; i < uses.size(); ++i) {
      const auto [piece, direction] = uses[i];
      balance += direction;
      if (i + 1 < uses.size() && uses[i + 1].first == piece) continue;
      for (; balance > 0; --balance) rims[piece].emplace(high, low);
      for (; balance < 0; ++balance) rims[piece].emplace(low, high);
    }
  });
  return rims;
}

// As many rim edges leave a vertex as reach it, so a walk along them always closes a loop.
void CapHoles(Rim& rim, IndexedMesh& mesh) {
  std::vector<uint32_t> path;
  absl::flat_hash_map<uint32_t, size_t> positions;
  for (uint32_t vertex = 0; !rim.empty() || !path.empty();) {
    if (path.empty()) vertex = rim.begin()->first;
    positions[vertex] = path.size();
    path.push_back(vertex);
    vertex = rim.extract(rim.lower_bound(vertex)).mapped();
    if (!positions.contains(vertex)) continue;
    const size_t start = positions[vertex];
    mesh.AddPolygon(std::span(path).subspan(start));
    for (; path.size() > start; path.pop_back()) positions.erase(path.back());
  }
}

EdgeGroups GroupEdges(const IndexedMesh& mesh) {
  std::vector<Edge> edges;
  AppendEdges(mesh, 0, edges);
  return EdgeGroups(edges);
}

}  // namespace

ClosedMesh Repair(const std::vector<Triangle>& triangles, double widest_crack) {
  ClosedMesh mesh = {Weld(triangles), {}};
  std::vector<bool> two_sided = DropDuplicates(mesh.faces);
  mesh.first_patch = mesh.faces.size();

  EdgeGroups groups = GroupEdges(mesh);
  std::vector<Edge> open = groups.Open();
  // Narrow cracks first, so that an edge finds its true partner before any other.
  for (double share : {1e-3, 1e-2, 1e-1, 1.0}) {
    open = BridgeCracks(mesh, std::move(open), share * widest_crack);
  }
  if (mesh.faces.size() > mesh.first_patch) groups = GroupEdges(mesh);
  two_sided.resize(mesh.faces.size());

  Pieces pieces = FindPieces(groups, two_sided);
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    const auto [piece, flipped] = pieces.Find(face);
    if (flipped) std::ranges::reverse(mesh.faces[face]);
    mesh.pieces.push_back(piece);
  }
  for (auto& [piece, rim] : FindRims(groups, pieces)) {
    CapHoles(rim, mesh);
    mesh.pieces.resize(mesh.faces.size(), piece);
  }
  return mesh;
}

}  // namespace cumulo
