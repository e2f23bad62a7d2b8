#pragma once

#include <map>
#include <span>

#include "worker/kernels/buffer.h"
#include "worker/solver/setup.h"
#include "worker/solver/signals.h"

namespace cumulo {

// Where a measured step adds up what the forcing does. It is zero at first.
struct ForcingTotals {
  static size_t Bytes(const Setup& setup);
  // In that many bytes.
  static ForcingTotals At(std::byte* bytes, const Setup& setup);

  FlowControlTotals* control = nullptr;
  // By zone, and by street.
  ZoneTotals* zones = nullptr;
  Total* vehicle_speeds = nullptr;
};

// The case's uniform acceleration, which the sweep adds.
BodyForce MakeBodyForce(const v1::Case& spec, const Plan& plan);

// All other forces in the fluid, on a device. They act in halves, as kernels/forcing/push.h tells.
class Forcing {
 public:
  // `coarsest` is that level's, whose flow control serves all; or null on that level.
  Forcing(Device& device, const Setup& setup, const LevelSetup& level, const Forcing* coarsest);

  // Makes ready for a step, and returns how many steps from it on need nothing more.
  int64_t PrepareFrom(int64_t step) { return signals_.PrepareFrom(step); }
  // Launches the first halves, on the state that the step of `clock` has left. `and_second` adds
  // the second halves too, at less cost, and leaves a state that nothing may measure.
  void FirstHalves(const StateView& state, const Riders& riders, Clock clock,
                   const ForcingTotals& totals, bool and_second) const;
  // Launches the second halves, on the state that the step of `clock` starts from.
  void SecondHalves(const StateView& state, const Riders& riders, Clock clock) const;

  // Launches what adds the force field to the start's accelerations. Both arrays are by cell.
  void AddAccelerations(const StateView& state, const Riders& riders,
                        const Vector<float>* velocities, Vector<float>* accelerations) const;

  // The sites of all streets.
  const uint8_t* roads() const { return roads_.data(); }

  // Adds what it carries into a step, in the lattice's own order.
  void ListMemories(std::map<std::string, std::span<std::byte>>& memories) const;

 private:
  struct Layer {
    Buffer<int> zones;
    Buffer<CellId> cells;
    Buffer<float> data;
    Buffer<float> second_halves;
  };

  void LaunchHalves(const Push& push, ZoneTotals* totals) const;
  ForceField Field() const;

  Device& device_;
  const Lattice& lattice_;
  bool at_seams_;
  BodyForce force_;
  float quantum_;
  int64_t number_bytes_;
  SignalTable signals_;
  // The column of the start's ramp, or -1.
  int ramp_;

  Buffer<RowTile> tiles_;
  Buffer<CellId> cells_;
  Buffer<float> accelerations_;
  Vector<float> spin_;
  bool converts_;

  Buffer<FlowControlState> control_;
  FlowControlState* shared_control_ = nullptr;
  Vector<float> control_axis_ = {};
  double held_ = 0;
  double fluid_cells_;

  Buffer<ZoneLaw> laws_;
  std::vector<Layer> layers_;
  Buffer<Street> streets_;
  Buffer<uint8_t> roads_;
};

}  // namespace cumulo
