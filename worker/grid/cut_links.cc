#include "worker/grid/cut_links.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <optional>

namespace cumulo {
namespace {

using Images = std::vector<const Solids::Image*>;

struct Hit {
  int patch;
  double fraction;
};

// At an edge, a link meets two surfaces, and the lower rank takes it. An inlet needs all its links
// for its flow rate. A moving wall gives way at both its ends, so that it pumps no mass. What slip
// would reflect there comes from beyond the other surface.
int Rank(const Surface& surface) {
  switch (surface.rule) {
    case Rule::kInlet:
      return 0;
    case Rule::kWall:
      return surface.moving ? 3 : 1;
    case Rule::kOutlet:
      return 2;
    case Rule::kSlip:
      break;
  }
  return 4;
}

int FaceAhead(const Int3& step, int axis) { return 2 * axis + (step[axis] > 0 ? 1 : 0); }

// Finds the cut links of one row of cells.
class RowCutter {
 public:
  RowCutter(const Grid& grid, const Solids& solids, const std::vector<Surface>& surfaces, int y,
            int z)
      : grid_(grid),
        lattice_(grid.lattice()),
        solids_(solids),
        surfaces_(surfaces),
        y_(y),
        z_(z),
        near_(solids.NearRow(y, z)) {}

  void Cut(CutLinks& found) const {
    for (const Solids::Span& span : Candidates()) {
      for (int x = span.begin; x < span.end; ++x) {
        const Int3 cell = {x, y_, z_};
        if (const CellId id = grid_.IdOf(cell); id != 0) CutCellLinks(id, cell, found);
      }
    }
  }

 private:
  // The cells that touch a face or a solid.
  std::vector<Solids::Span> Candidates() const {
    const int width = lattice_.size[0];
    std::vector<Solids::Span> spans = {{0, 1}, {width - 1, width}};
    for (int i = 0; i < 9; ++i) {
      const Int3 row = Neighbour(lattice_, {0, y_, z_}, {0, i % 3 - 1, i / 3 - 1});
      if (!lattice_.Holds(row)) return {{0, width}};
      for (const Solids::Span& span : solids_.Row(row[1], row[2])) {
        spans.push_back({std::max(0, span.begin - 1), std::min(width, span.end + 1)});
      }
    }
    JoinSpans(spans);
    return spans;
  }

  void CutCellLinks(CellId id, const Int3& cell, CutLinks& found) const {
    const size_t first = found.links.size();
    for (int direction = 1; direction < kDirections; ++direction) {
      if (const std::optional<Hit> hit = Follow(cell, StepOf(direction))) {
        found.links.push_back({static_cast<float>(std::clamp(hit->fraction, 1e-6, 1.)),
                               static_cast<uint16_t>(hit->patch), static_cast<uint8_t>(direction),
                               IsPaired(cell, StepOf(direction), hit->patch)});
      }
    }
    const auto count = static_cast<int>(found.links.size() - first);
    if (count > 0) found.cells.push_back({id, cell, first, count});
  }

  std::optional<Hit> Follow(const Int3& cell, const Int3& step) const {
    std::optional<Hit> first;
    const auto consider = [&](const Hit& hit) {
      const auto order = [&](const Hit& h) {
        return std::pair(Rank(surfaces_[h.patch]), h.fraction);
      };
      if (!first || order(hit) < order(*first)) first = hit;
    };
    const Int3 inside = AlongFaces(lattice_, cell, step);
    for (int axis = 0; axis < 3; ++axis) {
      const int face = FaceAhead(step, axis);
      if (inside[axis] == step[axis]) continue;
      // Slip reflects at the edge of the cell.
      consider({face, surfaces_[face].rule == Rule::kSlip ? 0.5 : lattice_.face_distance[face]});
    }
    // A body that touches a face goes on behind it.
    if (grid_.IdOf(Neighbour(lattice_, cell, inside)) == 0) consider(HitBody(cell, inside));
    return first;
  }

  bool IsPaired(const Int3& cell, const Int3& step, int patch) const {
    if (surfaces_[patch].rule != Rule::kOutlet) return surfaces_[patch].rule == Rule::kSlip;
    const Int3 inside = AlongFaces(lattice_, cell, step);
    for (int axis = 0; axis < 3; ++axis) {
      const int face = FaceAhead(step, axis);
      if (inside[axis] != step[axis] && face != patch && surfaces_[face].rule != Rule::kSlip)
        return false;
    }
    return grid_.IdOf(Neighbour(lattice_, cell, inside)) != 0;
  }

  // The step ends in a solid cell.
  Hit HitBody(const Int3& cell, const Int3& step) const {
    const Vec3 link = LinkVector(lattice_, step);
    const Int3 end = Neighbour(lattice_, cell, step);
    std::optional<Hit> first;
    const auto search = [&](const Images& images, const Vec3& from, int x) {
      for (const Solids::Image* image : images) {
        if (x < image->reach.min.x || x > image->reach.max.x) continue;
        const Vec3 start = from - image->shift;
        const std::optional<double> fraction = image->shape->FirstHit(start, start + link);
        if (fraction && (!first || *fraction < first->fraction))
          first = {kFaces + image->body, *fraction};
      }
    };
    search(near_, lattice_.Center(cell), cell[0]);
    const bool wraps =
        Norm(lattice_.Center(end) - lattice_.Center(cell) - link) > lattice_.cell_size / 2;
    if (first && !wraps) return *first;

    // Past a periodic face, the link goes on from the other side.
    const Images far = solids_.NearRow(end[1], end[2]);
    if (wraps) search(far, lattice_.Center(end) - link, end[0]);
    if (first) return *first;
    // It went through a hole in a mesh.
    const auto holder = std::ranges::find_if(far, [&](const Solids::Image* image) {
      return image->shape->Contains(lattice_.Center(end) - image->shift);
    });
    return {kFaces + (holder == far.end() ? far.front() : *holder)->body, 0.5};
  }

  const Grid& grid_;
  const Lattice& lattice_;
  const Solids& solids_;
  const std::vector<Surface>& surfaces_;
  int y_, z_;
  Images near_;
};

}  // namespace

CutLinks FindCutLinks(const Grid& grid, const Solids& solids,
                      const std::vector<Surface>& surfaces) {
  const Int3& size = grid.lattice().size;
  tbb::enumerable_thread_specific<CutLinks> parts;
  tbb::parallel_for(int64_t{0}, int64_t{size[1]} * size[2], [&](int64_t row) {
    RowCutter(grid, solids, surfaces, static_cast<int>(row % size[1]),
              static_cast<int>(row / size[1]))
        .Cut(parts.local());
  });
  CutLinks all;
  for (const CutLinks& part : parts) {
    for (CutCell cell : part.cells) {
      cell.first_link += all.links.size();
      all.cells.push_back(cell);
    }
    all.links.insert(all.links.end(), part.links.begin(), part.links.end());
  }
  tbb::parallel_sort(all.cells, [](const CutCell& a, const CutCell& b) { return a.id < b.id; });
  return all;
}

Vec3 LinkVector(const Lattice& lattice, const Int3& step) {
  Vec3 link;
  for (int axis = 0; axis < lattice.dimensions; ++axis) link[axis] = step[axis] * lattice.cell_size;
  return link;
}

Int3 AlongFaces(const Lattice& lattice, const Int3& cell, Int3 step) {
  for (int axis = 0; axis < 3; ++axis) {
    const int end = cell[axis] + step[axis];
    if (!lattice.periodic[axis] && (end < 0 || end == lattice.size[axis])) step[axis] = 0;
  }
  return step;
}

Vec3 PointOn(const Lattice& lattice, const Int3& cell, const CutLink& link) {
  Vec3 point = lattice.Center(cell) + link.fraction * LinkVector(lattice, StepOf(link.direction));
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = std::clamp(point[axis], lattice.domain.min[axis], lattice.domain.max[axis]);
  }
  return point;
}

}  // namespace cumulo
