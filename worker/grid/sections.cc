#include "worker/grid/sections.h"

#include <cmath>

#include "common/case/wording.h"

namespace cumulo {
namespace {

// Rises from 0 to 1 over `width`, about 0.
double Ramp(double distance, double width) {
  return std::clamp(0.5 + distance / std::max(width, 1e-9), 0., 1.);
}

bool IsOpen(const Surface& surface) {
  return surface.rule == Rule::kInlet || surface.rule == Rule::kOutlet;
}

// A cell's area is the central difference of a smooth step across the plane. Along each row of
// cells those add up to 1, so a uniform flow is exact at any angle, and the result is a mean over
// parallel planes, which all carry the same flow in a duct. A level takes the part of the plane
// that it owns, with the cells to both sides of that.
class SectionCutter {
 public:
  SectionCutter(const v1::Section& section, const Territories& levels, const Grid& grid,
                const std::vector<Surface>& surfaces)
      : section_(section),
        levels_(levels),
        grid_(grid),
        lattice_(grid.lattice()),
        normal_(Normalized(Vec3::From(section.normal()))),
        point_(Vec3::From(section.point())) {
    for (int face = 0; face < 2 * lattice_.dimensions; ++face) {
      goes_on_[face] = lattice_.periodic[face / 2] || IsOpen(surfaces[face]);
    }
  }

  std::vector<SectionCell> Cut() const {
    int a = 0;
    for (int axis = 1; axis < 3; ++axis) {
      if (std::abs(normal_[axis]) > std::abs(normal_[a])) a = axis;
    }
    const int b = (a + 1) % 3, c = (a + 2) % 3;
    std::vector<SectionCell> cells;
    Int3 cell;
    for (cell[c] = First(c); cell[c] <= Last(c); ++cell[c]) {
      for (cell[b] = First(b); cell[b] <= Last(b); ++cell[b]) {
        cell[a] = 0;
        const double meeting = std::clamp(-Height(cell) / normal_[a], -1e9, 1e9);
        const auto middle = static_cast<int>(std::lround(meeting));
        const int last = std::min(Last(a), middle + kReach);
        for (cell[a] = std::max(First(a), middle - kReach); cell[a] <= last; ++cell[a]) {
          AddCell(cell, cells);
        }
      }
    }
    return cells;
  }

 private:
  // No cell further from the plane, along the axis nearest to its normal, has a share.
  static constexpr int kReach = 2;

  // Past a periodic face the cells repeat, and past an open one the last cell stands for them.
  int First(int axis) const { return goes_on_[2 * axis] ? -kReach : 0; }
  int Last(int axis) const {
    return lattice_.size[axis] - 1 + (goes_on_[2 * axis + 1] ? kReach : 0);
  }

  // In cells.
  double Height(const Int3& cell) const {
    return Dot(lattice_.Center(cell) - point_, normal_) / lattice_.cell_size;
  }

  // How much of a cell about this point of the plane is within the section's bounds.
  double Coverage(const Vec3& foot) const {
    const double dx = lattice_.cell_size;
    double coverage = section_.has_radius() ? Ramp(section_.radius() - Norm(foot - point_), dx) : 1;
    for (int axis = 0; axis < lattice_.dimensions; ++axis) {
      const double width = dx * std::sqrt(std::max(0., 1 - normal_[axis] * normal_[axis]));
      if (width < 1e-6 * dx) continue;
      const double low = lattice_.origin[axis], high = low + lattice_.size[axis] * dx;
      double from = goes_on_[2 * axis] ? low : -HUGE_VAL;
      double to = goes_on_[2 * axis + 1] ? high : HUGE_VAL;
      if (section_.has_box()) {
        const v1::Box& box = section_.box();
        if (box.min(axis) > lattice_.domain.min[axis]) from = box.min(axis);
        if (box.max(axis) < lattice_.domain.max[axis]) to = box.max(axis);
      }
      coverage *= std::max(0., Ramp(foot[axis] - from, width) + Ramp(to - foot[axis], width) - 1);
    }
    return coverage;
  }

  // How much of it this level owns.
  double OwnedShare(const Vec3& foot) const {
    if (levels_.size() == 1) return 1;
    constexpr int kPoints = 6;
    const Vec3 first = Normalized(Cross(normal_, Vec3::Unit(std::abs(normal_.z) < 0.9 ? 2 : 0)));
    const Vec3 second = Cross(normal_, first);
    const auto offset = [&](int i) { return lattice_.cell_size * ((i + 0.5) / kPoints - 0.5); };
    int owned = 0;
    for (int i = 0; i < kPoints * kPoints; ++i) {
      const Vec3 point = foot + offset(i % kPoints) * first + offset(i / kPoints) * second;
      owned += Locate(levels_, point).level == lattice_.level ? 1 : 0;
    }
    return owned / double{kPoints * kPoints};
  }

  void AddCell(const Int3& cell, std::vector<SectionCell>& cells) const {
    Int3 source = lattice_.Wrap(cell);
    for (int axis = 0; axis < 3; ++axis) {
      source[axis] = std::clamp(source[axis], 0, lattice_.size[axis] - 1);
    }
    const double height = Height(cell);
    Vec3 foot = lattice_.Center(cell) - height * lattice_.cell_size * normal_;
    // A plane that lies on a seam must not go to either level by rounding.
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(normal_[axis]) == 1) foot[axis] = point_[axis];
    }
    if (grid_.IdOf(source) == 0) return;
    const double coverage = Coverage(foot) * OwnedShare(foot);
    SectionCell share = {grid_.IdOf(source), {}, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const double rise = Ramp(height + normal_[axis], 1) - Ramp(height - normal_[axis], 1);
      share.area[axis] = static_cast<float>(coverage * rise / 2);
      share.weight += static_cast<float>(share.area[axis] * normal_[axis]);
    }
    if (share.weight > 0) cells.push_back(share);
  }

  const v1::Section& section_;
  const Territories& levels_;
  const Grid& grid_;
  const Lattice& lattice_;
  Vec3 normal_;
  Vec3 point_;
  std::array<bool, kFaces> goes_on_ = {};
};

void AddSection(const std::vector<SectionCell>& cells, double area, SectionTables& tables) {
  const size_t tiles = (cells.size() + SumSections::kTile - 1) / SumSections::kTile;
  tables.section_of_tile.insert(tables.section_of_tile.end(), tiles,
                                static_cast<int>(tables.areas.size()));
  tables.cells.insert(tables.cells.end(), cells.begin(), cells.end());
  tables.cells.resize(tables.section_of_tile.size() * SumSections::kTile);
  tables.areas.push_back(area);
}

// The slope between the last two cells, carried on to the face. Some thousands of them tell its
// mean.
void AddFace(int face, const Grid& grid, SectionTables& tables) {
  constexpr int kMostAlongAnEdge = 128;
  const Lattice& lattice = grid.lattice();
  const int a = face / 2, b = (a + 1) % 3, c = (a + 2) % 3;
  const auto stride = [&](int axis) { return lattice.size[axis] / kMostAlongAnEdge + 1; };
  const int area = stride(b) * stride(c);
  const auto distance = static_cast<float>(area * lattice.face_distance[face]);
  std::vector<SectionCell> cells;
  Int3 outer;
  outer[a] = face % 2 == 0 ? 0 : lattice.size[a] - 1;
  for (outer[c] = stride(c) / 2; outer[c] < lattice.size[c]; outer[c] += stride(c)) {
    for (outer[b] = stride(b) / 2; outer[b] < lattice.size[b]; outer[b] += stride(b)) {
      Int3 inner = outer;
      inner[a] += face % 2 == 0 ? 1 : -1;
      if (!grid.Owns(grid.IdOf(outer)) || grid.IdOf(inner) == 0) continue;
      cells.push_back({grid.IdOf(outer), {}, distance});
      cells.push_back({grid.IdOf(inner), {}, -distance});
    }
  }
  AddSection(cells, lattice.area_share() * area * static_cast<double>(cells.size()) / 2, tables);
}

}  // namespace

absl::StatusOr<std::vector<SectionTables>> CutSections(const v1::Case& spec, const Layout& layout,
                                                       const std::vector<Surface>& surfaces) {
  std::vector<SectionTables> tables(layout.levels.size());
  for (int i = 0; i < spec.sections_size(); ++i) {
    const v1::Section& section = spec.sections(i);
    if (std::ranges::contains(surfaces, section.name(), &Surface::name)) {
      return CaseError(ItemPath("sections", i) + ".name",
                       QuotedExcerpt(section.name()) + " names a surface too; choose another name");
    }
    bool wet = false;
    for (size_t level = 0; level < tables.size(); ++level) {
      const Grid& grid = *layout.levels[level].grid;
      const auto cells = SectionCutter(section, layout.territories, grid, surfaces).Cut();
      double area = 0;
      for (const SectionCell& cell : cells) area += cell.weight;
      AddSection(cells, area * grid.lattice().area_share(), tables[level]);
      wet |= area > 0;
    }
    if (!wet) {
      return CaseError(ItemPath("sections", i),
                       "meets no fluid; move its point, or widen its radius or box");
    }
  }
  for (size_t level = 0; level < tables.size(); ++level) {
    for (int face = 0; face < kFaces; ++face) {
      if (IsOpen(surfaces[face])) {
        AddFace(face, *layout.levels[level].grid, tables[level]);
      } else {
        AddSection({}, 0, tables[level]);
      }
    }
  }
  return tables;
}

}  // namespace cumulo
