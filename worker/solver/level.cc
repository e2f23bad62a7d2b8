#include "worker/solver/level.h"

#include <cmath>

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// Enough that starting a recording costs little beside its steps.
constexpr int64_t kMostRecordedSteps = 64;

Buffer<std::byte> MakeState(Device& device, const Setup& setup) {
  const size_t cells = setup.grid->slots() * setup.grid->shape().cells();
  return {device, cells * setup.plan.format.cell_bytes()};
}

BodyForce MakeForce(const Setup& setup) {
  const Vec3 force = Vec3::From(setup.resolved.acceleration()) / setup.plan.units.acceleration();
  if (force == Vec3{}) return {};
  BodyForce quantised;
  // The last place of an FP32 momentum of up to twice the expected speed. FP64 loses no force, so
  // there it is the last place of the force itself.
  const bool exact = setup.plan.format.precision == Precision::kDouble;
  const double largest =
      exact ? std::max(Norm(force), 1e-30) : 2 * setup.plan.timing.expected_speed;
  quantised.quantum = std::ldexp(1.F, std::ilogb(largest) - 23);
  for (int axis = 0; axis < 3; ++axis) {
    quantised.mean[axis] = static_cast<float>(force[axis]);
    quantised.rate[axis] = std::llround(std::ldexp(force[axis] / quantised.quantum, 32));
  }
  return quantised;
}

}  // namespace

Level::Level(Device& device, const Setup& setup)
    : device_(device),
      format_(setup.plan.format),
      states_{MakeState(device, setup), MakeState(device, setup)},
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
      collision_(device, setup),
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
  for (const Buffer<std::byte>& state : states_) device_.Clear(state.data(), state.bytes());
  for (const auto& [name, memory] : Memories()) {
    if (!memory.empty()) device_.Clear(memory.data(), memory.size());
  }
  boundaries_.Reset();
  Refresh();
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
                       .bytes = 2 * static_cast<int64_t>(states_[0].bytes()) + collision_.bytes(),
                       .bricks = bricks_,
                       .in = StateAt(step),
                       .out = StateAt(step + 1),
                       .unrounded = boundaries_.unrounded(),
                       .relaxation = relaxation(),
                       .force = force_,
                       .clock = {clock_.data(), step - clock_start_},
                       .beside_previous = !boundaries_.empty()};
  boundaries_.Gather(sweep, step, totals);
  device_.Launch(sweep);
  boundaries_.Apply(sweep, step, totals);
  layers_.Absorb(sweep);
  collision_.Refresh(bricks_, sweep.out, force_);
}

}  // namespace cumulo
