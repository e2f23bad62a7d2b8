#include "worker/grid/solids.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <cmath>
#include <numeric>

namespace cumulo {

Span Solids::Image::Columns(int width) const {
  const auto column = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil(x), 0, width));
  };
  return {column(reach.min.x), column(reach.max.x)};
}

Solids::Solids(std::shared_ptr<const Territory> territory, const Scene& scene)
    : territory_(std::move(territory)),
      lattice_(territory_->lattice),
      rows_(RowIndex(0, lattice_.size[2])),
      body_cells_(scene.shapes.size()) {
  for (size_t body = 0; body < scene.shapes.size(); ++body) {
    AddImages(static_cast<int>(body), *scene.shapes[body]);
    if (scene.shapes[body]->vessel()) vessel_ = static_cast<int>(body);
  }
  BundleImages();
  tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t row) {
    FindRow(static_cast<int>(row % lattice_.size[1]), static_cast<int>(row / lattice_.size[1]));
  });
}

void Solids::Fill(int y, int z, Span span, int body) {
  Spans& row = rows_[RowIndex(y, z)];
  row.push_back(span);
  JoinSpans(row);
  const int64_t owned = CountOwned(y, z, {&span, 1});
  if (owned > 0) body_cells_[body] += owned;
  cells_ += owned;
}

int64_t Solids::CountOwned(int y, int z, std::span<const Span> spans) const {
  return CountCells(SharedBy(spans, territory_->owned.Row(y, z)));
}

void Solids::AddImages(int body, const Shape& shape) {
  const Bounds bounds = shape.bounds();
  const Vec3 margin = {1.001, 1.001, 1.001};
  for (const Vec3& shift : PeriodicShifts(bounds, lattice_)) {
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
  Spans row = GapsBetween(territory_->active.Row(y, z), lattice_.size[0]), of_body, in_vessel;
  const auto add = [&](int body, const Spans& spans) {
    if (spans.empty()) return;
    std::atomic_ref(body_cells_[body]) += CountOwned(y, z, spans);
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
  if (!row.empty()) std::atomic_ref(cells_) += CountOwned(y, z, row);
  rows_[RowIndex(y, z)].assign(row.begin(), row.end());
}

void Solids::AddSpans(const Image& image, int y, int z, Spans& spans) const {
  const Span columns = image.Columns(lattice_.size[0]);
  for (const auto [first, last] : SharedBy({&columns, 1}, territory_->active.Row(y, z))) {
    std::vector<uint8_t> inside(last - first);
    image.shape->ContainsRow(lattice_.Center({first, y, z}) - image.shift, lattice_.cell_size,
                             inside);
    std::ranges::copy(MarkedSpans(inside, first), std::back_inserter(spans));
  }
}

std::vector<int64_t> Solids::CountFluid(int axis) const {
  // Along x, the counts are gathered as differences from one place to the next.
  std::vector<int64_t> counts(lattice_.size[axis] + 1);
  territory_->owned.ForEachSpan([&](int y, int z, Span owned) {
    for (const auto [begin, end] : SharedBy({&owned, 1}, GapsBetween(Row(y, z), owned.end))) {
      if (axis > 0) {
        counts[axis == 1 ? y : z] += end - begin;
      } else {
        ++counts[begin];
        --counts[end];
      }
    }
  });
  if (axis == 0) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

}  // namespace cumulo
