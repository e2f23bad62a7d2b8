#include "worker/process/simulation_factory.h"

#include <utility>

#include "worker/solver/simulation.h"

namespace cumulo {
namespace {

class SimulationAdapter final : public Computation {
 public:
  explicit SimulationAdapter(std::unique_ptr<Simulation> simulation)
      : simulation_(std::move(simulation)) {}

  bool done() const override { return simulation_->done(); }
  absl::StatusOr<std::vector<v1::Sample>> Advance() override { return simulation_->Advance(); }
  absl::Status WriteResults() override { return simulation_->WriteResults(); }
  std::vector<std::string> TakeFinishedFiles() override { return simulation_->TakeFinishedFiles(); }
  v1::Progress progress() const override { return simulation_->progress(); }
  v1::Summary Summarize() const override { return simulation_->Summarize(); }

 private:
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace

ComputationFactory SimulationFactory(Device& device) {
  return [&device](
             const v1::Case& spec, const InputFiles& files,
             const std::filesystem::path& folder) -> absl::StatusOr<std::unique_ptr<Computation>> {
    CUMULO_ASSIGN_OR_RETURN(auto simulation, Simulation::Create(device, spec, files, folder));
    return std::make_unique<SimulationAdapter>(std::move(simulation));
  };
}

}  // namespace cumulo
