#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/geometry/scene.h"

namespace cumulo {

// What the lease loop drives. The methods and their errors are those of Simulation.
class Computation {
 public:
  virtual ~Computation() = default;

  virtual bool done() const = 0;
  virtual absl::StatusOr<std::vector<v1::Sample>> Advance() = 0;
  virtual absl::Status WriteResults() = 0;
  virtual std::vector<std::string> TakeFinishedFiles() = 0;
  virtual v1::Progress progress() const = 0;
  virtual v1::Summary Summarize() const = 0;
};

// Sets up a case whose results go into a folder.
using ComputationFactory = std::function<absl::StatusOr<std::unique_ptr<Computation>>(
    const v1::Case&, const InputFiles&, const std::filesystem::path&)>;

}  // namespace cumulo
