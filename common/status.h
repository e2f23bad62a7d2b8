#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <utility>

#define CUMULO_RETURN_IF_ERROR(expression)                                \
  do {                                                                    \
    if (absl::Status cumulo_status = (expression); !cumulo_status.ok()) { \
      return cumulo_status;                                               \
    }                                                                     \
  } while (false)

#define CUMULO_JOIN_TOKENS(a, b) a##b
#define CUMULO_UNIQUE_NAME(line) CUMULO_JOIN_TOKENS(cumulo_result_, line)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define CUMULO_ASSIGN_OR_RETURN(target, ...)                                            \
  auto CUMULO_UNIQUE_NAME(__LINE__) = (__VA_ARGS__);                                    \
  if (!CUMULO_UNIQUE_NAME(__LINE__).ok()) return CUMULO_UNIQUE_NAME(__LINE__).status(); \
  target = *std::move(CUMULO_UNIQUE_NAME(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace cumulo {

// An InvalidArgument error that reads "FIELD: MESSAGE". `field` is the path of the setting at
// fault, such as `bodies[0].mesh.file`, from which the CLI finds the line.
absl::Status CaseError(const std::string& field, const std::string& message);

// The field of a CaseError; empty for any other status.
std::string FieldOf(const absl::Status& status);

// A ResourceExhausted error of a grid that does not fit. `needed_bytes` is 0 if it is not known.
absl::Status OutOfMemory(const std::string& message, int64_t needed_bytes = 0);
// What an OutOfMemory error needs; 0 for any other status.
int64_t NeededBytes(const absl::Status& status);
// Whether a status is ResourceExhausted for want of disk rather than memory.
bool IsDiskFull(const absl::Status& status);

}  // namespace cumulo
