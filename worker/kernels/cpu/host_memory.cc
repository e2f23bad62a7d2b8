#include "worker/kernels/cpu/host_memory.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace cumulo {
namespace {

// The number after the word `key` in a file, or the file's first number if `key` is empty.
std::optional<size_t> ReadNumber(const char* path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

size_t FreeHostBytes() {
  size_t free = std::numeric_limits<size_t>::max();
  if (const auto kibibytes = ReadNumber("/proc/meminfo", "MemAvailable:")) free = *kibibytes * 1024;
  if (const auto limit = ReadNumber("/sys/fs/cgroup/memory.max")) {
    const size_t used = ReadNumber("/sys/fs/cgroup/memory.stat", "anon").value_or(0);
    free = std::min(free, *limit - std::min(*limit, used));
  }
  return free;
}

}  // namespace cumulo
