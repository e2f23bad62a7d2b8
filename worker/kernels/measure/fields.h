#pragma once

#include "worker/kernels/scalar/riders.h"

namespace cumulo {

// Reads the flow in listed cells. An item is a cell.
struct ReadFlow {
  static constexpr char kName[] = "read_flow";
  static constexpr int kBytesACell = sizeof(CellId) + 2 * sizeof(Flow<float>);
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  StateView state;
  BodyForce force;
  const CellId* cells;
  Flow<float>* flows;
  // As for FlowAt.
  StateView scalar = {};

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end,
                   [&](int64_t i) { flows[i] = FlowAt<Lanes>(state, force, scalar, cells[i]); });
  }
};

// Sets listed cells to equilibrium, skipping id 0. An item is a cell.
struct WriteFlow {
  static constexpr char kName[] = "write_flow";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  StateView state;
  BodyForce force;
  const CellId* cells;
  const Flow<float>* flows;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t i) {
      if (cells[i] == 0) return;
      SetBase<Lanes>(state, cells[i], Equilibrium(flows[i], force));
    });
  }
};

}  // namespace cumulo
