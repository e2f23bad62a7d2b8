#include "worker/solver/level.h"

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

Buffer<std::byte> MakeState(Device& device, const LevelSetup& level) {
  const size_t cells = level.grid->slots() * level.grid->shape().cells();
  return {device, cells * level.plan.format.cell_bytes()};
}

}  // namespace

Level::Level(Device& device, const Setup& setup, const LevelSetup& own, const Level* coarsest)
    : device_(device),
      setup_(own),
      states_{MakeState(device, own), MakeState(device, own)},
      runs_(device, grid().runs()),
      slots_(device, grid().run_slots()),
      fluid_(device, grid().fluid()),
      owned_(device, setup.finest() == 0 ? std::vector<uint32_t>() : grid().owned()),
      bricks_{.shape = grid().shape(),
              .runs = runs_.data(),
              .slots = slots_.data(),
              .slots_a_run = grid().slots_a_run(),
              .fluid = fluid_.data(),
              .flat = grid().flat()},
      from_coarser_(device, own.from_coarser),
      from_finer_(device, own.from_finer),
      boundaries_(device, setup, own, coarsest == nullptr ? nullptr : &coarsest->boundaries_),
      layers_(device, setup, own),
      collision_(device, own),
      force_(MakeBodyForce(setup.resolved, plan())),
      forcing_(device, setup, own, coarsest == nullptr ? nullptr : &coarsest->forcing_),
      scalars_(device, setup, own, coarsest == nullptr ? nullptr : &coarsest->scalars_),
      clock_(device, 1) {}

void Level::SetClock() {
  clock_start_ = step_;
  device_.Launch(cumulo::SetClock{.start = clock_.data(), .step = clock_start_});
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
  scalars_.ListMemories(memories);
  return memories;
}

ReadFlow Level::Read(const Buffer<CellId>& cells, int64_t count, Buffer<Flow<float>>& flows) const {
  return {count, count * ReadFlow::kBytesACell, state(), force_, cells.data(), flows.data()};
}

SumMonitors Level::Monitor(MonitorTotals* totals) const {
  return {.items = grid().slots(),
          .bytes = grid().slots() * grid().shape().cells() * int64_t{sizeof(Flow<float>)},
          .bricks = owned_bricks(),
          .state = state(),
          .force = force_,
          .inverse_expected_speed = 1 / static_cast<float>(plan().timing.expected_speed),
          .totals = totals};
}

ScalarInFluid Level::InFluid(int index) const {
  return {grid().slots(), 2 * Monitor(nullptr).bytes, bricks_, state(), scalar(index)};
}

SumScalar Level::Monitor(int index, double units, ValueTotals* totals) const {
  SumScalar sum = {InFluid(index), units, totals};
  sum.bricks = owned_bricks();
  return sum;
}

BrickView Level::owned_bricks() const {
  BrickView owned = bricks_;
  if (owned_.size() > 0) owned.fluid = owned_.data();
  return owned;
}

int64_t Level::Prepare() {
  return std::min(boundaries_.PrepareFrom(step_), forcing_.PrepareFrom(step_));
}

// The collision's gradients are those of the state between the halves.
bool Level::JoinsHalves() const {
  return collision_.bytes() == 0 && plan().format.precision != Precision::kDouble;
}

void Level::LaunchStep(int64_t step, const StepTotals& totals, bool joined_to_last,
                       bool joined_to_next) {
  if (!joined_to_last) forcing_.SecondHalves(StateAt(step), scalars_.RidersAt(step), ClockAt(step));
  LaunchSweep(step, totals);
  forcing_.FirstHalves(StateAt(step + 1), scalars_.RidersAt(step + 1), ClockAt(step),
                       totals.forcing, joined_to_next);
}

void Level::FillFrom(const Level& other, int64_t step) const {
  const bool finer = other.number() > number();
  const auto& [seam, cells, shifts] = finer ? from_finer_ : from_coarser_;
  if (seam.tiles() == 0) return;
  // Each is its relaxation time times a change in one step.
  Values<float, 4> later_scales;
  for (int order = 3; order <= 6; ++order) {
    later_scales[order - 3] =
        static_cast<float>((finer ? 2 : 0.5) * collision_.RelaxationTime(order) /
                           other.collision_.RelaxationTime(order));
  }
  const int64_t other_step = finer ? 2 * step : step / 2;
  const FillCells fill = {
      .items = seam.tiles(),
      .bytes = static_cast<int64_t>(seam.bytes() + cells.size() * plan().format.cell_bytes()),
      .from = other.ViewAt(other_step),
      .to = ViewAt(step),
      .corners = seam.corners,
      .targets = seam.targets,
      .cells = cells.data(),
      .shifts = shifts.data(),
      .linear = seam.linear,
      .later_scales = later_scales};
  device_.Launch(fill);
  scalars_.FillFrom(other.scalars_, other_step, fill, step);
}

void Level::LaunchSweep(int64_t step, const StepTotals& totals) {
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
  boundaries_.Gather(sweep, step, totals.patches);
  if (sweep.items > 0) device_.Launch(sweep);
  boundaries_.Apply(sweep, step, totals.patches);
  scalars_.Step(sweep, step, boundaries_, forcing_, totals.scalars);
  layers_.Absorb(sweep, scalars_.RidersAt(step + 1));
}

}  // namespace cumulo
