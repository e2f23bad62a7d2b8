#include "worker/grid/sight.h"

#include <cmath>

namespace cumulo {
namespace {

// Both in cells. A point this deep in a body still counts as on it.
constexpr double kOnSurface = 0.02;
constexpr int kFitReach = 3;

}  // namespace

bool Sight::IsWet(const Vec3& point) const {
  return std::ranges::any_of(std::array{1, 2}, [&](int reach) {
    std::vector<Nearby> cells = FindNearby(grid_, point, reach);
    DropHidden({}, kOnSurface, cells);
    return !cells.empty();
  });
}

std::vector<Nearby> Sight::CellsAround(const Vec3& point) const {
  std::vector<Nearby> cells = FindNearby(grid_, point, 2);
  DropHidden({}, 0, cells);
  return cells;
}

std::vector<Nearby> Sight::CellsAbove(const Vec3& point, const Vec3& normal, double lift) const {
  std::vector<Nearby> cells = FindNearby(grid_, point, kFitReach);
  std::erase_if(cells, [&](const Nearby& cell) {
    return Dot(cell.offset, normal) <= 0 || Norm(cell.offset) > kFitReach;
  });
  DropHidden(lift * normal, 0, cells);
  if (std::ranges::none_of(cells, IsClose)) cells.clear();
  return cells;
}

// `eye` is from the point, in cells. A surface within `slack` cells of it hides nothing.
void Sight::DropHidden(const Vec3& eye, double slack, std::vector<Nearby>& cells) const {
  if (cells.empty()) return;
  const Lattice& lattice = grid_.lattice();
  // The same point, in the period of the domain.
  const Vec3 home = lattice.Center(grid_.CellOf(cells[0].id)) - lattice.cell_size * cells[0].offset;
  for (const Solids::Image* image : ImagesNear(home)) {
    std::erase_if(cells, [&](const Nearby& cell) {
      const double length = Norm(eye - cell.offset);
      if (length <= slack) return false;
      const Vec3 from = home + lattice.cell_size * cell.offset - image->shift;
      const Vec3 way = (1 - slack / length) * lattice.cell_size * (eye - cell.offset);
      return image->shape->FirstHit(from, from + way).has_value();
    });
  }
}

std::vector<const Solids::Image*> Sight::ImagesNear(const Vec3& point) const {
  const Lattice& lattice = grid_.lattice();
  const Vec3 at = lattice.Coordinates(point);
  const auto row = [&](int axis, int step) {
    return std::clamp(static_cast<int>(std::lround(at[axis])) + 2 * step, 0,
                      lattice.size[axis] - 1);
  };
  std::vector<const Solids::Image*> images;
  for (int i = 0; i < 9; ++i) {
    solids_.ForEachNear(row(1, i % 3 - 1), row(2, i / 3 - 1), [&](const Solids::Image& image) {
      const bool near =
          at.x > image.reach.min.x - kFitReach && at.x < image.reach.max.x + kFitReach;
      if (near && !std::ranges::contains(images, &image)) images.push_back(&image);
    });
  }
  return images;
}

}  // namespace cumulo
