#include "worker/kernels/cpu/host_memory.h"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>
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

#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer sees no overrun of mapped memory.
constexpr std::align_val_t kPageAlignment{4096};
void* MapPages(size_t bytes) { return operator new(bytes, kPageAlignment); }
void UnmapPages(void* memory, size_t /*bytes*/) { operator delete(memory, kPageAlignment); }
#else
void* MapPages(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}
void UnmapPages(void* memory, size_t bytes) { munmap(memory, bytes); }
#endif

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

void* AllocateHost(size_t bytes) {
  void* memory = MapPages(bytes);
  constexpr size_t kHugePage = 2 << 20;
  tbb::parallel_for(size_t{0}, bytes, kHugePage, [&](size_t first) {
    std::memset(static_cast<char*>(memory) + first, 0, std::min(kHugePage, bytes - first));
  });
  return memory;
}

void FreeHost(void* memory, size_t bytes) noexcept { UnmapPages(memory, bytes); }

}  // namespace cumulo
