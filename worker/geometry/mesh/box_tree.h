#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>

#include "common/vec3.h"

namespace cumulo {

// Finds the boxes that overlap a given one. Safe to search from many threads.
class BoxTree {
 public:
  BoxTree(size_t count, absl::FunctionRef<Bounds(size_t)> box_of);
  ~BoxTree();

  // Visits the index of each box that meets `region`, in the same order on every run.
  void Search(const Bounds& region, absl::FunctionRef<void(uint32_t)> visit) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace cumulo
