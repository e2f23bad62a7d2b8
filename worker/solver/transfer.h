#pragma once

#include <tbb/parallel_for.h>

#include <atomic>
#include <limits>

#include "worker/kernels/kernel.h"
#include "worker/solver/fields.h"

namespace cumulo {

// Moves the flow in a box of cells between host and device, in parts that take little memory.
class Transfer {
 public:
  Transfer(Device& device, const Grid& grid, const CellBox& box)
      : grid_(grid),
        box_(box),
        total_(box.cells()),
        // A small grid's transfers must not add much to its memory.
        ids_(std::clamp<int64_t>(grid.lattice().cells() / 16, 1 << 12, 1 << 20)),
        flows_(ids_.size()),
        device_ids_(device, ids_.size()),
        device_flows_(device, ids_.size()) {}

  // Moves on to the next part, if there is one.
  bool Next() {
    first_ += count_;
    count_ = std::min<int64_t>(ids_.size(), total_ - first_);
    InParallel([&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) ids_[i - first_] = grid_.IdOf(box_.CellAt(i));
    });
    device_ids_.Upload(ids_);
    return count_ > 0;
  }

  // Calls visit(begin, end) on ranges of the part's indices in the box.
  template <class F>
  void InParallel(const F& visit) const {
    tbb::parallel_for(tbb::blocked_range<int64_t>(first_, first_ + count_, 1024),
                      [&](const auto& range) { visit(range.begin(), range.end()); });
  }
  bool IsFluid(int64_t index) const { return ids_[index - first_] != 0; }
  Flow<float>& FlowAt(int64_t index) { return flows_[index - first_]; }

  void Write(Device& device, Level& level) {
    device_flows_.Upload(flows_);
    device.Launch(WriteFlow{count_, count_ * ReadFlow::kBytesACell, level.state(), level.force(),
                            device_ids_.data(), device_flows_.data()});
  }
  // It takes each flow for a scalar's value and gradient.
  void Write(Device& device, Level& level, int scalar) {
    device_flows_.Upload(flows_);
    device.Launch(WriteScalar{count_, count_ * ReadFlow::kBytesACell, level.view(),
                              level.scalar(scalar), device_ids_.data(), device_flows_.data()});
  }
  void Read(Device& device, const Level& level) {
    device.Launch(level.Read(device_ids_, count_, device_flows_));
    device_flows_.Download(flows_);
  }

 private:
  const Grid& grid_;
  CellBox box_;
  int64_t total_;
  int64_t first_ = 0;
  int64_t count_ = 0;
  std::vector<CellId> ids_;
  std::vector<Flow<float>> flows_;
  Buffer<CellId> device_ids_;
  Buffer<Flow<float>> device_flows_;
};

// The lowest index that any thread found at fault.
class FirstFault {
 public:
  void Note(int64_t index) {
    for (int64_t seen = first_; index < seen && !first_.compare_exchange_weak(seen, index);) {
    }
  }
  explicit operator bool() const { return first_ != kNone; }
  int64_t index() const { return first_; }

 private:
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  std::atomic<int64_t> first_ = kNone;
};

}  // namespace cumulo
