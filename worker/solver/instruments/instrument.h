#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "worker/output/results.h"
#include "worker/solver/checkpoint_file.h"
#include "worker/solver/flow_watch.h"
#include "worker/solver/nest.h"
#include "worker/solver/schedule.h"

namespace cumulo {

inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

// The parts of a run that an instrument works with. They outlive it.
struct Rig {
  // The excess density that counts as no pressure, as of the last sample.
  double mean_density() const { return watch.notes().mean_density(); }

  Device& device;
  const Setup& setup;
  const Schedule& schedule;
  const Nest& nest;
  const FlowWatch& watch;
  Results& results;
};

enum class Ending {
  // Steps may be under way.
  kUnfinished,
  kEndTime,
  // Each mean is then the last value.
  kSteady,
  // The level is back at its last sound flow, but what was summed from it is spoilt.
  kDiverged,
};

// Something that measures a run, and changes nothing in its flow. Each kind has a line in
// instruments.cc, and overrides what it needs.
class Instrument {
 public:
  virtual ~Instrument() = default;

  // The first step after `step`, which may be -1, at which to call Launch.
  virtual int64_t NextLaunch(int64_t /*step*/) const { return kNever; }
  // Launches kernels on the level as it stands, inside a batch of steps. A wait here leaves the
  // device idle, so it must be rare.
  virtual void Launch() {}

  // The first step after `step` at which to call Stop. The call comes a step late where it would
  // split a sample, and also at the run's last step.
  virtual int64_t NextStop(int64_t /*step*/) const { return kNever; }
  // The device is idle, and all samples so far are recorded.
  virtual absl::Status Stop() { return absl::OkStatus(); }
  // Whether the run can end, because its flow has stopped changing.
  virtual bool steady() const { return false; }

  // Writes its files as they stand, to `rig.results.folder()`.
  virtual absl::Status WriteResults(Ending /*ending*/) { return absl::OkStatus(); }
  virtual void Summarize(Ending /*ending*/, v1::Summary& /*summary*/) const {}

  // The device is idle. The writer runs later, on another thread, so it gets copies.
  virtual void Save(CheckpointWriter& /*writer*/) const {}
  // The level is at the checkpoint's step. The checkpoint's case may have had another `time` and
  // `output`, and so no such instrument.
  virtual absl::Status Load(const CheckpointReader& /*reader*/) { return absl::OkStatus(); }
};

using InstrumentList = std::vector<std::unique_ptr<Instrument>>;

}  // namespace cumulo
