#pragma once

#include <optional>
#include <vector>

#include "client/local/programs.h"

namespace cumulo {

struct Machine {
  int gpus = 0;
  int cores = 1;
};

// The cores that this process may run on.
int CountCores();

// Gives each of `workers` its device and threads. Default: one worker a GPU, else one on the CPU.
std::vector<Hardware> ShareHardware(const Hardware& asked, std::optional<int> workers,
                                    const Machine& machine);

}  // namespace cumulo
