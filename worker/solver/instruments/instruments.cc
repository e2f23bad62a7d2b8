#include "worker/solver/instruments/instruments.h"

#include <algorithm>

#include "worker/solver/instruments/field_writer.h"
#include "worker/solver/instruments/mean_fields.h"
#include "worker/solver/instruments/plane_averages.h"
#include "worker/solver/instruments/point_means.h"
#include "worker/solver/instruments/resolution.h"
#include "worker/solver/instruments/steadiness.h"
#include "worker/solver/instruments/surface_writer.h"
#include "worker/solver/instruments/wall_units.h"
#include "worker/solver/particles/particle_tracker.h"

namespace cumulo {

Instruments::Instruments(const Rig& rig) : rig_(rig) {
  // First, so that the others know when a step is the last.
  AddSteadiness(rig, all_);
  AddFieldWriters(rig, all_);
  AddMeanFields(rig, all_);
  AddPointMeans(rig, all_);
  AddPlaneAverages(rig, all_);
  AddSurfaceWriters(rig, all_);
  AddWallUnits(rig, all_);
  AddResolution(rig, all_);
  AddParticleTrackers(rig, all_);
}

int64_t Instruments::NextLaunch(int64_t step) const {
  int64_t next = kNever;
  for (const auto& instrument : all_) next = std::min(next, instrument->NextLaunch(step));
  return next;
}

void Instruments::Launch() {
  const int64_t step = rig_.nest.step();
  for (const auto& instrument : all_) {
    if (instrument->NextLaunch(step - 1) == step) instrument->Launch();
  }
}

int64_t Instruments::NextStop(int64_t step) const {
  int64_t next = rig_.setup.plan.steps;
  for (const auto& instrument : all_) next = std::min(next, instrument->NextStop(step));
  return rig_.schedule.OutsideSample(next);
}

absl::Status Instruments::Stop(int64_t since) {
  const int64_t step = rig_.nest.step();
  for (const auto& instrument : all_) {
    if (instrument->NextStop(since) <= step || step == rig_.setup.plan.steps || steady()) {
      CUMULO_RETURN_IF_ERROR(instrument->Stop());
    }
  }
  return absl::OkStatus();
}

bool Instruments::steady() const {
  return std::ranges::any_of(all_, [](const auto& instrument) { return instrument->steady(); });
}

absl::Status Instruments::WriteResults(Ending ending) {
  // One file's failure is no reason to lose the others.
  absl::Status status;
  for (const auto& instrument : all_) status.Update(instrument->WriteResults(ending));
  return status;
}

void Instruments::Summarize(Ending ending, v1::Summary& summary) const {
  for (const auto& instrument : all_) instrument->Summarize(ending, summary);
}

void Instruments::Save(CheckpointWriter& writer) const {
  for (const auto& instrument : all_) instrument->Save(writer);
}

absl::Status Instruments::Load(const CheckpointReader& reader) {
  for (const auto& instrument : all_) CUMULO_RETURN_IF_ERROR(instrument->Load(reader));
  return absl::OkStatus();
}

}  // namespace cumulo
