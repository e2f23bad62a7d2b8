#include "worker/solver/instruments/averaging_window.h"

#include <absl/strings/str_format.h>

#include <cmath>

#include "worker/solver/instruments/batch_means.h"

namespace cumulo {
namespace {

// In steps of the finest level. Odd, so that a lattice's odd-even oscillation cancels in the sums.
constexpr int64_t kUsualInterval = 17;
// A short window is sampled more often, to have this many.
constexpr int64_t kFewestMeanSamples = 200;

}  // namespace

AveragingWindow::AveragingWindow(const Rig& rig, std::string name, std::string settings,
                                 int64_t interval)
    : rig_(rig), name_(std::move(name)) {
  const Plan& plan = rig.setup.plan;
  const double first = rig.setup.resolved.time().average_from() / plan.units.time;
  const int64_t start = std::min<int64_t>(std::llround(first), plan.steps);
  const int64_t chosen =
      std::min(kUsualInterval >> rig.setup.finest(), (plan.steps - start) / kFewestMeanSamples) | 1;
  saved_.set_asked_start(start);
  saved_.set_settings(std::move(settings.append(std::to_string(interval))));
  saved_.set_start(start);
  saved_.set_interval(interval > 0 ? interval : chosen);
}

int64_t AveragingWindow::Next(int64_t step) const {
  return step < start() ? start() : step + interval() - (step - start()) % interval();
}

int64_t AveragingWindow::count() const { return (Next(rig_.nest.step()) - start()) / interval(); }

int64_t AveragingWindow::BatchSamples() const {
  const int64_t planned = (rig_.setup.plan.steps - start()) / interval() + 1;
  return std::max<int64_t>(1, planned / BatchMeans::kUsual);
}

v1::Statistic AveragingWindow::PressureLevel() const {
  return rig_.results.PressureLevel(rig_.setup.plan.TimeOf(start()));
}

void AveragingWindow::Save(CheckpointWriter& writer) const {
  if (count() > 0) writer.Add(section(), saved_.SerializeAsString());
}

absl::StatusOr<bool> AveragingWindow::Load(const CheckpointReader& reader) {
  const int64_t step = rig_.nest.step();
  // Step 0 is measured with the first batch.
  if (step == 0) return false;
  if (reader.Has(section())) {
    CUMULO_ASSIGN_OR_RETURN(const auto old, reader.Read<checkpoint::Window>(section()));
    if (old.interval() < 1 || old.start() < 0 || old.start() > step) {
      return CheckpointReader::BadCheckpoint("has no possible " + section());
    }
    if (old.asked_start() == saved_.asked_start() && old.settings() == saved_.settings()) {
      saved_ = old;
      return true;
    }
  }
  saved_.set_start(std::max(start(), step + 1));
  return false;
}

void AveragingWindow::Summarize(Ending ending, v1::Summary& summary) const {
  if (ending != Ending::kEndTime || start() <= saved_.asked_start() + interval()) return;
  const Plan& plan = rig_.setup.plan;
  *summary.add_warnings() = MakeWarning(
      "short_window",
      absl::StrFormat("the means of %s start at %g s, where the run was taken up again, and not at "
                      "%g s; to keep the earlier sums, extend a run with the same "
                      "time.average_from and output",
                      name_, plan.TimeOf(start()), plan.TimeOf(saved_.asked_start())));
}

}  // namespace cumulo
