#include "client/local/hardware.h"

#include <sched.h>

#include <algorithm>
#include <string>

namespace cumulo {

int CountCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<Hardware> ShareHardware(const Hardware& asked, std::optional<int> workers,
                                    const Machine& machine) {
  const bool all_gpus = machine.gpus > 0 && (asked.device == "auto" || asked.device == "cuda");
  const int count = workers.value_or(all_gpus ? machine.gpus : 1);
  std::vector<Hardware> shares(count, asked);
  for (int i = 0; i < count; ++i) {
    if (all_gpus) shares[i].device = "cuda:" + std::to_string(i % machine.gpus);
    if (!asked.threads && count > 1) {
      shares[i].threads = std::max(1, (machine.cores + count - 1 - i) / count);
    }
  }
  return shares;
}

}  // namespace cumulo
