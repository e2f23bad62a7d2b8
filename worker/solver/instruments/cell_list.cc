#include "worker/solver/instruments/cell_list.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "worker/kernels/measure/means.h"
#include "worker/solver/image_reader.h"

namespace cumulo {

// Calls visit(id, number in the image).
template <class F>
void CellList::ForEachInRow(int64_t row, const F& visit) const {
  const CellBox& box = view_.box;
  Int3 cell = box.CellAt(row * box.size[0]);
  for (int x = 0; x < box.size[0]; ++x, cell[0] += box.stride) {
    if (const CellId id = setup_.grid->IdOf(cell); id != 0) visit(id, row * box.size[0] + x);
  }
}

CellList::CellList(Device& device, const Setup& setup, const View& view)
    : setup_(setup), view_(view), row_starts_(view.box.cells() / view.box.size[0] + 1) {
  const int64_t rows = std::ssize(row_starts_) - 1;
  tbb::parallel_for(int64_t{0}, rows, [&](int64_t row) {
    ForEachInRow(row, [&](CellId, int64_t) { ++row_starts_[row + 1]; });
  });
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  // At least one tile, since no launch may be empty.
  const HostArray<CellId> ids((row_starts_.back() / kListTile + 1) * kListTile);
  tbb::parallel_for(int64_t{0}, rows, [&](int64_t row) {
    int64_t next = row_starts_[row];
    ForEachInRow(row, [&](CellId id, int64_t) { ids[next++] = id; });
  });
  ids_ = Buffer<CellId>(device, ids.size());
  ids_.Upload(ids);
}

std::string CellList::Describe() const {
  const CellBox& box = view_.box;
  return absl::StrCat(absl::StrJoin(box.first, ","), " ", absl::StrJoin(box.size, ","), " ",
                      box.stride, " ");
}

Image CellList::MakeImage() const {
  Image image = BlankImage(setup_, view_);
  std::ranges::fill(image.solid, 1);
  ForEach([&](int64_t, int64_t place) { image.solid[place] = 0; });
  return image;
}

void CellList::ForEach(const std::function<void(int64_t, int64_t)>& visit) const {
  tbb::parallel_for(int64_t{0}, std::ssize(row_starts_) - 1, [&](int64_t row) {
    int64_t next = row_starts_[row];
    ForEachInRow(row, [&](CellId, int64_t place) { visit(next++, place); });
  });
}

}  // namespace cumulo
