#include "server/queue/need.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>

#include "common/plan/memory.h"
#include "common/plan/particle_plan.h"
#include "common/plan/plan.h"

namespace cumulo {
namespace {

// Only a worker can tell how much of a domain with bodies is fluid, but tables cover all of it.
constexpr double kLeastShare = 0.01;
// That of a domain which is nearly all solid.
constexpr double kBestCompression = 1 / kLeastShare;

bool Suits(v1::DeviceKind device, v1::DeviceKind wanted) {
  return wanted == v1::DEVICE_KIND_UNSPECIFIED || device == wanted;
}

std::string WorkerWord(const Need& need) {
  if (need.device() == v1::DEVICE_KIND_UNSPECIFIED) return "worker";
  return need.device() == v1::DEVICE_KIND_CUDA ? "GPU worker" : "CPU worker";
}

std::string DescribeShortfall(const Need& need, int64_t bytes, const char* which) {
  Lattice lattice;
  lattice.cell_size = need.cell_size();
  lattice.dimensions = need.dimensions();
  const auto needed = static_cast<double>(need.ample_bytes());
  const auto available = static_cast<double>(bytes);
  return absl::StrFormat(
      "the grid needs %s%.3g GB, and the largest %s %s has %.3g GB free; a domain.cell_size of %g "
      "m "
      "would fit",
      need.least_bytes() < need.ample_bytes() ? "up to " : "", needed / 1e9, which,
      WorkerWord(need), available / 1e9, FittingCellSize(lattice, needed, available));
}

}  // namespace

absl::StatusOr<Need> NeedOf(const v1::Case& spec, const v1::JobOptions& options) {
  CUMULO_ASSIGN_OR_RETURN(const Plan plan, MakePlan(spec));
  Need need;
  need.set_cell_size(plan.lattice.cell_size);
  need.set_dimensions(plan.lattice.dimensions);
  if (options.check_only()) return need;
  const double bytes = std::min(DeviceBytes(plan) + ParticleBytes(spec), 1e18);
  need.set_device(options.device());
  need.set_ample_bytes(static_cast<int64_t>(bytes));
  need.set_least_bytes(static_cast<int64_t>(spec.bodies().empty() ? bytes : kLeastShare * bytes));
  need.set_work((static_cast<double>(plan.lattice.cells()) + plan.finer_updates) *
                static_cast<double>(plan.steps));
  const bool compressed = spec.output().compression() == v1::Output::COMPRESSION_ZLIB;
  need.set_output_bytes(plan.output_bytes / (compressed ? kBestCompression : 1));
  return need;
}

absl::Status CheckDisk(double output_bytes, int64_t free_bytes) {
  if (output_bytes <= static_cast<double>(free_bytes)) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the job's fields take at least %.3g GB, and the server's disk has %.3g GB free; write them "
      "less often, use a stride, a box or a slice, or delete jobs that you no longer need",
      output_bytes / 1e9, static_cast<double>(free_bytes) / 1e9));
}

std::optional<int64_t> MostBytes(const DeviceSizes& sizes, v1::DeviceKind kind) {
  std::optional<int64_t> most;
  for (const auto& [device, bytes] : sizes) {
    if (Suits(device, kind)) most = std::max(most.value_or(0), bytes);
  }
  return most;
}

std::optional<v1::Error> FitsNoWorker(const Need& need, const DeviceSizes& known) {
  const std::optional<int64_t> most = MostBytes(known, need.device());
  if (!most || need.least_bytes() <= *most) return std::nullopt;
  v1::Error error;
  error.set_code(v1::Error::OUT_OF_MEMORY);
  error.set_message(DescribeShortfall(need, *most, "known"));
  return error;
}

std::string WaitReason(const Need& need, const Workers& connected) {
  DeviceSizes sizes;
  for (const v1::WorkerStatus& status : connected) {
    int64_t& bytes = sizes[status.worker().kind()];
    bytes = std::max(bytes, status.worker().memory_bytes());
  }
  const std::optional<int64_t> most = MostBytes(sizes, need.device());
  if (!most) return absl::StrCat("no ", WorkerWord(need), " is connected");
  if (need.least_bytes() > *most) return DescribeShortfall(need, *most, "connected");
  std::string reason = absl::StrCat("it waits for its turn on a ", WorkerWord(need));
  if (need.ample_bytes() > *most) {
    absl::StrAppend(&reason, ", and may not fit: ", DescribeShortfall(need, *most, "connected"));
  }
  return reason;
}

}  // namespace cumulo
