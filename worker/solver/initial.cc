#include "worker/solver/initial.h"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>

#include "common/case/scalars.h"
#include "worker/solver/fields.h"
#include "worker/solver/scalars/start.h"
#include "worker/solver/start_up.h"
#include "worker/solver/transfer.h"

namespace cumulo {
namespace {

// The flow at the start, with the pressure measured from that of the lattice at rest. Each thread
// needs its own copy.
class InitialFlow {
 public:
  static absl::StatusOr<InitialFlow> Of(const Setup& setup, const EarlierFlow* solved) {
    const v1::Case& spec = setup.resolved;
    InitialFlow flow;
    flow.solved_ = solved;
    if (solved != nullptr) flow.base_pressure_ = setup.plan.units.pressure_offset;
    CUMULO_ASSIGN_OR_RETURN(
        flow.velocity_,
        VectorFormula::Parse(spec.initial().velocity(), spec.parameters(), "initial.velocity"));
    CUMULO_ASSIGN_OR_RETURN(flow.pressure_, InitialPressure(spec));
    if (GivesPressure(spec)) flow.base_pressure_ = setup.plan.drivers.base_pressure;
    if (setup.earlier_flow) {
      flow.earlier_ = &*setup.earlier_flow;
      flow.base_pressure_ = PressureAtOutlets(setup);
    }
    return flow;
  }

  EarlierFlow::Value At(const Vec3& point) {
    EarlierFlow::Value value = earlier_ != nullptr
                                   ? earlier_->At(point)
                                   : EarlierFlow::Value{velocity_(point), pressure_(point)};
    if (solved_ != nullptr) value.pressure = solved_->At(point).pressure;
    value.pressure -= base_pressure_;
    return value;
  }

 private:
  // The earlier flow's mean pressure where this case's outlets are, or 0 if it has none.
  static double PressureAtOutlets(const Setup& setup) {
    double sum = 0;
    double count = 0;
    for (const LevelSetup& level : setup.levels) {
      const Lattice& lattice = level.plan.lattice;
      for (size_t i = 0; i < level.links.patch_cells.size(); ++i) {
        const CellId id = level.links.patch_cells[i];
        if (level.links.patch_tiles[i / kTileCells].rule != Rule::kOutlet || !level.grid->Owns(id))
          continue;
        sum += lattice.area_share() *
               setup.earlier_flow->At(lattice.Center(level.grid->CellOf(id))).pressure;
        count += lattice.area_share();
      }
    }
    return count == 0 ? 0 : sum / count;
  }

  VectorFormula velocity_;
  Formula pressure_;
  const EarlierFlow* earlier_ = nullptr;
  const EarlierFlow* solved_ = nullptr;
  double base_pressure_ = 0;
};

absl::Status WriteLevel(Device& device, InitialFlow& initial, Level& level) {
  const Lattice& lattice = level.plan().lattice;
  const Units& units = level.plan().units;
  tbb::enumerable_thread_specific<InitialFlow> copies(initial);

  const CellBox box = {{}, lattice.size};
  Transfer transfer(device, level.grid(), box);
  FirstFault fault;
  while (!fault && transfer.Next()) {
    transfer.InParallel([&](int64_t begin, int64_t end) {
      InitialFlow& own = copies.local();
      for (int64_t i = begin; i < end; ++i) {
        if (!transfer.IsFluid(i)) continue;
        const auto [velocity, pressure] = own.At(lattice.Center(box.CellAt(i)));
        if (!std::isfinite(pressure + Dot(velocity, velocity))) fault.Note(i);
        Flow<float>& flow = transfer.FlowAt(i);
        flow.excess_density =
            static_cast<float>(units.ExcessDensity(pressure + units.pressure_offset));
        for (int axis = 0; axis < 3; ++axis) {
          flow.velocity[axis] = static_cast<float>(velocity[axis] / units.velocity());
        }
      }
    });
    transfer.Write(device, level);
  }
  level.Refresh();
  if (!fault) return absl::OkStatus();
  const Vec3 point = lattice.Center(box.CellAt(fault.index()));
  return NotFinite(
      std::isfinite(initial.At(point).pressure) ? "initial.velocity" : "initial.pressure", point,
      lattice.dimensions);
}

absl::StatusOr<EarlierFlow> SolveUnrefined(Device& device, const Setup& unrefined,
                                           v1::Monitors* monitors) {
  Nest nest(device, unrefined);
  CUMULO_RETURN_IF_ERROR(Initialize(device, unrefined, nest, monitors));
  const Lattice& lattice = unrefined.plan.lattice;
  CUMULO_ASSIGN_OR_RETURN(Field field,
                          ReadField(device, unrefined, nest, {lattice, {{}, lattice.size}}, 0));
  return EarlierFlow::Of(std::move(field), lattice);
}

}  // namespace

absl::Status WriteEquilibrium(Device& device, const Setup& setup, Nest& nest,
                              const EarlierFlow* solved) {
  CUMULO_ASSIGN_OR_RETURN(InitialFlow initial, InitialFlow::Of(setup, solved));
  for (Level& level : nest.levels()) CUMULO_RETURN_IF_ERROR(WriteLevel(device, initial, level));
  return absl::OkStatus();
}

namespace {

absl::Status StartFlow(Device& device, const Setup& setup, Nest& nest, v1::Monitors* monitors) {
  const v1::Case& spec = setup.resolved;
  if (!spec.has_initial() && UniformAcceleration(spec) == Vec3{}) return absl::OkStatus();
  std::optional<EarlierFlow> solved;
  if (setup.unrefined) {
    CUMULO_ASSIGN_OR_RETURN(solved, SolveUnrefined(device, *setup.unrefined, monitors));
  }
  CUMULO_RETURN_IF_ERROR(WriteEquilibrium(device, setup, nest, solved ? &*solved : nullptr));
  if (!spec.has_initial()) return absl::OkStatus();
  if (IsSolve(spec.initial().pressure()) && IsBuoyant(spec)) StartScalars(device, setup, nest);
  for (Level& level : nest.levels()) {
    const std::optional<v1::PressureSolve> solve =
        CompleteStart(device, setup, level, !solved && IsSolve(spec.initial().pressure()));
    if (!solve || monitors == nullptr) continue;
    monitors->set_pressure_residual(solve->residual());
    monitors->set_pressure_iterations(solve->iterations());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Initialize(Device& device, const Setup& setup, Nest& nest, v1::Monitors* monitors) {
  CUMULO_RETURN_IF_ERROR(StartFlow(device, setup, nest, monitors));
  StartScalars(device, setup, nest);
  return absl::OkStatus();
}

}  // namespace cumulo
