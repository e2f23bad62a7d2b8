#pragma once

#include "worker/solver/cell_words.h"
#include "worker/solver/level.h"

namespace cumulo {

// All that a level's next steps depend on, on the host.
class LevelState {
 public:
  // Room for a state, which takes a while to get.
  explicit LevelState(const Setup& setup);

  int64_t step() const { return step_; }

  // Waits for the steps under way.
  void CopyFrom(Device& device, Level& level);
  void CopyTo(Device& device, Level& level) const;

  void Save(CheckpointWriter& writer) const;
  // `level` tells the sizes to expect.
  absl::Status Load(const CheckpointReader& reader, int64_t step, Level& level);

 private:
  int64_t step_ = 0;
  CellWords cells_;
  std::optional<CellWords> eddy_viscosity_;
  // By name.
  std::map<std::string, std::string> memories_;
};

}  // namespace cumulo
