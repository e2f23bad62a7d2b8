#pragma once

#include <absl/functional/function_ref.h>

#include <string>

#include "client/client.h"
#include "common/status.h"

namespace cumulo {

// Whether a call failed only because its connection did.
bool IsDropped(const absl::Status& status, const Client& client);

// Repeats calls that are harmless to repeat while they are dropped, for as long as a server may
// take to restart. It tells the user of the wait through `say`.
absl::Status Retry(const Client& client, absl::FunctionRef<absl::Status()> calls,
                   absl::FunctionRef<void(const std::string&)> say);

// Client::Get, with Retry.
absl::StatusOr<v1::Job> GetPatiently(const Client& client, const std::string& id,
                                     absl::FunctionRef<void(const std::string&)> say);

}  // namespace cumulo
