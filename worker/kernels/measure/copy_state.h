#pragma once

#include "worker/kernels/lattice/storage.h"

namespace cumulo {

// Copies the states of consecutive cells to or from a plain array, which is the same on every back
// end. An item is a cell.
struct CopyState {
  static constexpr char kName[] = "copy_state";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  StateView state;
  CellId first;
  // Each cell's units, as they are stored.
  void* plain;
  bool to_plain;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
      if (state.format.words == kConservedWords)
        return this->Copy<Own, kConservedWords>(begin, end);
      WithWords(state.format, [&](auto words) {
        WithMixed<Own>(state, [&](auto mixed) {
          this->Copy<Own, kUnitsOf<decltype(words)::value, mixed.value>>(begin, end);
        });
      });
    });
  }

  template <class Lanes, int kUnits>
  CUMULO_INLINE void Copy(int64_t begin, int64_t end) const {
    auto* cells = static_cast<Values<typename Lanes::Scalar, kUnits>*>(plain);
    Lanes::ForEach(begin, end, [&](int64_t i) {
      const auto cell = static_cast<CellId>(first + i);
      if (to_plain) {
        cells[i] = Lanes::template LoadUnits<kUnits>(state.data, kUnits, cell);
      } else {
        Lanes::StoreUnits(state.data, kUnits, cell, cells[i]);
      }
    });
  }
};

}  // namespace cumulo
