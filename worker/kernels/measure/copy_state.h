#pragma once

#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// Copies the states of consecutive cells to or from a plain array, which is the same on every back
// end. An item is a cell.
struct CopyState {
  static constexpr char kName[] = "copy_state";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  float* state;
  CellId first;
  float* plain;
  bool to_plain;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    auto* cells = reinterpret_cast<State<Model, float>*>(plain);
    Lanes::ForEach(begin, end, [&](int64_t i) {
      if (to_plain) {
        cells[i] = Lanes::template LoadCell<Model>(state, first + i);
      } else {
        Lanes::template StoreCell<Model>(state, first + i, cells[i]);
      }
    });
  }
};

}  // namespace cumulo
