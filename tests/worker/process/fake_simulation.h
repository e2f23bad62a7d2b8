#pragma once

#include <absl/strings/str_cat.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/service/files.h"
#include "tests/support/status.h"
#include "worker/solver/simulation.h"

namespace cumulo {

// Takes some steps, with a sample and a field at each. Its forces.csv and its checkpoints hold the
// step.
class FakeSimulation : public Simulation {
 public:
  // Runs before each step, which it may delay or fail.
  using Hook = std::function<absl::Status(int step)>;

  FakeSimulation(std::filesystem::path folder, int step, const std::atomic<int>& steps, Hook hook)
      : folder_(std::move(folder)), steps_(steps), hook_(std::move(hook)), step_(step) {}

  bool done() const override { return step_ >= steps_; }

  absl::StatusOr<std::vector<v1::Sample>> Advance() override {
    CUMULO_RETURN_IF_ERROR(hook_(step_ + 1));
    v1::Sample sample;
    sample.set_step(++step_);
    Write(absl::StrCat("fields/", step_, ".vti"));
    return std::vector{sample};
  }

  absl::StatusOr<Checkpoint> TakeCheckpoint() override {
    return Checkpoint{step_, {}, [step = step_](const std::filesystem::path& path) {
                        std::ofstream(path) << "checkpoint " << step;
                        return absl::OkStatus();
                      }};
  }

  absl::Status WriteResults() override {
    Write("forces.csv");
    return absl::OkStatus();
  }

  std::vector<std::string> TakeFinishedFiles() override { return std::exchange(finished_, {}); }

  v1::Progress progress() const override {
    v1::Progress progress;
    progress.set_step(step_);
    return progress;
  }

  v1::Summary Summarize() const override {
    v1::Summary summary;
    summary.set_steps(step_);
    summary.add_warnings()->set_code("fake");
    return summary;
  }

 private:
  void Write(const std::string& name) {
    Must(MakeFolder((folder_ / name).parent_path()));
    PendingFile file = Must(PendingFile::Create(folder_));
    Must(file.Append(absl::StrCat(step_)));
    Must(file.RenameTo(folder_ / name));
    finished_.push_back(name);
  }

  std::filesystem::path folder_;
  const std::atomic<int>& steps_;
  Hook hook_;
  int step_;
  std::vector<std::string> finished_;
};

}  // namespace cumulo
