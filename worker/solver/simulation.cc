#include "worker/solver/simulation.h"

#include <absl/strings/str_format.h>

#include <chrono>
#include <cmath>

#include "common/version.h"
#include "worker/output/results.h"
#include "worker/solver/divergence.h"
#include "worker/solver/fields.h"
#include "worker/solver/time_loop.h"

namespace cumulo {
namespace {

using WallClock = std::chrono::steady_clock;

// Past this, compressibility changes forces by several per cent.
constexpr double kHighMach = 0.4;

double SecondsSince(WallClock::time_point start) {
  return std::chrono::duration<double>(WallClock::now() - start).count();
}

// Turns what devices and allocators throw into a status.
template <class F>
auto Guarded(const F& work) -> decltype(work()) {
  try {
    return work();
  } catch (const OutOfDeviceMemory& error) {
    return absl::ResourceExhaustedError(std::string(error.what()) + "; use larger cells");
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the worker ran out of host memory; use larger cells");
  } catch (const DeviceError& error) {
    return absl::InternalError(error.what());
  }
}

class LatticeSimulation : public Simulation {
 public:
  LatticeSimulation(Device& device, Setup setup, const std::filesystem::path& folder,
                    WallClock::time_point start)
      : device_(device),
        start_(start),
        earlier_kernels_(device.kernel_times()),
        setup_(std::move(setup)),
        schedule_(setup_),
        level_(device, setup_),
        loop_(device, setup_, schedule_, level_),
        results_(setup_.resolved, folder) {}

  ~LatticeSimulation() override {
    // Launches may still be using the buffers.
    Guarded([&] { return Finish(); }).IgnoreError();
  }

  absl::Status Start() {
    CUMULO_RETURN_IF_ERROR(Initialize(device_, setup_, level_));
    CUMULO_RETURN_IF_ERROR(Finish());
    setup_seconds_ = SecondsSince(start_);
    return absl::OkStatus();
  }

  bool done() const override { return loop_.finished_steps() == setup_.plan.steps && !diverged_; }

  absl::StatusOr<std::vector<v1::Sample>> Advance() override {
    auto samples = Guarded([&] { return AdvanceBatch(); });
    diverged_ |= absl::IsOutOfRange(samples.status());
    return samples;
  }

  absl::Status WriteResults() override {
    const absl::Status drawn = Guarded([&] { return diverged_ ? Finish() : DrawFlow(); });
    CUMULO_RETURN_IF_ERROR(results_.Flush());
    // The steps under way have diverged, which the next samples will tell.
    return absl::IsOutOfRange(drawn) ? absl::OkStatus() : drawn;
  }

  std::vector<std::string> TakeFinishedFiles() override { return results_.TakeFinishedFiles(); }

  v1::Progress progress() const override {
    const int64_t step = loop_.finished_steps();
    v1::Progress progress;
    progress.set_step(step);
    progress.set_steps(setup_.plan.steps);
    progress.set_time(TimeOf(setup_, step));
    progress.set_cells(setup_.grid->fluid_cells());
    if (step == 0) return progress;
    const double seconds_a_step = loop_.seconds() / static_cast<double>(step);
    progress.set_mlups(1e-6 * static_cast<double>(progress.cells()) / seconds_a_step);
    progress.set_seconds_left(seconds_a_step * static_cast<double>(setup_.plan.steps - step));
    return progress;
  }

  v1::Summary Summarize() const override {
    v1::Summary summary;
    summary.set_name(setup_.resolved.name());
    summary.set_version(Version());
    summary.set_device(device_.name());
    if (diverged_ || done()) summary.set_stop_reason(diverged_ ? "diverged" : "end_time");
    *summary.mutable_reference() = setup_.resolved.reference();
    AddWarnings(summary);
    results_.Summarize(summary);
    auto& bodies = *summary.mutable_bodies();
    for (int body = 0; body < setup_.resolved.bodies_size(); ++body) {
      bodies[setup_.resolved.bodies(body).name()].set_volume(setup_.volumes[body]);
      bodies["total"].set_volume(setup_.total_volume);
    }
    AddCosts(summary);
    return summary;
  }

 private:
  absl::StatusOr<std::vector<v1::Sample>> AdvanceBatch() {
    const int64_t field_step = schedule_.NextField(level_.step());
    std::vector<v1::Sample> samples;
    for (Reading& reading : loop_.Advance(field_step)) {
      CUMULO_RETURN_IF_ERROR(Inspect(reading));
      samples.push_back(results_.Record(std::move(reading.sample)));
    }
    if (level_.step() == field_step && !setup_.resolved.output().fields().has_none()) {
      CUMULO_ASSIGN_OR_RETURN(Field field, Read({{}, setup_.plan.lattice.size}));
      CUMULO_RETURN_IF_ERROR(results_.AddField(std::move(field)));
    }
    if (done()) CUMULO_RETURN_IF_ERROR(Finish());
    return samples;
  }

  absl::Status Inspect(const Reading& reading) {
    // Broken values spread a cell each step, so the last sound sample shows better where they
    // began.
    if (reading.top_speed_squared < MonitorTotals::kBroken || reading.sample.step() == 0) {
      fastest_cell_ = reading.fastest_cell;
    }
    if (!IsSound(reading.top_speed_squared)) {
      return Diverged(setup_, reading.sample.step(), fastest_cell_);
    }
    sound_step_ = reading.sample.step();
    mean_density_ = reading.mean_density;
    if (reading.sample.time() >= setup_.resolved.time().average_from()) {
      top_mach_ = std::max(top_mach_, std::sqrt(reading.top_speed_squared) / kSoundSpeed);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Field> Read(const CellBox& box) {
    return ReadField(device_, setup_, level_, box, mean_density_);
  }

  absl::Status DrawFlow() {
    CUMULO_ASSIGN_OR_RETURN(const Field slice, Read(ChooseSlice(setup_)));
    CUMULO_RETURN_IF_ERROR(Finish());
    return results_.DrawFlow(slice);
  }

  absl::Status Finish() {
    device_.Finish();
    return absl::OkStatus();
  }

  void AddWarnings(v1::Summary& summary) const {
    summary.mutable_warnings()->Add(setup_.warnings.begin(), setup_.warnings.end());
    if (top_mach_ <= kHighMach || !done()) return;
    *summary.add_warnings() = MakeWarning(
        "high_mach",
        absl::StrFormat("the flow got %.1f times faster than expected, so the solver's fluid was "
                        "noticeably compressible; run again with solver.mach: %.2g",
                        top_mach_ / setup_.plan.mach(), 0.2 * setup_.plan.mach() / top_mach_));
  }

  void AddCosts(v1::Summary& summary) const {
    const int64_t steps = diverged_ ? sound_step_ : loop_.finished_steps();
    summary.set_cells(setup_.grid->fluid_cells());
    summary.set_steps(steps);
    summary.set_time(TimeOf(setup_, steps));
    summary.set_time_step(setup_.plan.units.time);
    summary.set_mlups(progress().mlups());
    summary.set_device_bytes(static_cast<int64_t>(device_.peak_bytes()));
    summary.set_setup_seconds(setup_seconds_);
    summary.set_wall_seconds(SecondsSince(start_));
    for (const auto& [name, total] : device_.kernel_times()) {
      const auto found = earlier_kernels_.find(name);
      const KernelTime earlier = found == earlier_kernels_.end() ? KernelTime{} : found->second;
      if (total.launches == earlier.launches) continue;
      v1::KernelTime& kernel = (*summary.mutable_kernels())[name];
      kernel.set_launches(total.launches - earlier.launches);
      kernel.set_seconds(total.seconds - earlier.seconds);
    }
  }

  Device& device_;
  const WallClock::time_point start_;
  const KernelTimes earlier_kernels_;
  const Setup setup_;
  const Schedule schedule_;
  Level level_;
  TimeLoop loop_;
  Results results_;
  double setup_seconds_ = 0;

  // From the last sound sample.
  int64_t sound_step_ = 0;
  Int3 fastest_cell_ = {};
  double mean_density_ = 0;
  // In the averaging window.
  double top_mach_ = 0;
  bool diverged_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Create(
    Device& device, const v1::Case& spec, const InputFiles& files,
    const std::filesystem::path& folder) {
  return Guarded([&]() -> absl::StatusOr<std::unique_ptr<Simulation>> {
    const WallClock::time_point start = WallClock::now();
    CUMULO_ASSIGN_OR_RETURN(Setup setup, MakeSetup(device, spec, files));
    auto simulation = std::make_unique<LatticeSimulation>(device, std::move(setup), folder, start);
    CUMULO_RETURN_IF_ERROR(simulation->Start());
    return simulation;
  });
}

}  // namespace cumulo
