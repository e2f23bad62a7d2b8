#include "worker/geometry/mesh/repair.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <map>
#include <numeric>
#include <utility>

#include "worker/geometry/mesh/cracks.h"
#include "worker/geometry/mesh/edges.h"

namespace cumulo {
namespace {

// Caps of this share of a piece's area make it a sheet. A cup, half a sphere, has 0.5, and a cube
// without its base 0.2.
constexpr double kSheetShare = 0.45;
// The caps' net area, as a share of the piece's, from which it counts as flat.
constexpr double kFlatShare = 0.9;

IndexedMesh Weld(const Soup& soup) {
  const std::vector<Triangle>& triangles = soup.triangles;
  IndexedMesh mesh;
  mesh.faces.reserve(triangles.size());
  absl::flat_hash_map<std::array<double, 3>, uint32_t> indices(triangles.size() / 2);
  const auto index_of = [&](const Vec3& p) {
    const auto [entry, added] = indices.try_emplace({p.x, p.y, p.z}, mesh.vertices.size());
    if (added) mesh.vertices.push_back(p);
    return entry->second;
  };
  for (size_t i = 0; i < triangles.size(); ++i) {
    const auto& [a, b, c] = triangles[i];
    const Face face = {index_of(a), index_of(b), index_of(c)};
    if (!IsCollapsed(face)) mesh.Add(face, soup.parts[i]);
  }
  return mesh;
}

// Keeps one face of each set with the same corners. Returns which of them came in both windings, as
// the wall between two touching solids does.
std::vector<bool> DropDuplicates(IndexedMesh& mesh) {
  // The corners in rising order, then the part and the winding.
  using Key = std::array<uint32_t, 4>;
  std::vector<Key> keys(mesh.faces.size());
  tbb::parallel_for(size_t{0}, keys.size(), [&](size_t i) {
    Face f = mesh.faces[i];
    std::ranges::rotate(f, std::ranges::min_element(f));
    const uint32_t reversed = f[1] > f[2] ? 1 : 0;
    keys[i] = {f[0], f[1 + reversed], f[2 - reversed], 2 * mesh.parts[i] + reversed};
  });
  tbb::parallel_sort(keys);
  mesh.faces.clear();
  mesh.parts.clear();
  std::vector<bool> two_sided;
  for (size_t i = 0; i < keys.size(); ++i) {
    const Key& key = keys[i];
    const uint32_t reversed = key[3] % 2;
    if (i == 0 || !std::equal(key.begin(), key.end() - 1, keys[i - 1].begin())) {
      mesh.Add({key[0], key[1 + reversed], key[2 - reversed]}, key[3] / 2);
      two_sided.push_back(false);
    } else if (reversed != keys[i - 1][3] % 2) {
      two_sided.back() = true;
    }
  }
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

// Edges that faces are still missing, by their start. Each has the face that it borders on.
using Rim = std::multimap<uint32_t, Edge>;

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
      for (; balance > 0; --balance) rims[piece].emplace(high, Edge{high, low, edges[0].face});
      for (; balance < 0; ++balance) rims[piece].emplace(low, Edge{low, high, edges[0].face});
    }
  });
  return rims;
}

// As many rim edges leave a vertex as reach it, so a walk along them always closes a loop.
// Visits each loop, with a face that it borders on.
void ForEachLoop(Rim& rim, absl::FunctionRef<void(std::span<const uint32_t>, uint32_t)> visit) {
  std::vector<uint32_t> path;
  absl::flat_hash_map<uint32_t, size_t> positions;
  for (uint32_t vertex = 0; !rim.empty() || !path.empty();) {
    if (path.empty()) vertex = rim.begin()->first;
    positions[vertex] = path.size();
    path.push_back(vertex);
    const Edge edge = rim.extract(rim.lower_bound(vertex)).mapped();
    vertex = edge.to;
    if (!positions.contains(vertex)) continue;
    const size_t start = positions[vertex];
    visit(std::span(path).subspan(start), edge.face);
    for (; path.size() > start; path.pop_back()) positions.erase(path.back());
  }
}

// Caps a piece's holes, and tells whether it did: a sheet is left open.
bool CapHoles(Rim& rim, double area, uint32_t file_parts, const RepairOptions& options,
              RepairedMesh& mesh) {
  const size_t first = mesh.faces.size();
  int holes = 0;
  double cap_area = 0;
  Vec3 net_area;
  ForEachLoop(rim, [&](std::span<const uint32_t> loop, uint32_t neighbour) {
    size_t face = mesh.faces.size();
    mesh.AddPolygon(loop,
                    options.vessel ? file_parts + mesh.holes + holes++ : mesh.parts[neighbour]);
    Vec3 cap;
    for (; face < mesh.faces.size(); ++face) {
      cap += ElementOf(mesh.triangle(face), options.dimensions).area;
    }
    cap_area += Norm(cap);
    net_area += cap;
  });
  const bool flat = Norm(net_area) > kFlatShare * area;
  // The ends of a short pipe are large, but only a baffle's cap could lie along it.
  if (options.vessel ? !flat : cap_area <= kSheetShare * area) {
    mesh.holes += holes;
    return true;
  }
  if (!flat) ++mesh.curved_sheets;
  mesh.faces.resize(first);
  mesh.parts.resize(first);
  return false;
}

void CapPieces(std::map<uint32_t, Rim> rims, uint32_t file_parts, const RepairOptions& options,
               RepairedMesh& mesh) {
  mesh.first_cap = mesh.faces.size();
  if (rims.empty()) return;
  // A piece's number is that of one of its faces.
  std::vector<double> areas(mesh.first_cap);
  for (size_t face = 0; face < mesh.first_cap; ++face) {
    areas[mesh.pieces[face]] += Norm(ElementOf(mesh.triangle(face), options.dimensions).area);
  }
  std::vector<bool> sheets(mesh.first_cap);
  for (auto& [piece, rim] : rims) {
    sheets[piece] = !CapHoles(rim, areas[piece], file_parts, options, mesh);
    mesh.pieces.resize(mesh.faces.size(), piece);
  }
  for (uint32_t& piece : mesh.pieces) {
    if (sheets[piece]) piece = RepairedMesh::kSheet;
  }
}

// Bridges cut the corners of a finely divided rim. They belong to the hole's cap, as it lies in
// their plane.
void WidenCaps(RepairedMesh& mesh) {
  constexpr double kLeastCosine = 0.9;
  struct Cap {
    uint32_t part;
    Vec3 normal;
  };
  std::map<uint32_t, Vec3> areas;
  for (size_t face = mesh.first_cap; face < mesh.faces.size(); ++face) {
    areas[mesh.parts[face]] += AreaVector(mesh.triangle(face));
  }
  absl::flat_hash_map<uint32_t, Cap> cap_at;
  const auto add = [&](size_t face) {
    const uint32_t part = mesh.parts[face];
    for (const uint32_t vertex : mesh.faces[face]) cap_at[vertex] = {part, Normalized(areas[part])};
  };
  for (size_t face = mesh.first_cap; face < mesh.faces.size(); ++face) add(face);
  for (size_t face = mesh.first_cap; face-- > mesh.first_bridge;) {
    const Vec3 area = AreaVector(mesh.triangle(face));
    for (const uint32_t vertex : mesh.faces[face]) {
      const auto cap = cap_at.find(vertex);
      if (cap == cap_at.end()) continue;
      if (std::abs(Dot(area, cap->second.normal)) < kLeastCosine * Norm(area)) continue;
      mesh.parts[face] = cap->second.part;
      add(face);
      break;
    }
  }
}

void WindOutwards(RepairedMesh& mesh) {
  std::vector<double> volumes(mesh.first_cap);
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    const uint32_t piece = mesh.pieces[face];
    if (piece == RepairedMesh::kSheet) continue;
    const Triangle triangle = mesh.triangle(face);
    volumes[piece] += Dot(triangle[0] - mesh.vertices[mesh.faces[piece][0]], AreaVector(triangle));
  }
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    const uint32_t piece = mesh.pieces[face];
    if (piece != RepairedMesh::kSheet && volumes[piece] < 0) std::ranges::reverse(mesh.faces[face]);
  }
}

EdgeGroups GroupEdges(const IndexedMesh& mesh) {
  std::vector<Edge> edges;
  AppendEdges(mesh, 0, edges);
  return EdgeGroups(edges);
}

}  // namespace

RepairedMesh Repair(Soup soup, const RepairOptions& options) {
  RepairedMesh mesh = {Weld(soup), {}};
  const auto file_parts = static_cast<uint32_t>(soup.part_names.size());
  soup = {};
  std::vector<bool> two_sided = DropDuplicates(mesh);
  mesh.first_bridge = mesh.faces.size();

  EdgeGroups groups = GroupEdges(mesh);
  std::vector<Edge> open = groups.Open();
  // Narrow cracks first, so that an edge finds its true partner before any other.
  for (double share : {1e-3, 1e-2, 1e-1, 1.0}) {
    open = BridgeCracks(mesh, std::move(open), share * options.widest_crack);
  }
  if (mesh.faces.size() > mesh.first_bridge) groups = GroupEdges(mesh);
  two_sided.resize(mesh.faces.size());

  Pieces pieces = FindPieces(groups, two_sided);
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    const auto [piece, flipped] = pieces.Find(face);
    if (flipped) std::ranges::reverse(mesh.faces[face]);
    mesh.pieces.push_back(piece);
  }
  CapPieces(FindRims(groups, pieces), file_parts, options, mesh);
  if (options.vessel) WidenCaps(mesh);
  WindOutwards(mesh);
  return mesh;
}

}  // namespace cumulo
