#pragma once

#include <exception>
#include <new>
#include <string>

#include "common/status.h"
#include "cumulo/v1/summary.pb.h"

namespace cumulo {

// The job's error for one of Simulation's statuses.
v1::Error JobErrorOf(const absl::Status& status);

// A status that JobErrorOf takes for a fault of the machine, whatever its code was, or for a full
// disk.
absl::Status MachineFault(const std::string& context, const absl::Status& cause);

// Turns an exception into a status, so that it fails one job and not the worker.
template <class Body>
auto Guard(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return OutOfMemory("the worker ran out of memory; use a larger domain.cell_size");
  } catch (const std::exception& exception) {
    return absl::InternalError(exception.what());
  }
}

// A job that cannot save a checkpoint goes on, with this warning.
v1::Warning NoCheckpoint(const absl::Status& cause);

}  // namespace cumulo
