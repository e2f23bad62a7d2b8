#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

// What each fuzz target defines. libfuzzer_entry.cc and seeded_driver.cc both drive it.

namespace cumulo {

// Feeds the bytes to a reader, and returns its verdict. Aborts if the reader breaks a promise.
absl::Status Fuzz(std::string_view bytes);

// Inputs that the reader takes, from which to start.
std::vector<std::string> Seeds();

// Aborts, with the words, unless the promise holds.
inline void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", promise);
  std::abort();
}

}  // namespace cumulo
