#pragma once

#include <array>
#include <map>

#include "worker/kernels/measure/fields.h"
#include "worker/solver/absorbing_layers.h"
#include "worker/solver/boundaries.h"
#include "worker/solver/collision.h"
#include "worker/solver/forcing/forcing.h"

namespace cumulo {

// The flow on one grid, on a device. It starts at rest.
class Level {
 public:
  Level(Device& device, const Setup& setup);

  // Launches some steps.
  void Advance(int64_t steps);
  // Launches one step, whose boundaries and forcing add to the totals that are not null.
  void Step(PatchTotals* totals, const ForcingTotals& forcing = {});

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
  const BodyForce& force() const { return force_; }
  const Collision& collision() const { return collision_; }
  const Boundaries& boundaries() const { return boundaries_; }
  const Forcing& forcing() const { return forcing_; }

 private:
  StateView StateAt(int64_t step) const { return {states_[step % 2].data(), format_}; }
  Clock ClockAt(int64_t step) const { return {clock_.data(), step - clock_start_}; }
  // Makes ready for the next step, and returns how many from it on need nothing more.
  int64_t Prepare();
  // Launches the next steps, between which nothing looks at the state.
  void LaunchSteps(int64_t count, PatchTotals* totals, const ForcingTotals& forcing);
  void LaunchSweep(int64_t step, PatchTotals* totals);

  Device& device_;
  StateFormat format_;
  std::array<Buffer<std::byte>, 2> states_;
  Buffer<Run> runs_;
  Buffer<int> slots_;
  Buffer<uint32_t> fluid_;
  BrickView bricks_;
  Boundaries boundaries_;
  AbsorbingLayers layers_;
  Collision collision_;
  BodyForce force_;
  Forcing forcing_;

  int64_t step_ = 0;
  int64_t first_step_ = 0;
  // The device's clock, and the step that it was last set to.
  Buffer<int64_t> clock_;
  int64_t clock_start_ = 0;
  // By number of steps, and the state that they start from.
  std::map<std::pair<int64_t, int64_t>, Device::Recording> recordings_;
};

}  // namespace cumulo
