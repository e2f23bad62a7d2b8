#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "worker/solver/cell_words.h"
#include "worker/solver/checkpoint_file.h"
#include "worker/solver/nest.h"

namespace cumulo {

// All that the next steps depend on, on the host.
class NestState {
 public:
  // Room for a state, which takes a while to get.
  explicit NestState(const Setup& setup);

  int64_t step() const { return step_; }

  // Waits for the steps under way.
  void CopyFrom(Device& device, Nest& nest);
  void CopyTo(Device& device, Nest& nest) const;

  void Save(CheckpointWriter& writer) const;
  // `nest` tells the sizes to expect.
  absl::Status Load(const CheckpointReader& reader, int64_t step, Nest& nest);

 private:
  struct LevelWords {
    std::shared_ptr<const Grid> grid;
    CellWords cells;
    std::optional<CellWords> eddy_viscosity = {};
    std::vector<CellWords> scalars = {};
  };

  int64_t step_ = 0;
  std::vector<LevelWords> levels_;
  // By section.
  std::map<std::string, std::string> memories_;
};

}  // namespace cumulo
