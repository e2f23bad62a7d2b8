#include "worker/grid/link_tracer.h"

namespace cumulo {
namespace {

// In links: what is this close to a periodic face, half way, lies in it.
constexpr double kSeam = 1e-3;

void KeepFirst(std::optional<PatchHit>& first, const PatchHit& hit) {
  if (!first ||
      std::pair(hit.over_hole, hit.fraction) < std::pair(first->over_hole, first->fraction)) {
    first = hit;
  }
}

}  // namespace

LinkTracer::LinkTracer(const Grid& grid, const Solids& solids, const std::vector<Surface>& surfaces)
    : grid_(grid), lattice_(grid.lattice()), solids_(solids), patches_(surfaces.size()) {
  for (int direction = 0; direction < kDirections; ++direction) {
    links_[direction] = LinkVector(lattice_, StepOf(direction));
  }
  for (int patch = kFaces; patch < std::ssize(surfaces); ++patch) {
    const Surface& surface = surfaces[patch];
    if (surface.part < 0) continue;
    std::vector<int>& of_body = patches_[surface.body];
    of_body.resize(std::max<size_t>(of_body.size(), surface.part + 1), kFaces + surface.body);
    of_body[surface.part] = patch;
  }
}

std::vector<LinkTracer::Near> LinkTracer::FindNear(int y, int z) const {
  std::vector<Near> near;
  std::vector<uint8_t> marks;
  solids_.ForEachNear(y, z, [&](const Solids::Image& image) {
    const auto [first, last] = image.Columns(lattice_.size[0]);
    if (first == last) return;
    marks.assign(last - first, 0);
    image.shape->MarkNearRow(lattice_.Center({first, y, z}) - image.shift, lattice_.cell_size,
                             marks);
    for (int x = first; x < last; ++x) {
      if (marks[x - first] != 0 && grid_.IdOf({x, y, z}) != 0) near.push_back({x, &image});
    }
  });
  std::ranges::sort(near, {}, [](const Near& n) { return std::pair(n.x, n.image); });
  return near;
}

LinkTracer::Star LinkTracer::Trace(const Int3& cell, std::span<const Near> near) const {
  Star star;
  for (const auto& [x, image] : near) {
    std::array<std::optional<Hit>, kDirections - 1> hits;
    image->shape->FirstHits(lattice_.Center(cell) - image->shift, std::span(links_).subspan(1),
                            hits);
    for (int direction = 1; direction < kDirections; ++direction) {
      if (const auto& hit = hits[direction - 1]) KeepFirst(star[direction], OnPatch(*image, *hit));
    }
  }
  return star;
}

std::optional<PatchHit> LinkTracer::Follow(const Int3& cell, const Int3& step,
                                           const Star& star) const {
  const Int3 end = Neighbour(lattice_, cell, step);
  Int3 within = step;
  for (int axis = 0; axis < lattice_.dimensions; ++axis) {
    if (end[axis] != cell[axis] + step[axis]) within[axis] = 0;
  }
  std::optional<PatchHit> hit =
      within == step ? star[DirectionOf(step)] : FollowAcross(step, within, end, star);
  if (grid_.IdOf(end) != 0) {
    if (!hit || hit->over_hole) return std::nullopt;
    hit->thin = true;
    return hit;
  }
  if (hit || !grid_.territory().active.Has(end)) return hit;
  // It meets a body just where a periodic face cuts that off.
  if (const auto& alongside = star[DirectionOf(within)]) return alongside;
  Vec3 across = links_[DirectionOf(step)] - links_[DirectionOf(within)];
  if (across == Vec3()) across = links_[DirectionOf(step)];
  return PatchHit{kFaces + BodyAt(end), 0.5, -1 * Normalized(across)};
}

PatchHit LinkTracer::OnPatch(const Solids::Image& image, const Hit& hit) const {
  const std::vector<int>& of_body = patches_[image.body];
  return {hit.part < std::ssize(of_body) ? of_body[hit.part] : kFaces + image.body, hit.fraction,
          hit.normal, hit.over_hole, image.shape->vessel()};
}

// `within` is the part of the step that crosses no periodic face.
std::optional<PatchHit> LinkTracer::FollowAcross(const Int3& step, const Int3& within,
                                                 const Int3& end, const Star& star) const {
  const Vec3& link = links_[DirectionOf(step)];
  if (const auto& near = star[DirectionOf(step)]; near && near->fraction <= 0.5 + kSeam) {
    // A vessel that ends in a periodic face goes on from the other side.
    const Vec3 across = link - links_[DirectionOf(within)];
    const bool seam = near->fraction > 0.5 - kSeam && near->in_vessel &&
                      Dot(near->normal, across) < -0.999 * lattice_.cell_size;
    if (!seam) return near;
  }
  constexpr double kRest = 0.5 - kSeam;
  std::optional<PatchHit> first;
  solids_.ForEachNear(end[1], end[2], [&](const Solids::Image& image) {
    if (!image.Reaches(0, end[0])) return;
    const Vec3 to = lattice_.Center(end) - image.shift;
    if (std::optional<Hit> hit = image.shape->FirstHit(to - kRest * link, to)) {
      hit->fraction = 1 - kRest * (1 - hit->fraction);
      KeepFirst(first, OnPatch(image, *hit));
    }
  });
  return first;
}

// The cell is solid.
int LinkTracer::BodyAt(const Int3& cell) const {
  int body = std::max(solids_.vessel(), 0);
  solids_.ForEachNear(cell[1], cell[2], [&](const Solids::Image& image) {
    if (!image.shape->vessel() && image.shape->Contains(lattice_.Center(cell) - image.shift)) {
      body = image.body;
    }
  });
  return body;
}

}  // namespace cumulo
