#pragma once

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// All the instruments that a case asks for, driven as one.
class Instruments {
 public:
  explicit Instruments(const Rig& rig);

  int64_t NextLaunch(int64_t step) const;
  // Of those that are due at the level's step.
  void Launch();

  // It is no later than the last step, and splits no sample.
  int64_t NextStop(int64_t step) const;
  // Of those that have fallen due since the step `since`; of all, if the run ends here.
  absl::Status Stop(int64_t since);
  bool steady() const;

  absl::Status WriteResults(Ending ending);
  void Summarize(Ending ending, v1::Summary& summary) const;
  void Save(CheckpointWriter& writer) const;
  absl::Status Load(const CheckpointReader& reader);

 private:
  Rig rig_;
  InstrumentList all_;
};

}  // namespace cumulo
