#include "worker/solver/nest.h"

#include <algorithm>

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// Of the finest level. Enough that starting a recording costs little beside its steps.
constexpr int64_t kMostRecordedSteps = 64;
// Weighing the fluid takes half as long as a step of each of its cells.
constexpr int64_t kStepsBetweenWeighings = 8;
// With no seams, only rounding loses anything.
constexpr int64_t kStepsBetweenRoundings = 256;

// Seams keep the mass only as well as they interpolate. An outlet makes up for that.
bool ReturnsMass(const Setup& setup) { return setup.finest() > 0 && !setup.plan.drivers.open(); }

// On one level only rounding loses any, which a stream soon carries away.
bool ReturnsScalars(const Setup& setup) {
  return !setup.plan.scalars.empty() && (setup.finest() > 0 || !setup.plan.drivers.open());
}

}  // namespace

Nest::Nest(Device& device, const Setup& setup)
    : device_(device),
      setup_(setup),
      account_(device, ReturnsMass(setup) ? 1 : 0),
      masses_(device, account_.size() * setup.levels.size()) {
  for (const LevelSetup& own : setup.levels) {
    levels_.emplace_back(device, setup, own, levels_.empty() ? nullptr : &levels_[0]);
  }
}

void Nest::Advance(int64_t steps) {
  const int64_t most = std::max<int64_t>(1, kMostRecordedSteps >> setup_.finest());
  while (steps > 0) {
    const int64_t count = std::min({steps, most, Prepare()});
    for (Level& level : levels_) level.SetClock();
    Device::Recording& recording = recordings_[{count, step() % 2}];
    if (!recording) recording = device_.Record([&] { Launch(0, step(), count, {}); });
    recording();
    Pass(count);
    steps -= count;
  }
}

void Nest::Step(std::span<const StepTotals> totals) {
  Prepare();
  Launch(0, step(), 1, totals);
  Pass(1);
}

void Nest::Clear() {
  for (Level& level : levels_) level.Clear();
}

int64_t Nest::Prepare() {
  int64_t steps = std::numeric_limits<int64_t>::max();
  if (account_.size() > 0 || ReturnsScalars(setup_)) {
    const int64_t period = setup_.finest() > 0 ? kStepsBetweenWeighings : kStepsBetweenRoundings;
    steps = period - step() % period;
    if (steps == period && account_.size() > 0) ReturnLostMass();
    if (steps == period) ReturnLostScalars();
  }
  for (Level& level : levels_) steps = std::min(steps, level.Prepare() >> level.number());
  return steps;
}

void Nest::Launch(size_t number, int64_t first, int64_t count, std::span<const StepTotals> totals) {
  Level& level = levels_[number];
  Level* finer = number + 1 < levels_.size() ? &levels_[number + 1] : nullptr;
  const bool joins = finer == nullptr && level.JoinsHalves();
  for (int64_t step = first; step < first + count; ++step) {
    const bool last = step + 1 == first + count;
    if (finer != nullptr) Launch(number + 1, 2 * step, 2, totals);
    level.LaunchStep(step, totals.empty() ? StepTotals{} : totals[number], joins && step > first,
                     joins && !last);
    if (finer != nullptr) {
      level.FillFrom(*finer, step + 1);
      finer->FillFrom(level, 2 * step + 2);
      finer->Refresh(2 * step + 2);
    }
    // A finer level's last state is not whole until the coarser one has filled its cells.
    if (number == 0 || !last) level.Refresh(step + 1);
  }
}

void Nest::Pass(int64_t steps) {
  for (Level& level : levels_) level.Pass(steps << level.number());
}

void Nest::ReturnLostMass() {
  for (const Level& level : levels_) device_.Launch(level.Monitor(masses_.data() + level.number()));
  device_.Launch(WeighLevels{.items = 1,
                             .bytes = static_cast<int64_t>(masses_.bytes()),
                             .levels = static_cast<int>(levels_.size()),
                             .totals = masses_.data(),
                             .share = 1 / setup_.fluid_volume,
                             .ratio = levels_[1].plan().lattice.volume_share(),
                             .at_start = step() == 0,
                             .account = account_.data()});
  for (const Level& level : levels_) {
    device_.Launch(
        ReturnMass{.items = level.grid().slots(),
                   .bytes = 2 * level.grid().fluid_cells() * int64_t{sizeof(Flow<float>)},
                   .bricks = level.bricks(),
                   .state = level.state(),
                   .account = account_.data()});
  }
}

void Nest::ReturnLostScalars() {
  const double units = ScalarTotals::UnitsFor(setup_);
  for (int i = 0; ReturnsScalars(setup_) && i < levels_[0].scalars().count(); ++i) {
    ScalarBooks* books = levels_[0].scalars().books(i);
    for (const Level& level : levels_) {
      device_.Launch(level.Monitor(i, level.plan().lattice.volume_share() * units, &books->found));
    }
    device_.Launch(SettleBooks{.books = books,
                               .units = units,
                               .at_start = step() == 0,
                               .open = setup_.plan.drivers.open()});
    for (const Level& level : levels_) device_.Launch(ReturnScalar{level.InFluid(i), books});
  }
}

}  // namespace cumulo
