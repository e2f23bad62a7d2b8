#pragma once

#include "worker/kernels/collision/relaxation.h"
#include "worker/kernels/lattice/storage.h"

namespace cumulo {

// A level's state, with what gives it its meaning.
struct LevelView {
  StateView state;
  BodyForce force;
  Relaxation relaxation;
};

// The values of an array by cell id. `cells` is a CellId, a Row or Places.
template <class Lanes, class T, class Cells>
CUMULO_INLINE auto LoadByCell(const T* by_cell, Cells cells) {
  if constexpr (std::is_same_v<Cells, CellId>) {
    return static_cast<typename Lanes::Scalar>(by_cell[cells]);
  } else if constexpr (std::is_same_v<Cells, Row>) {
    return Lanes::Load(by_cell + cells.first);
  } else {
    return Lanes::Gather(by_cell, cells);
  }
}

}  // namespace cumulo
