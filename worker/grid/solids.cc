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

std::vector<Solids::Span> GapsBetween(std::span<const Solids::Span> spans, int width) {
  std::vector<Solids::Span> gaps;
  int begin = 0;
  for (const Solids::Span& span : spans) {
    if (span.begin > begin) gaps.push_back({begin, span.begin});
    begin = span.end;
  }
  if (begin < width) gaps.push_back({begin, width});
  return gaps;
}

Solids::Span Solids::Image::Columns(int width) const {
  const auto column = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil(x), 0, width));
  };
  return {column(reach.min.x), column(reach.max.x)};
}

Solids::Solids(const Lattice& lattice, const Scene& scene)
    : lattice_(lattice), rows_(RowIndex(0, lattice.size[2])), body_cells_(scene.shapes.size()) {
  for (size_t body = 0; body < scene.shapes.size(); ++body) {
    AddImages(static_cast<int>(body), *scene.shapes[body]);
    if (scene.shapes[body]->vessel()) vessel_ = static_cast<int>(body);
  }
  BundleImages();
  tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t row) {
    FindRow(static_cast<int>(row % lattice.size[1]), static_cast<int>(row / lattice.size[1]));
  });
  for (const std::vector<Span>& row : rows_) cells_ += CountCells(row);
}

void Solids::Fill(int y, int z, Span span, int body) {
  std::vector<Span>& row = rows_[RowIndex(y, z)];
  row.push_back(span);
  JoinSpans(row);
  body_cells_[body] += span.end - span.begin;
  cells_ += span.end - span.begin;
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

void Solids::BundleImages() {
  bundles_.resize(BundleIndex(lattice_.size[1] - 1, lattice_.size[2] - 1) + 1);
  for (size_t index = 0; index < images_.size(); ++index) {
    const Bounds& reach = images_[index].reach;
    const auto row = [&](const Vec3& corner, int axis) {
      return static_cast<int>(std::clamp<double>(corner[axis], 0, lattice_.size[axis] - 1));
    };
    for (int z = row(reach.min, 2) / kBundle * kBundle; z <= row(reach.max, 2); z += kBundle) {
      for (int y = row(reach.min, 1) / kBundle * kBundle; y <= row(reach.max, 1); y += kBundle) {
        bundles_[BundleIndex(y, z)].push_back(static_cast<int>(index));
      }
    }
  }
}

void Solids::FindRow(int y, int z) {
  std::vector<Span> row, of_body, in_vessel;
  const auto add = [&](int body, const std::vector<Span>& spans) {
    if (spans.empty()) return;
    std::atomic_ref(body_cells_[body]) += CountCells(spans);
    row.insert(row.end(), spans.begin(), spans.end());
  };
  int body = 0;
  const auto finish_body = [&] {
    JoinSpans(of_body);
    add(body, of_body);
    of_body.clear();
  };
  ForEachNear(y, z, [&](const Image& image) {
    if (image.body != body) finish_body();
    body = image.body;
    AddSpans(image, y, z, body == vessel_ ? in_vessel : of_body);
  });
  finish_body();
  JoinSpans(in_vessel);
  if (vessel_ >= 0) add(vessel_, GapsBetween(in_vessel, lattice_.size[0]));
  JoinSpans(row);
  rows_[RowIndex(y, z)].assign(row.begin(), row.end());
}

void Solids::AddSpans(const Image& image, int y, int z, std::vector<Span>& spans) const {
  const auto [first, last] = image.Columns(lattice_.size[0]);
  if (first == last) return;
  std::vector<uint8_t> inside(last - first);
  image.shape->ContainsRow(lattice_.Center({first, y, z}) - image.shift, lattice_.cell_size,
                           inside);
  for (auto end = inside.begin(); end != inside.end();) {
    const auto begin = std::find(end, inside.end(), 1);
    end = std::find(begin, inside.end(), 0);
    if (begin == end) break;
    spans.push_back({first + static_cast<int>(begin - inside.begin()),
                     first + static_cast<int>(end - inside.begin())});
  }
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
