#include "worker/output/host_array.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace cumulo {

std::shared_ptr<void> AllocateZeros(size_t bytes) {
  constexpr size_t kPiece = 2 << 20;
  const std::shared_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(bytes);
  tbb::parallel_for(size_t{0}, bytes, kPiece, [&](size_t first) {
    std::memset(memory.get() + first, 0, std::min(kPiece, bytes - first));
  });
  return memory;
}

}  // namespace cumulo
