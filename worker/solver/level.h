#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "worker/kernels/buffer.h"
#include "worker/kernels/measure/fields.h"
#include "worker/kernels/measure/monitors.h"
#include "worker/kernels/scalar/balance.h"
#include "worker/kernels/seam/fill_cells.h"
#include "worker/solver/absorbing_layers.h"
#include "worker/solver/boundaries.h"
#include "worker/solver/collision.h"
#include "worker/solver/forcing/forcing.h"
#include "worker/solver/scalars/scalars.h"
#include "worker/solver/setup.h"

namespace cumulo {

// Where a level's measured steps add up what its boundaries and its forcing do. Null counts
// nothing.
struct StepTotals {
  PatchTotals* patches = nullptr;
  ForcingTotals forcing = {};
  ScalarTotals scalars = {};
};

// The flow on the cells of one size, on a device. It starts at rest, and counts its own steps.
class Level {
 public:
  // `coarsest` is null for that level itself.
  Level(Device& device, const Setup& setup, const LevelSetup& own, const Level* coarsest);

  // Makes ready for the next step, and returns how many from it on need nothing more.
  int64_t Prepare();
  // Launches what makes recorded steps start from the present one.
  void SetClock();

  // Whether one pass may serve for the forcing after a step and before the next. The state between
  // them is then of no use to anyone else.
  bool JoinsHalves() const;
  // Launches one of the steps from the present one on.
  void LaunchStep(int64_t step, const StepTotals& totals, bool joined_to_last, bool joined_to_next);
  // Launches what fills its cells, at a step of its own, from the next level either way.
  void FillFrom(const Level& other, int64_t step) const;
  // Launches what must follow once the state of a step is whole.
  void Refresh(int64_t step) const { collision_.Refresh(bricks_, StateAt(step), force_, step); }
  // Counts steps as launched.
  void Pass(int64_t steps) { step_ += steps; }

  // Declares the state, which the caller then writes, to be that of a step.
  void JumpTo(int64_t step) { step_ = first_step_ = step; }
  // Call it once the state is written.
  void Refresh() const { collision_.Refresh(bricks_, state(), force_, 0); }
  // Goes back to rest at step 0.
  void Clear();

  // What the next steps depend on beside the state: device memory, by name.
  std::map<std::string, std::span<std::byte>> Memories() const;

  // The kernel that reads the flow in the first `count` of some cells.
  ReadFlow Read(const Buffer<CellId>& cells, int64_t count, Buffer<Flow<float>>& flows) const;
  // The kernel that adds up the owned cells.
  SumMonitors Monitor(MonitorTotals* totals) const;

  // A scalar in all fluid cells.
  ScalarInFluid InFluid(int index) const;
  // The kernel that adds it up in the owned ones, with so many units to a content of 1.
  SumScalar Monitor(int index, double units, ValueTotals* totals) const;

  const LevelSetup& setup() const { return setup_; }
  const Plan& plan() const { return setup_.plan; }
  const Grid& grid() const { return *setup_.grid; }
  // 0 for the coarsest.
  int number() const { return plan().lattice.level; }
  // The number of steps launched.
  int64_t step() const { return step_; }
  StateView state() const { return StateAt(step_); }
  // That of the step before; null if the level has not taken that step itself.
  StateView previous_state() const {
    return step_ == first_step_ ? StateView{} : StateAt(step_ - 1);
  }
  const Relaxation& relaxation() const { return collision_.relaxation(); }
  // The next step writes it. Whoever borrows it before the first step leaves it zero.
  std::span<std::byte> spare_state() const { return states_[1 - step_ % 2].memory(); }
  const BrickView& bricks() const { return bricks_; }
  // The same, with the owned cells for the fluid ones.
  BrickView owned_bricks() const;
  const BodyForce& force() const { return force_; }
  const Collision& collision() const { return collision_; }
  const Boundaries& boundaries() const { return boundaries_; }
  const Forcing& forcing() const { return forcing_; }
  const Scalars& scalars() const { return scalars_; }
  Scalars& scalars() { return scalars_; }
  LevelView view() const { return ViewAt(step_); }
  ScalarView scalar(int index) const { return scalars_.ViewAt(index, step_); }
  // As FlowAt takes it: that of a scalar, or empty for -1.
  StateView scalar_state(int index) const { return index < 0 ? StateView{} : scalar(index).state; }

 private:
  struct SeamBuffers {
    SeamBuffers(Device& device, const Seam& tables)
        : seam(tables), cells(device, seam.cells), shifts(device, seam.shifts) {}

    const Seam& seam;
    Buffer<CellId> cells;
    Buffer<float> shifts;
  };

  StateView StateAt(int64_t step) const { return {states_[step % 2].data(), plan().format}; }
  LevelView ViewAt(int64_t step) const { return {StateAt(step), force_, relaxation()}; }
  Clock ClockAt(int64_t step) const { return {clock_.data(), step - clock_start_}; }
  void LaunchSweep(int64_t step, const StepTotals& totals);

  Device& device_;
  const LevelSetup& setup_;
  std::array<Buffer<std::byte>, 2> states_;
  Buffer<Run> runs_;
  Buffer<int> slots_;
  Buffer<uint32_t> fluid_;
  // Empty if it owns all.
  Buffer<uint32_t> owned_;
  BrickView bricks_;
  SeamBuffers from_coarser_, from_finer_;
  Boundaries boundaries_;
  AbsorbingLayers layers_;
  Collision collision_;
  BodyForce force_;
  Forcing forcing_;
  Scalars scalars_;

  int64_t step_ = 0;
  int64_t first_step_ = 0;
  // The device's clock, and the step that it was last set to.
  Buffer<int64_t> clock_;
  int64_t clock_start_ = 0;
};

}  // namespace cumulo
