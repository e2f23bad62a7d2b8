#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "common/status.h"

namespace cumulo {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <class T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Fails the test, by an exception that GoogleTest reports, unless the call succeeded.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}
template <class T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

MATCHER_P(FailsWith, text, "fails with a message that holds " + std::string(text)) {
  const absl::Status status = StatusOf(arg);
  *result_listener << "the status is " << status;
  return !status.ok() && std::string(status.message()).find(text) != std::string::npos;
}

}  // namespace cumulo
