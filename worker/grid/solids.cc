#include "worker/grid/solids.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <cmath>
#include <numeric>

namespace cumulo {
namespace {

int64_t CountCells(std::span<const Solids::Span> spans) {
  int64_t cells = 0;
  for (const Solids::Span& span : spans) cells += span.end - span.begin;
  return cells;
}

}  // namespace

void JoinSpans(std::vector<Solids::Span>& spans) {
  std::ranges::sort(spans, {}, &Solids::Span::begin);
  size_t kept = 0;
  for (const Solids::Span span : spans) {
    if (kept > 0 && span.begin <= spans[kept - 1].end) {
      spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
    } else {
      spans[kept++] = span;
    }
  }
  spans.resize(kept);
}

Solids::Solids(const Lattice& lattice, const Scene& scene)
    : lattice_(lattice), rows_(RowIndex(0, lattice.size[2])), body_cells_(scene.shapes.size()) {
  for (size_t body = 0; body < scene.shapes.size(); ++body) {
    AddImages(static_cast<int>(body), *scene.shapes[body]);
  }
  tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t row) {
    const auto y = static_cast<int>(row % lattice.size[1]);
    const auto z = static_cast<int>(row / lattice.size[1]);
    const std::vector<const Image*> near = NearRow(y, z);
    std::vector<Span> of_body;
    for (size_t i = 0; i < near.size(); ++i) {
      std::ranges::copy(FindSpans(*near[i], y, z), std::back_inserter(of_body));
      if (i + 1 < near.size() && near[i + 1]->body == near[i]->body) continue;
      JoinSpans(of_body);
      std::atomic_ref(body_cells_[near[i]->body]) += CountCells(of_body);
      std::ranges::copy(of_body, std::back_inserter(rows_[row]));
      of_body.clear();
    }
    JoinSpans(rows_[row]);
  });
  for (const std::vector<Span>& row : rows_) cells_ += CountCells(row);
}

void Solids::AddImages(int body, const Shape& shape) {
  const Bounds bounds = shape.bounds();
  const Bounds& domain = lattice_.domain;
  for (int copy = 0; copy < 27; ++copy) {
    const Int3 periods = {copy % 3 - 1, copy / 3 % 3 - 1, copy / 9 - 1};
    Vec3 shift;
    bool wanted = true;
    for (int axis = 0; axis < 3; ++axis) {
      if (periods[axis] == 0) continue;
      shift[axis] = periods[axis] * lattice_.size[axis] * lattice_.cell_size;
      // A body that spans the whole period is cut off by the faces; any other wraps round.
      const bool below = bounds.min[axis] <= domain.min[axis];
      const bool above = bounds.max[axis] >= domain.max[axis];
      const bool touches =
          bounds.max[axis] > domain.min[axis] && bounds.min[axis] < domain.max[axis];
      wanted &= axis < lattice_.dimensions && lattice_.periodic[axis] && touches &&
                (periods[axis] > 0 ? below && !above : above && !below);
    }
    if (!wanted) continue;
    const Vec3 margin = {1.001, 1.001, 1.001};
    images_.push_back({body,
                       &shape,
                       shift,
                       {lattice_.Coordinates(bounds.min + shift) - margin,
                        lattice_.Coordinates(bounds.max + shift) + margin}});
  }
}

std::vector<const Solids::Image*> Solids::NearRow(int y, int z) const {
  std::vector<const Image*> near;
  for (const Image& image : images_) {
    const Bounds& reach = image.reach;
    if (y >= reach.min.y && y <= reach.max.y && z >= reach.min.z && z <= reach.max.z) {
      near.push_back(&image);
    }
  }
  return near;
}

std::vector<Solids::Span> Solids::FindSpans(const Image& image, int y, int z) const {
  const auto column = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil(x), 0, lattice_.size[0]));
  };
  const int first = column(image.reach.min.x);
  std::vector<uint8_t> inside(column(image.reach.max.x) - first);
  if (inside.empty()) return {};
  image.shape->ContainsRow(lattice_.Center({first, y, z}) - image.shift, lattice_.cell_size,
                           inside);

  std::vector<Span> spans;
  for (auto end = inside.begin(); end != inside.end();) {
    const auto begin = std::find(end, inside.end(), 1);
    end = std::find(begin, inside.end(), 0);
    if (begin == end) break;
    spans.push_back({first + static_cast<int>(begin - inside.begin()),
                     first + static_cast<int>(end - inside.begin())});
  }
  return spans;
}

double Solids::Narrowest(int axis) const {
  // Along x, the counts are gathered as differences from one section to the next.
  std::vector<int64_t> blocked(lattice_.size[axis] + 1);
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (axis > 0) {
      blocked[axis == 1 ? row % lattice_.size[1] : row / lattice_.size[1]] +=
          CountCells(rows_[row]);
      continue;
    }
    for (const Span& span : rows_[row]) {
      ++blocked[span.begin];
      --blocked[span.end];
    }
  }
  if (axis == 0) std::partial_sum(blocked.begin(), blocked.end(), blocked.begin());
  const int64_t section = lattice_.cells() / lattice_.size[axis];
  return 1 - static_cast<double>(std::ranges::max(blocked)) / static_cast<double>(section);
}

}  // namespace cumulo
