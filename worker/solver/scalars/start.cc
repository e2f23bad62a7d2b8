#include "worker/solver/scalars/start.h"

#include <tbb/enumerable_thread_specific.h>

#include "common/case/scalars.h"
#include "worker/solver/transfer.h"

namespace cumulo {
namespace {

// In the lattice's units. The gradient is the harmonic mean of those on both sides, which is zero
// at a jump (van Leer 1974), and where the formula has no value.
Flow<float> ValueAndGradient(Formula& formula, const ScalarUnits& units, const Lattice& lattice,
                             const Vec3& point) {
  const double value = formula(point);
  Flow<float> own = {static_cast<float>(units.ToLattice(value)), {}};
  for (int axis = 0; axis < lattice.dimensions && !formula.constant(); ++axis) {
    const Vec3 step = lattice.cell_size * Vec3::Unit(axis);
    const double below = value - formula(point - step), above = formula(point + step) - value;
    if (below * above > 0)
      own.velocity[axis] = static_cast<float>(2 / (1 / below + 1 / above) / units.scale);
  }
  return own;
}

void StartScalar(Device& device, const v1::Case& spec, int scalar, Level& level) {
  const Lattice& lattice = level.plan().lattice;
  tbb::enumerable_thread_specific<Formula> copies(InitialValue(spec, scalar));
  const CellBox box = {{}, lattice.size};
  for (Transfer transfer(device, level.grid(), box); transfer.Next();) {
    transfer.InParallel([&](int64_t begin, int64_t end) {
      Formula& formula = copies.local();
      for (int64_t i = begin; i < end; ++i) {
        if (!transfer.IsFluid(i)) continue;
        transfer.FlowAt(i) = ValueAndGradient(formula, level.plan().scalars[scalar], lattice,
                                              lattice.Center(box.CellAt(i)));
      }
    });
    transfer.Write(device, level, scalar);
  }
}

}  // namespace

void StartScalars(Device& device, const Setup& setup, Nest& nest) {
  for (Level& level : nest.levels()) {
    for (int i = 0; i < level.scalars().count(); ++i) StartScalar(device, setup.resolved, i, level);
  }
  nest.levels()[0].scalars().StartSolids();
}

}  // namespace cumulo
