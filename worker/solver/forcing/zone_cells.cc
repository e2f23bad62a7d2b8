#include "worker/solver/forcing/zone_cells.h"

#include <map>

namespace cumulo {
namespace {

// Less is the rounding of a side that lies between two cells.
constexpr double kLeastShare = 1e-9;

class StreetWalker {
 public:
  StreetWalker(const v1::Traffic& traffic, const Grid& grid)
      : traffic_(traffic), grid_(grid), lattice_(grid.lattice()) {}

  std::vector<StreetCell> Walk() {
    for (int i = 1; i < traffic_.points_size(); ++i) {
      from_ = Vec3::From(traffic_.points(i - 1).at());
      step_ = Vec3::From(traffic_.points(i).at()) - from_;
      // A slanting stretch's box is mostly empty, and those of its pieces are not.
      const double piece = std::max(traffic_.width(), 8 * lattice_.cell_size);
      const int pieces = static_cast<int>(std::min(std::ceil(Norm(step_) / piece), 1024.));
      for (int k = 0; k < pieces; ++k) {
        const CellBox box = BoxAround(from_ + 1. * k / pieces * step_, step_ / pieces);
        for (int64_t index = 0; index < box.cells(); ++index) {
          Visit(box.CellAt(index), i == 1, i + 1 == traffic_.points_size());
        }
      }
      travelled_ += Norm(step_);
    }
    std::vector<StreetCell> cells;
    cells.reserve(nearest_.size());
    for (const auto& entry : nearest_) cells.push_back(entry.second.cell);
    return cells;
  }

 private:
  struct Candidate {
    StreetCell cell;
    double aside;
  };

  CellBox BoxAround(const Vec3& start, const Vec3& step) const {
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
      const double below = axis < 2 ? traffic_.width() / 2 : 0;
      const double above = axis < 2 ? below : traffic_.height();
      bounds.min[axis] = start[axis] + std::min(step[axis], 0.) - below;
      bounds.max[axis] = start[axis] + std::max(step[axis], 0.) + above;
    }
    return CellsTouching(bounds, lattice_);
  }

  // Where stretches meet or cross, a cell belongs to the nearest.
  void Visit(const Int3& cell, bool first, bool last) {
    const CellId id = grid_.IdOf(cell);
    if (id == 0) return;
    const Vec3 point = lattice_.Center(cell);
    const Vec3 level = {step_.x, step_.y};
    const double reached = Dot(point - from_, level) / Dot(level, level);
    if ((first && reached < 0) || (last && reached >= 1)) return;
    const double along = std::clamp(reached, 0., 1.);
    const Vec3 offset = point - from_ - along * step_;
    const double aside = std::hypot(offset.x, offset.y);
    if (!(aside <= traffic_.width() / 2)) return;
    if (lattice_.dimensions == 3 && (offset.z < 0 || offset.z > traffic_.height())) return;
    const Candidate own = {{{id, 1, point}, Normalized(step_), travelled_ + along * Norm(step_)},
                           aside};
    Candidate& best = nearest_.try_emplace({cell[2], cell[1], cell[0]}, own).first->second;
    if (own.aside < best.aside) best = own;
  }

  const v1::Traffic& traffic_;
  const Grid& grid_;
  const Lattice& lattice_;
  // The stretch at hand, and the length of those before it.
  Vec3 from_, step_;
  double travelled_ = 0;
  // By z, y and x.
  std::map<Int3, Candidate> nearest_;
};

}  // namespace

std::vector<ZoneCell> CellsOf(const ZoneShape& shape, const Grid& grid, bool whole) {
  const Lattice& lattice = grid.lattice();
  const CellBox box = CellsTouching(shape.bounds(), lattice);
  std::vector<ZoneCell> cells;
  for (int64_t index = 0; index < box.cells(); ++index) {
    const Int3 cell = box.CellAt(index);
    const Vec3 point = lattice.Center(cell);
    const double share = whole ? shape.Contains(point) : shape.Share(point, lattice.cell_size);
    const CellId id = share > kLeastShare ? grid.IdOf(lattice.Wrap(cell)) : 0;
    if (id != 0) cells.push_back({id, static_cast<float>(share), point});
  }
  return cells;
}

std::vector<StreetCell> CellsOf(const v1::Traffic& traffic, const Grid& grid) {
  return StreetWalker(traffic, grid).Walk();
}

std::vector<ZoneCell> CellsOf(const v1::Zone& zone, const Grid& grid) {
  if (!zone.has_traffic()) return CellsOf(ZoneShape(zone, grid.lattice()), grid, zone.has_fan());
  std::vector<ZoneCell> cells;
  for (const StreetCell& on : CellsOf(zone.traffic(), grid)) cells.push_back(on.cell);
  return cells;
}

}  // namespace cumulo
