#include "worker/solver/level.h"

#include <cmath>

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// Enough that starting a recording costs little beside its steps.
constexpr int64_t kMostRecordedSteps = 64;

Buffer<float> MakeState(Device& device, const Grid& grid) {
  return {device, static_cast<size_t>(grid.slots()) * grid.shape().cells() * Cumulant::kWords};
}

BodyForce MakeForce(const Setup& setup) {
  const Vec3 force = Vec3::From(setup.resolved.acceleration()) / setup.plan.units.acceleration();
  if (force == Vec3{}) return {};
  BodyForce quantised;
  // The last place of an FP32 momentum of up to twice the expected speed.
  quantised.quantum = std::ldexp(1.F, std::ilogb(2 * setup.plan.timing.expected_speed) - 23);
  for (int axis = 0; axis < 3; ++axis) {
    quantised.mean[axis] = static_cast<float>(force[axis]);
    quantised.rate[axis] = std::llround(std::ldexp(force[axis] / quantised.quantum, 32));
  }
  return quantised;
}

}  // namespace

Level::Level(Device& device, const Setup& setup)
    : device_(device),
      states_{MakeState(device, *setup.grid), MakeState(device, *setup.grid)},
      runs_(device, setup.grid->runs()),
      slots_(device, setup.grid->run_slots()),
      fluid_(device, setup.grid->fluid()),
      bricks_{.shape = setup.grid->shape(),
              .runs = runs_.data(),
              .slots = slots_.data(),
              .slots_a_run = setup.grid->slots_a_run(),
              .fluid = fluid_.data(),
              .flat = setup.grid->flat()},
      boundaries_(device, setup),
      layers_(device, setup),
      relaxation_{static_cast<float>(1 / (3 * setup.plan.viscosity + 0.5))},
      force_(MakeForce(setup)),
      clock_(device, 1) {}

void Level::Advance(int64_t steps) {
  while (steps > 0) {
    const int64_t count = std::min({steps, kMostRecordedSteps, boundaries_.PrepareFrom(step_)});
    clock_start_ = step_;
    device_.Launch(SetClock{.start = clock_.data(), .step = clock_start_});
    Device::Recording& recording = recordings_[{count, step_ % 2}];
    if (!recording) {
      recording = device_.Record([&] {
        for (int64_t i = 0; i < count; ++i) LaunchStep(step_ + i, nullptr);
      });
    }
    recording();
    step_ += count;
    steps -= count;
  }
}

void Level::Clear() {
  JumpTo(0);
  for (const Buffer<float>& state : states_) device_.Clear(state.data(), state.bytes());
  for (const auto& [name, memory] : Memories()) {
    if (!memory.empty()) device_.Clear(memory.data(), memory.size());
  }
  boundaries_.Reset();
}

std::map<std::string, std::span<std::byte>> Level::Memories() const {
  return {{"patches", boundaries_.Memory(step_)}, {"absorbing_layers", layers_.Memory()}};
}

ReadFlow Level::Read(const Buffer<CellId>& cells, int64_t count, Buffer<Flow<float>>& flows) const {
  return {count, count * ReadFlow::kBytesACell, state(), force_, cells.data(), flows.data()};
}

void Level::Step(PatchTotals* totals) {
  boundaries_.PrepareFrom(step_);
  LaunchStep(step_++, totals);
}

void Level::LaunchStep(int64_t step, PatchTotals* totals) {
  const Sweep sweep = {.items = static_cast<int64_t>(runs_.size()),
                       .bytes = 2 * static_cast<int64_t>(states_[0].bytes()),
                       .bricks = bricks_,
                       .in = states_[step % 2].data(),
                       .out = states_[1 - step % 2].data(),

                       .relaxation = relaxation_,
                       .force = force_,
                       .clock = {clock_.data(), step - clock_start_},
                       .beside_previous = !boundaries_.empty()};
  boundaries_.Gather(sweep, step, totals);
  device_.Launch(sweep);
  boundaries_.Apply(sweep, step, totals);
  layers_.Absorb(sweep);
}

}  // namespace cumulo
