#include "worker/solver/scalars/start.h"

#include <tbb/enumerable_thread_specific.h>

#include "worker/solver/scalars/inputs.h"
#include "worker/solver/transfer.h"

namespace cumulo {
namespace {

// That of an earlier job, or else the case's own. Each thread needs its own copy.
class StartValue {
 public:
  StartValue(const Setup& setup, int scalar)
      : name_(setup.resolved.scalars(scalar).name()),
        formula_(InitialValue(setup.resolved, scalar)) {
    if (!EarlierRange(setup, name_).empty()) earlier_ = &*setup.earlier_flow;
  }

  bool constant() const { return earlier_ == nullptr && formula_.constant(); }
  double operator()(const Vec3& point) {
    const std::optional<double> kept =
        earlier_ == nullptr ? std::nullopt : earlier_->ScalarAt(name_, point);
    return kept ? *kept : formula_(point);
  }

 private:
  std::string name_;
  Formula formula_;
  const EarlierFlow* earlier_ = nullptr;
};

// In the lattice's units. The gradient is the harmonic mean of those on both sides, which is zero
// at a jump (van Leer 1974), and where the formula has no value.
Flow<float> ValueAndGradient(StartValue& formula, const ScalarUnits& units, const Lattice& lattice,
                             const Vec3& point) {
  const double value = formula(point);
  Flow<float> own = {static_cast<float>(units.ToLattice(value)), {}};
  for (int axis = 0; axis < lattice.dimensions && !formula.constant(); ++axis) {
    const Vec3 step = lattice.cell_size * Vec3::Unit(axis);
    const double below = value - formula(point - step), above = formula(point + step) - value;
    if (below * above > 0 && std::isfinite(below + above))
      own.velocity[axis] = static_cast<float>(2 / (1 / below + 1 / above) / units.scale);
  }
  return own;
}

void StartScalar(Device& device, const Setup& setup, int scalar, Level& level) {
  const Lattice& lattice = level.plan().lattice;
  tbb::enumerable_thread_specific<StartValue> copies(StartValue(setup, scalar));
  const CellBox box = {{}, lattice.size};
  for (Transfer transfer(device, level.grid(), box); transfer.Next();) {
    transfer.InParallel([&](int64_t begin, int64_t end) {
      StartValue& formula = copies.local();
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
    for (int i = 0; i < level.scalars().count(); ++i) StartScalar(device, setup, i, level);
  }
  nest.levels()[0].scalars().StartSolids();
}

}  // namespace cumulo
