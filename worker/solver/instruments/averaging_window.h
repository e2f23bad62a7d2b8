#pragma once

#include <string>

#include "worker/solver/instruments/instrument.h"

namespace cumulo {

// The steps at which an instrument adds to its sums: every so many, from `time.average_from` on.
class AveragingWindow {
 public:
  // `name` is that of a checkpoint's section, and of the result in a warning. `settings` stands for
  // all else that the sums depend on. With an `interval` of 0 it chooses one.
  AveragingWindow(const Rig& rig, std::string name, std::string settings = "",
                  int64_t interval = 0);

  // The first such step after `step`.
  int64_t Next(int64_t step) const;
  // How many there are up to the level's step, and with it.
  int64_t count() const;
  int64_t start() const { return saved_.start(); }
  int64_t interval() const { return saved_.interval(); }
  // How many make one batch of the window as it is planned.
  int64_t BatchSamples() const;
  // The pressure level's statistic over the window so far.
  v1::Statistic PressureLevel() const;
  // Makes the level's step the first one. The caller clears its sums, and adds that step.
  void Restart() { saved_.set_start(rig_.nest.step()); }

  void Save(CheckpointWriter& writer) const;
  // Whether the checkpoint holds sums to go on with. If the window has moved or the settings have
  // changed it does not, and the steps start no earlier than after the checkpoint's.
  absl::StatusOr<bool> Load(const CheckpointReader& reader);
  // Warns if that has made the window shorter than was asked.
  void Summarize(Ending ending, v1::Summary& summary) const;

 private:
  std::string section() const { return name_ + " window"; }

  Rig rig_;
  std::string name_;
  checkpoint::Window saved_;
};

}  // namespace cumulo
