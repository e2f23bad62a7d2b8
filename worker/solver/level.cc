#include "worker/solver/level.h"

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// Enough that starting a recording costs little beside its steps.
constexpr int64_t kMostRecordedSteps = 64;

Buffer<std::byte> MakeState(Device& device, const Setup& setup) {
  const size_t cells = setup.grid->slots() * setup.grid->shape().cells();
  return {device, cells * setup.plan.format.cell_bytes()};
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
      force_(MakeBodyForce(setup)),
      forcing_(device, setup),
      clock_(device, 1) {}

void Level::Advance(int64_t steps) {
  while (steps > 0) {
    const int64_t count = std::min({steps, kMostRecordedSteps, Prepare()});
    clock_start_ = step_;
    device_.Launch(SetClock{.start = clock_.data(), .step = clock_start_});
    Device::Recording& recording = recordings_[{count, step_ % 2}];
    if (!recording) recording = device_.Record([&] { LaunchSteps(count, nullptr, {}); });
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
  std::map<std::string, std::span<std::byte>> memories = {{"patches", boundaries_.Memory(step_)},
                                                          {"absorbing_layers", layers_.Memory()}};
  forcing_.ListMemories(memories);
  return memories;
}

ReadFlow Level::Read(const Buffer<CellId>& cells, int64_t count, Buffer<Flow<float>>& flows) const {
  return {count, count * ReadFlow::kBytesACell, state(), force_, cells.data(), flows.data()};
}

void Level::Step(PatchTotals* totals, const ForcingTotals& forcing) {
  Prepare();
  LaunchSteps(1, totals, forcing);
  ++step_;
}

int64_t Level::Prepare() {
  return std::min(boundaries_.PrepareFrom(step_), forcing_.PrepareFrom(step_));
}

void Level::LaunchSteps(int64_t count, PatchTotals* totals, const ForcingTotals& forcing) {
  // The collision's gradients are those of the state between the halves of the forcing.
  const bool joins_halves = collision_.bytes() == 0 && format_.precision != Precision::kDouble;
  for (int64_t step = step_; step < step_ + count; ++step) {
    if (step == step_ || !joins_halves) forcing_.SecondHalves(StateAt(step), ClockAt(step));
    LaunchSweep(step, totals);
    forcing_.FirstHalves(StateAt(step + 1), ClockAt(step), forcing,
                         joins_halves && step + 1 < step_ + count);
    collision_.Refresh(bricks_, StateAt(step + 1), force_, step + 1);
  }
}

void Level::LaunchSweep(int64_t step, PatchTotals* totals) {
  const Sweep sweep = {.items = static_cast<int64_t>(runs_.size()),
                       .bytes = 2 * static_cast<int64_t>(states_[0].bytes()) + collision_.bytes(),
                       .bricks = bricks_,
                       .in = StateAt(step),
                       .out = StateAt(step + 1),
                       .unrounded = boundaries_.unrounded(),
                       .relaxation = relaxation(),
                       .force = force_,
                       .clock = ClockAt(step),
                       .beside_previous = boundaries_.gathers()};
  boundaries_.Gather(sweep, step, totals);
  device_.Launch(sweep);
  boundaries_.Apply(sweep, step, totals);
  layers_.Absorb(sweep);
}

}  // namespace cumulo
