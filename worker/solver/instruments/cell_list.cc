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
  const CellBox& box = block_.view.box;
  const Grid& grid = *setup_.levels[level()].grid;
  Int3 cell = box.CellAt(row * box.size[0]);
  for (int x = 0; x < box.size[0]; ++x, cell[0] += box.stride) {
    if (const CellId id = grid.IdOf(cell); grid.Owns(id)) visit(id, row * box.size[0] + x);
  }
}

CellList::CellList(Device& device, const Setup& setup, const Block& block)
    : setup_(setup), block_(block), row_starts_(block.view.box.rows() + 1) {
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

std::string Describe(const CellLists& lists) {
  std::string text;
  for (const CellList& list : lists) {
    absl::StrAppend(&text, absl::StrJoin(list.box().first, ","), " ",
                    absl::StrJoin(list.box().size, ","), " ", list.box().stride, " ");
  }
  return text;
}

Image CellList::MakeImage() const {
  Image image = BlankImage(setup_, block_);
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
