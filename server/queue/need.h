#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/status.h"
#include "server/queue/fleet.h"
#include "server/store/job_tables.h"

namespace cumulo {

// Plans a case, whose faults are CaseErrors, and tells what it asks of a worker.
absl::StatusOr<Need> NeedOf(const v1::Case& spec, const v1::JobOptions& options);

// ResourceExhausted if the server's disk has no room for this much output.
absl::Status CheckDisk(double output_bytes, int64_t free_bytes);

// The most memory among the devices of a kind, or of all for none. Nothing if there is no such one.
std::optional<int64_t> MostBytes(const DeviceSizes& sizes, v1::DeviceKind kind);

// The error for a job that is too large for every known worker of its kind, if there is such a one.
std::optional<v1::Error> FitsNoWorker(const Need& need, const DeviceSizes& known);

// Why a queued job has not started, for its user.
std::string WaitReason(const Need& need, const Workers& connected);

}  // namespace cumulo
